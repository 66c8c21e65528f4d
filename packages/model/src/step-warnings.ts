/** What a built-in step can say about a row. Each is a warning, and docs/findings.md explains it. */
export const STEP_WARNINGS = {
  "step-left-out": "warning",
  "coordinates-stale": "warning",
  "image-not-resized": "warning",
  "tool-name-stale": "warning",
  "tool-schema-absent": "warning",
  "tools-merged": "warning",
  "tools-from-prompt": "warning",
  "tools-telling": "warning",
  "reply-differs": "warning",
  "reference-long": "warning",
} as const

export type StepWarning = keyof typeof STEP_WARNINGS
