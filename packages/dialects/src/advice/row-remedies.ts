import type { FindingCode, Problem } from "@trajmill/model/finding"
import type { Dialect, FiledRecord } from "../dialect.ts"
import type { Mapping } from "../mapping.ts"
import { hasRemedies } from "./remedies.ts"
import { improve, tryMapping } from "./trial.ts"
import { linesOf } from "./wording.ts"

/** A million rows may share a few findings, or each have its own. */
const MOST_SEARCHES = 50

const FOR_A_SCRIPT: ReadonlyArray<FindingCode> = [
  "turn-order",
  "markup-in-text",
  "media-key",
  "media-unshown",
  "prompt-incomplete",
  "prompt-placeholder",
]

/** Adds to the findings of a run of records the lines of a mapping that mend them, tried on the first that has each. */
export function remedyAdder(
  dialect: Dialect,
  mapping: Mapping = {},
): (record: FiledRecord, problem: Problem) => Problem {
  const remedies = new Map<string, string>()

  function remedyFor(record: FiledRecord, { code, message }: Problem): string {
    const best = improve(tryMapping([record], dialect, mapping), dialect)
    const lines = linesOf(best.mapping, mapping)
    const isMended = best.rows.every(({ draft, problems }) => draft && problems.every((left) => left.code !== code))
    if (isMended && lines.length > 0) return ` To mend the row, give --read a mapping with ${lines.join(" and ")}.`
    return FOR_A_SCRIPT.includes(code) && !message.includes("script") ? " A --read script can mend the row." : ""
  }

  return (record, problem) => {
    if (!hasRemedies(problem)) return problem
    const kind = problem.message.replace(/(?<= )\d+/g, "")
    if (!remedies.has(kind) && remedies.size < MOST_SEARCHES) remedies.set(kind, remedyFor(record, problem))
    return { ...problem, message: problem.message + (remedies.get(kind) ?? "") }
  }
}
