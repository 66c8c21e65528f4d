import { groupBy } from "@trajmill/engine/collections"
import type { Finding, Problem } from "@trajmill/model/finding"
import { isError, SEVERITIES } from "@trajmill/model/finding"
import type { Place } from "../table/row.ts"

/** A finding before it is spelled out. Many rows can have one problem, and then it is kept once. */
export interface PlacedProblem {
  readonly place: Place
  readonly problem: Problem
  /** Set if the user's code raised it, or returned the row that has it. */
  readonly isFromUsersCode?: boolean
}

/** What to tell of a row's problems. Errors hide warnings, and the first of many with one code speaks for all. */
export function problemsAt(place: Place, problems: ReadonlyArray<Problem>): PlacedProblem[] {
  const told = problems.some(isError) ? problems.filter(isError) : problems
  return Array.from(groupBy(told, ({ code }) => code).values(), (alike) => {
    const first = alike[0] as Problem
    const others = alike.length - 1
    const problem = others > 0 ? { ...first, message: `${first.message} The row has ${others} more like this.` } : first
    return { place, problem }
  })
}

export function findingOf({ place, problem }: PlacedProblem): Finding {
  const { source, id } = place
  const { code, message, field = null } = problem
  const { file, row, line = null } = problem.at ?? place
  return { code, severity: SEVERITIES[code], message, source: source.name, file, row, line, id, field }
}
