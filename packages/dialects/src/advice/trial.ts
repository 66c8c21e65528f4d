import { isError, type Problem } from "@trajmill/model/finding"
import { checkDraft } from "../conversation/rules.ts"
import type { Dialect, Draft, FiledRecord } from "../dialect.ts"
import { withHeldMedia } from "../held-media.ts"
import type { Mapping } from "../mapping.ts"
import { problemOf } from "../problems.ts"
import { decodeMapped, dialectUnder } from "../registry/dialects.ts"
import { hasRemedies, remediesFor } from "./remedies.ts"

// No advice is given untried. This file reads a few records as a run would, and looks for a mapping that mends them.

const MOST_TRIALS = 30
/** One rejected row outweighs all warnings. */
const ERROR_WEIGHT = 1000

export interface SampleRecord extends FiledRecord {
  /** A row outside the sample has its id. */
  readonly isRepeat?: boolean
}

export interface TriedRow {
  readonly record: SampleRecord
  /** Absent if the row is rejected. */
  readonly draft?: Draft
  readonly problems: ReadonlyArray<Problem>
}

export interface Trial {
  readonly mapping: Mapping
  readonly rows: ReadonlyArray<TriedRow>
  /** 0 if no row has a finding that a mapping could mend. */
  readonly trouble: number
}

const REPEATED: Problem = { code: "id-repeated", message: "Another row has its id.", field: "id" }

/** Applies to each record what a run would, short of looking for its media. */
export function tryReading<R extends SampleRecord>(records: ReadonlyArray<R>, read: (record: R) => Draft): TriedRow[] {
  const ids = new Set<string>()
  return records.map((record) => {
    try {
      const draft = withHeldMedia(read(record), record)
      const problems = checkDraft(draft)
      if (draft.id !== null && (record.isRepeat || ids.size === ids.add(draft.id).size)) problems.push(REPEATED)
      return problems.some(isError) ? { record, problems: problems.filter(isError) } : { record, draft, problems }
    } catch (cause) {
      return { record, problems: [problemOf(cause)] }
    }
  })
}

export function tryMapping(records: ReadonlyArray<SampleRecord>, known: Dialect | undefined, mapping: Mapping): Trial {
  const dialect = dialectUnder(mapping, known)
  const rows = dialect ? tryReading(records, (record) => decodeMapped(dialect, record, mapping)) : []
  let trouble = dialect ? 0 : Number.POSITIVE_INFINITY
  for (const { draft, problems } of rows) trouble += draft ? problems.filter(hasRemedies).length : ERROR_WEIGHT
  return { mapping, rows, trouble }
}

/** Undefined if the mapping already says something else of one of these keys. */
export function withLines(mapping: Mapping, lines: Mapping): Mapping | undefined {
  const { roles, accept, ...others } = lines
  if (Object.keys(others).some((key) => key in mapping)) return undefined
  if (Object.keys(roles ?? {}).some((name) => mapping.roles && Object.hasOwn(mapping.roles, name))) return undefined
  return {
    ...mapping,
    ...others,
    ...(roles && { roles: { ...mapping.roles, ...roles } }),
    ...(accept && { accept: [...new Set([...(mapping.accept ?? []), ...accept])] }),
  }
}

/** The mappings that are one remedy away. The first row with a code speaks for all. */
function nextMappings({ mapping, rows }: Trial): Mapping[] {
  const seen = new Set<string>()
  return rows.flatMap(({ record, problems }) =>
    problems
      .filter(({ code }) => seen.size < seen.add(code).size)
      .flatMap((problem) => remediesFor(problem, record.value))
      .flatMap((lines) => withLines(mapping, lines) ?? []),
  )
}

/**
 * Adds remedies to a mapping for as long as that helps. A remedy may only pay with a second one, as `placeholder` does
 * with `images`, so those that change a finding without mending it are followed too.
 */
export function improve(start: Trial, known: Dialect | undefined): Trial {
  const records = start.rows.map(({ record }) => record)
  const outcomeOf = ({ rows }: Trial): string => JSON.stringify(rows.map(({ problems }) => problems))
  // Another dialect would read the rows by other keys.
  const dialect = dialectUnder(start.mapping, known)
  const tried = new Set<string>()
  const open = [start]
  let best = start
  for (let from = open.shift(); from && best.trouble > 0; from = open.shift()) {
    for (const mapping of nextMappings(from)) {
      const key = JSON.stringify(Object.entries(mapping).sort())
      if (tried.has(key) || tried.size >= MOST_TRIALS || dialectUnder(mapping, known) !== dialect) continue
      tried.add(key)
      const trial = tryMapping(records, known, mapping)
      if (trial.trouble < best.trouble) best = trial
      if (outcomeOf(trial) !== outcomeOf(from)) open.push(trial)
    }
    open.sort((a, b) => a.trouble - b.trouble)
  }
  return best
}
