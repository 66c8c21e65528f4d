import type { FindingCode, Problem } from "@trajmill/model/finding"
import type { Dialect, FiledRecord } from "../dialect.ts"
import type { Mapping } from "../mapping.ts"
import { choicesFor, hasChoices, isWaivable } from "./choices.ts"
import { hasRemedies } from "./remedies.ts"
import { improve, type Trial, tryMapping, withLines } from "./trial.ts"
import { linesOf } from "./wording.ts"

/** A million rows may share a few findings, or each have its own. */
const MOST_SEARCHES = 50

const FOR_A_SCRIPT: ReadonlyArray<FindingCode> = [
  "turn-order",
  "role-unknown",
  "call-unanswered",
  "result-without-call",
  "placeholder-count",
  "preference-pair",
  "markup-in-text",
  "media-key",
  "media-unshown",
  "prompt-incomplete",
  "prompt-placeholder",
]

const isMended = ({ rows }: Trial, code: FindingCode): boolean =>
  rows.every(({ draft, problems }) => draft && problems.every((left) => left.code !== code))

/** Adds to the findings of a run of records the lines of a mapping that mend them, tried on the first that has each. */
export function remedyAdder(
  dialect: Dialect,
  mapping: Mapping = {},
): (record: FiledRecord, problem: Problem) => Problem {
  const remedies = new Map<string, string>()
  const advised = (when: string, found: Trial): string =>
    ` ${when}, give --read a mapping with ${linesOf(found.mapping, mapping).join(" and ")}.`

  /** Accepting one error is of no use to a row that has a second, so all are accepted together. */
  function tryChosen(record: FiledRecord, lines: Mapping): Trial | undefined {
    const chosen = withLines(mapping, lines)
    if (!chosen) return undefined
    const trial = improve(tryMapping([record], dialect, chosen), dialect)
    const left = trial.rows.flatMap(({ draft, problems }) => (draft ? [] : problems.map(({ code }) => code)))
    const accept = left.filter(isWaivable)
    if (!lines.accept || accept.length === 0) return trial
    return tryMapping([record], dialect, withLines(trial.mapping, { accept }) ?? trial.mapping)
  }

  function remedyFor(record: FiledRecord, problem: Problem): string {
    const { code, message } = problem
    const best = hasRemedies(problem) && improve(tryMapping([record], dialect, mapping), dialect)
    const hasMapping = best && best.mapping !== mapping && isMended(best, code)
    const choices = hasMapping && !isWaivable(code) ? [] : choicesFor(problem, record.value)
    const offers = choices.map(({ when, candidates }) => {
      const working = candidates.flatMap((lines) => tryChosen(record, lines) ?? []).filter((one) => isMended(one, code))
      const [offered] = working.sort((a, b) => a.trouble - b.trouble)
      return offered ? advised(when, offered) : ""
    })
    const chosen = offers.join("")
    if (hasMapping) return advised("To mend the row", best) + chosen
    // To accept an error is not to mend it.
    const wantsScript =
      (chosen === "" || isWaivable(code)) && FOR_A_SCRIPT.includes(code) && !message.includes("script")
    return (wantsScript ? " A --read script can mend the row." : "") + chosen
  }

  return (record, problem) => {
    if (!hasRemedies(problem) && !hasChoices(problem)) return problem
    const kind = problem.message.replace(/(?<= )\d+/g, "")
    if (!remedies.has(kind) && remedies.size < MOST_SEARCHES) remedies.set(kind, remedyFor(record, problem))
    return { ...problem, message: problem.message + (remedies.get(kind) ?? "") }
  }
}
