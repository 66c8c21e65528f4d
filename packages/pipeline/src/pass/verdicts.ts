import { SUSPICIONS } from "@trajmill/dialects/conversation/suspicions"
import { mediaIndexOf } from "@trajmill/dialects/plain/media"
import type { Revision } from "@trajmill/dialects/plain/revise"
import { problemOf } from "@trajmill/dialects/problems"
import { reasonOf } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import { type FindingCode, IMAGE_WARNINGS, type Problem, quote } from "@trajmill/model/finding"
import type { StepWarning } from "@trajmill/model/step-warnings"
import { valuesOf } from "../measures/values.ts"
import { validateDraft } from "../read/stages.ts"
import type { OpenStep } from "../steps/load.ts"
import { keptMedia } from "../table/opened.ts"
import { forScript } from "../values/script-errors.ts"
import type { PassingRow } from "./passing-row.ts"

// What scripts and our own steps have in common.

export interface NumberedStep extends OpenStep {
  /** Within its pass. */
  readonly number: number
}

/** The warnings that follow from what a row says, and so are found anew when a step has changed it. */
export const CONTENT_WARNINGS: ReadonlyArray<FindingCode> = [
  "tool-unknown",
  "arguments-schema",
  "arguments-unchecked",
  "turn-empty",
  "ends-on-result",
  "ends-on-user",
  ...SUSPICIONS,
  ...IMAGE_WARNINGS,
]

export const LACKS_VALUE = "left out, since the row lacks a value that where needs; has() tests for one"

export const lacking = (expression: string): string => `no value for ${quote(expression)}`

/** For the summary alone, where a warning for each row would say nothing. */
function countRemark(row: PassingRow, { number }: NumberedStep, remark: string): void {
  row.verdict = { ...row.verdict, notes: [...row.verdict.notes, [number, remark]] }
}

export function addNote(row: PassingRow, { number, label }: NumberedStep, code: StepWarning, remark: string): void {
  const { notes, problems } = row.verdict
  if (notes.some(([step, known]) => step === number && known === remark)) return
  row.verdict = {
    ...row.verdict,
    notes: [...notes, [number, remark]],
    problems: [...problems, { code, message: `The step ${label}: ${remark}.` }],
  }
}

export function leaveOut(row: PassingRow, step: NumberedStep, reason: string): void {
  row.verdict = { ...row.verdict, stop: { step: step.number, reason } }
}

export function reject(row: PassingRow, step: NumberedStep, problems: ReadonlyArray<Problem>): void {
  row.verdict = { ...row.verdict, problems, stop: { step: step.number } }
}

/** Whether the step's `where` holds. A row for which it gives no answer is stopped. */
export function isMeantFor(row: PassingRow, step: NumberedStep): boolean {
  const { where, label } = step
  try {
    const holds = !where || where.compiled.valueFor(valuesOf(row, where))
    if (holds !== undefined) return holds as boolean
    addNote(row, step, "step-left-out", LACKS_VALUE)
    leaveOut(row, step, "where-missing")
  } catch (cause) {
    reject(row, step, [{ code: "step-failed", message: `The where of ${label} fails: ${reasonOf(cause)}.` }])
  }
  return false
}

/** What the step's other expressions give, by name. If one fails, the row is rejected and there is nothing. */
export function stepValuesOf(row: PassingRow, step: NumberedStep): Record<string, unknown> | undefined {
  const values: Record<string, unknown> = {}
  for (const [name, one] of step.expressions) {
    try {
      const value = one.compiled.valueFor(valuesOf(row, one))
      values[name] = typeof value === "number" && !Number.isFinite(value) ? undefined : value
      if (values[name] === undefined) countRemark(row, step, lacking(one.expression))
    } catch (cause) {
      const message = `${step.label}: ${quote(one.expression)} fails: ${reasonOf(cause)}.`
      return void reject(row, step, [{ code: "step-failed", message }])
    }
  }
  return values
}

export async function readMediaPart({ draft, media }: PassingRow, part: unknown): Promise<Uint8Array> {
  const index = mediaIndexOf(part)
  const own = index === undefined ? undefined : draft.media[index]
  // With another path or with bytes, the part is new media, and the old bytes would be the wrong picture.
  const isSame = own && isObject(part) && (part.path ?? own.path) === own.path && !part.bytes
  const bytes = isSame && media.read(index as number)
  if (bytes) return bytes
  throw forScript(
    "media.read takes an image, a video's file or a frame, as this row came with it. Read it before you change its path or bytes",
  )
}

/** A revision that has been validated. It has a `row` only if it is valid and differs. */
export interface Checked {
  readonly row?: Revision["row"]
  readonly isValid: boolean
  readonly problems: ReadonlyArray<Problem>
  /** Whether it is valid, differs, and has lost nothing that a step could be blamed for. */
  readonly isClean: boolean
}

export function checkRevision(revise: () => Revision): Checked {
  try {
    const { row, changed, problems: remarks } = revise()
    if (!changed) return { isValid: true, isClean: false, problems: remarks }
    const { draft, problems } = validateDraft({
      id: row.id,
      draft: row as Revision["row"] | undefined,
      problems: remarks,
    })
    return { row: draft, isValid: draft !== undefined, isClean: draft !== undefined && remarks.length === 0, problems }
  } catch (cause) {
    return { isValid: false, isClean: false, problems: [problemOf(cause)] }
  }
}

/** Makes a revision the row. `steps` have made it, and the last of them answers for its errors. */
export function adopt(row: PassingRow, steps: ReadonlyArray<NumberedStep>, checked: Checked): void {
  const last = steps.at(-1) as NumberedStep
  const found = checked.problems.map((problem) => {
    // Such a warning is found anew in every changed row, so it may stem from any step, or from the source.
    const isFoundAnew = CONTENT_WARNINGS.includes(problem.code)
    return { ...problem, message: `After ${isFoundAnew ? "the steps" : last.label}: ${problem.message}` }
  })
  const { verdict } = row
  if (!checked.isValid) reject(row, last, found)
  else if (!checked.row) row.verdict = { ...verdict, problems: [...verdict.problems, ...found] }
  else {
    const earlier = verdict.problems.filter(({ code }) => !CONTENT_WARNINGS.includes(code))
    const changedBy = verdict.changedBy.concat(steps.map(({ number }) => number))
    row.verdict = { changedBy, notes: verdict.notes, problems: earlier.concat(found) }
    // An item's `kept` must stay its index in the row that the pass was given.
    const { media: items } = row.draft
    const wasRevised = verdict.changedBy.length > 0
    row.media = keptMedia(row.media, checked.row)
    row.draft = wasRevised
      ? { ...checked.row, media: checked.row.media.map((item) => ({ ...item, kept: items[item.kept ?? -1]?.kept })) }
      : checked.row
  }
}
