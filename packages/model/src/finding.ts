import * as Schema from "effect/Schema"
import { STEP_WARNINGS } from "./step-warnings.ts"

/** Every code is stable, and docs/findings.md explains each. An error rejects its row; a warning keeps it. */
export const SEVERITIES = {
  "json-invalid": "error",
  "text-not-unicode": "error",
  "limit-exceeded": "error",
  "row-shape": "error",
  "id-repeated": "error",
  "role-unknown": "error",
  "turn-lengths-differ": "error",
  "turn-order": "error",
  "preference-pair": "error",
  "template-in-text": "error",
  "result-in-reply": "error",
  "prompt-incomplete": "error",
  "media-unshown": "error",
  "video-clipped": "error",
  "call-invalid": "error",
  "call-unanswered": "error",
  "result-without-call": "error",
  "tools-invalid": "error",
  "placeholder-count": "error",
  "placeholder-ambiguous": "error",
  "task-keys": "error",
  "task-media": "error",
  "task-repeated": "error",
  "task-unpaired": "error",
  "task-copies-differ": "error",
  "target-missing": "error",
  "target-invalid": "error",
  "box-invalid": "error",
  "frame-index-invalid": "error",
  "video-frame-rate": "error",
  "video-frame-count": "error",
  "media-missing": "error",
  "media-outside": "error",
  "media-conflict": "error",
  "media-crc": "error",
  "media-truncated": "error",
  "media-corrupt": "error",
  "media-unsupported": "error",
  "media-wrong-kind": "error",
  "media-hash-mismatch": "error",
  "step-failed": "error",
  "export-impossible": "error",
  "tool-unknown": "warning",
  "arguments-schema": "warning",
  "arguments-unchecked": "warning",
  "turn-empty": "warning",
  "ends-on-result": "warning",
  "ends-on-user": "warning",
  "domain-unknown": "warning",
  "answer-missing": "warning",
  "prompt-placeholder": "warning",
  "question-incomplete": "warning",
  "label-unclear": "warning",
  "markup-in-text": "warning",
  "private-calls": "warning",
  "media-key": "warning",
  "mapping-unused": "warning",
  "image-rotated": "warning",
  "image-refused": "warning",
  "image-transparent": "warning",
  "crop-mismatch": "warning",
  "call-box-invalid": "warning",
  "box-outside": "warning",
  "target-order": "warning",
  "target-without-task": "warning",
  "snapshot-incomplete": "warning",
  "file-skipped": "warning",
  "step-unused": "warning",
  "step-label-kept": "warning",
  "step-keys-lost": "warning",
  ...STEP_WARNINGS,
} as const

export type FindingCode = keyof typeof SEVERITIES

/** The warnings about sound images. A stored row records nothing that would show them again. */
export const IMAGE_WARNINGS: ReadonlyArray<FindingCode> = ["image-rotated", "image-refused", "image-transparent"]

/** What is wrong, before it is given a place. */
export const Problem = Schema.Struct({
  code: Schema.Literal(...(Object.keys(SEVERITIES) as FindingCode[])),
  message: Schema.String,
  /** For a script's exception: the message without its text, which a dataset must not hold. */
  published: Schema.optional(Schema.String),
  field: Schema.optional(Schema.String),
  /** For a row that is joined from several files: the record at fault, if it is not the row's own. */
  at: Schema.optional(Schema.Struct({ file: Schema.String, row: Schema.Number, line: Schema.optional(Schema.Number) })),
})
export type Problem = typeof Problem.Type

export interface Finding {
  readonly code: FindingCode
  readonly severity: "error" | "warning"
  readonly message: string
  readonly source: string
  /** Relative to the source's root. */
  readonly file: string
  /** The record's number in its file, from 1. Null when the finding is about the whole file. */
  readonly row: number | null
  /** The line in a JSONL file, which differs from `row` after a blank line. */
  readonly line: number | null
  readonly id: string | null
  readonly field: string | null
}

/** What an exporter did, or would do, to a row that it did not reject. */
export interface RowChange {
  readonly id: string
  readonly code: string
  readonly detail?: string
}

export const isError = (problem: Pick<Problem, "code">): boolean => SEVERITIES[problem.code] === "error"

/** Thrown by code that cannot go on with a row. It costs that row only. */
export class BadRow extends Error {
  readonly problem: Problem

  constructor(code: FindingCode, message: string, field?: string, at?: Problem["at"]) {
    super(message)
    this.problem = { code, message, field, ...(at && { at }) }
  }
}

/** Text from the data, short and quoted, for use in a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 160 ? `${text.slice(0, 160)}…` : text)

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`
