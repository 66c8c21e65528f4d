import { labelOf } from "@trajmill/dialects/conversation/labels"
import { SUSPICIONS } from "@trajmill/dialects/conversation/suspicions"
import { mediaIndexOf } from "@trajmill/dialects/plain/media"
import { type NamedDraft, printPlain } from "@trajmill/dialects/plain/print"
import { revise } from "@trajmill/dialects/plain/revise"
import { problemOf } from "@trajmill/dialects/problems"
import type { RunError } from "@trajmill/engine/errors"
import { reasonOf } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import type { FindingCode, Problem } from "@trajmill/model/finding"
import { IMAGE_WARNINGS } from "@trajmill/model/finding"
import type { StepWarning } from "@trajmill/model/step-warnings"
import * as Stream from "effect/Stream"
import { OriginalRow } from "../geometry/original.ts"
import { type Batches, type Verdict, validateDraft } from "../rows/stages.ts"
import type { OpenStep } from "../steps/load.ts"
import type { RowContext } from "../steps/step.ts"
import { allAnswered, asRunError, forScript } from "../values/script-errors.ts"
import { valuesOfDraft } from "./draft-values.ts"

/** The warnings that follow from what a row says, and so are found anew when a step has changed it. */
export const CONTENT_WARNINGS: ReadonlyArray<FindingCode> = [
  "tool-unknown",
  "arguments-schema",
  "arguments-unchecked",
  "turn-empty",
  "ends-on-result",
  ...SUSPICIONS,
  ...IMAGE_WARNINGS,
]

export interface Changeable extends Verdict {
  readonly draft?: NamedDraft
  /** Undefined where the bytes cannot be had. */
  readMedia(index: number): Promise<Uint8Array> | undefined
  factsOf?(index: number): ReturnType<RowContext["factsOf"]>
  /** Without it, the draft is taken to be as its source has it. */
  readonly original?: OriginalRow
  /** Its records in the tables that the step's `where` reads, as JSON. */
  readonly joined?: Readonly<Record<string, string>>
}

export interface Changes {
  readonly isChanged?: true
  /** What the step remarked on, for the summary. Each is among the row's problems too. */
  readonly notes?: ReadonlyArray<string>
}

export const LACKS_VALUE = "left out, since the row lacks a value that where needs; has() tests for one"

const warningOf = (label: string, code: StepWarning, remark: string): Problem => ({
  code,
  message: `The step ${label}: ${remark}.`,
})

/** The verdict on a row that the step is not for. */
function unlessMeant<V extends Changeable>(
  { where, label }: OpenStep,
  verdict: V,
  draft: NamedDraft,
): (V & Changes) | undefined {
  try {
    const holds = !where || where.condition.valueFor(valuesOfDraft(draft, where.vision, verdict.joined))
    if (holds !== undefined) return holds ? undefined : verdict
    const problems = [...verdict.problems, warningOf(label, "step-left-out", LACKS_VALUE)]
    return { ...verdict, draft: undefined, filtered: "where-missing", notes: [LACKS_VALUE], problems }
  } catch (cause) {
    const problem: Problem = { code: "step-failed", message: `The where of ${label} fails: ${reasonOf(cause)}.` }
    return { ...verdict, draft: undefined, problems: [problem] }
  }
}

async function changeRow<V extends Changeable>(step: OpenStep, given: V): Promise<V & Changes> {
  const [{ draft }, { host, label }] = [given, step]
  if (!draft) return given
  const passedBy = unlessMeant(step, given, draft)
  if (passedBy) return passedBy
  const notes: string[] = []
  const verdict = { ...given, notes, problems: [...given.problems] }
  const context: RowContext = {
    original: given.original ?? new OriginalRow(draft),
    isUnwanted: labelOf(draft) === "unwanted",
    factsOf: ({ ref }) => given.factsOf?.(ref ?? -1),
    note(code, remark) {
      if (notes.includes(remark)) return
      notes.push(remark)
      verdict.problems.push(warningOf(label, code, remark))
    },
  }
  const readMedia = async (part: unknown) => {
    const index = mediaIndexOf(part)
    const own = index === undefined ? undefined : draft.media[index]
    // With another path or with bytes, the part is new media, and the old bytes would be the wrong picture.
    const isSame = own && isObject(part) && (part.path ?? own.path) === own.path && !part.bytes
    const bytes = isSame && verdict.readMedia(index as number)
    if (bytes) return bytes
    throw forScript(
      "media.read takes an image, a video's file or a frame, as this row came with it. Read it before you change its path or bytes",
    )
  }
  const rejected = (problem: Problem) => ({ ...verdict, draft: undefined, problems: [problem] })
  const fromStep = (problem: Problem) => ({ ...problem, message: `After ${label}: ${problem.message}` })

  const printed = printPlain(draft)
  const answer = await host.call(printed, `${draft.source}/${draft.id}`, readMedia, context).catch(asRunError)
  if ("failure" in answer)
    return rejected({ code: "step-failed", message: answer.failure, published: answer.published })
  if ("reason" in answer) return { ...verdict, draft: undefined, filtered: answer.reason }
  try {
    const { row, changed, problems: remarks } = revise(draft, answer.row, host.numbers, answer.blobs, printed)
    if (!changed) return { ...verdict, problems: [...verdict.problems, ...remarks.map(fromStep)] }
    const checked = validateDraft({ id: row.id, draft: row, problems: remarks })
    const earlier = checked.draft ? verdict.problems.filter(({ code }) => !CONTENT_WARNINGS.includes(code)) : []
    return {
      ...verdict,
      draft: checked.draft,
      problems: [...earlier, ...checked.problems.map(fromStep)],
      isChanged: true,
    }
  } catch (cause) {
    return rejected(fromStep(problemOf(cause)))
  }
}

/** Gives each row to a step, and validates what it changed. A script has a batch's next row before it asks. */
export const changeRows =
  (step: OpenStep) =>
  <V extends Changeable, E, R>(verdicts: Batches<V, E, R>): Batches<V & Changes, E | RunError, R> =>
    Stream.mapEffect(verdicts, (batch) => allAnswered(batch, (verdict) => changeRow(step, verdict)))
