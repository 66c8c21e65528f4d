import { guessMappings } from "@trajmill/dialects/advice/guess"
import { leafFor, leavesOf } from "@trajmill/dialects/advice/keys"
import { improve, type SampleRecord, type Trial, type TriedRow, tryMapping } from "@trajmill/dialects/advice/trial"
import type { Dialect } from "@trajmill/dialects/dialect"
import type { Mapping } from "@trajmill/dialects/mapping"
import { type Starter, skeletonFor, startersFor } from "@trajmill/dialects/starter/script"
import { isObject } from "@trajmill/io/json/values"
import { LIMITS } from "@trajmill/io/limits"
import { RECORDS } from "@trajmill/io/open/as-one"
import { asOne } from "@trajmill/io/open/containers"
import type { Storage } from "@trajmill/io/storage/storage"
import type { FindingCode, Problem } from "@trajmill/model/finding"
import {
  type Advised,
  mappingAdvice,
  scriptAdvice,
  skeletonAdvice,
  TOO_LARGE_FOR_SCRIPTS,
  whyNot,
} from "./advice-text.ts"
import { type SampledFile, sampleOf, type Troubled } from "./sample.ts"
import { tryStarter } from "./starter-trial.ts"

// Advice for a source whose rows were refused: a mapping if one works on its first rows, and otherwise a script.

/** A source as it was read, or could not be. */
export interface Refused extends Advised {
  readonly storage: Storage
  readonly files: ReadonlyArray<SampledFile>
  /** The files as a script gets them, if the rows lie under a key. */
  readonly wholeFiles?: ReadonlyArray<SampledFile>
  readonly dialect: Dialect | undefined
  readonly mapping: Mapping | undefined
  readonly troubled?: ReadonlyArray<Troubled>
}

const LOGS_TRIED = 3

/** The findings of rows that a script can read rightly. Any other is a fault of the row. */
const FOR_A_SCRIPT: ReadonlyArray<FindingCode> = [
  "row-shape",
  "placeholder-count",
  "role-unknown",
  "template-in-text",
  "result-in-reply",
  "prompt-incomplete",
  "media-unshown",
  "private-calls",
  "question-incomplete",
]
export const wantsScript = ({ code }: { readonly code: FindingCode }): boolean => FOR_A_SCRIPT.includes(code)

const objectsIn = (records: ReadonlyArray<SampleRecord>): Record<string, unknown>[] =>
  records.map(({ value }) => value).filter(isObject)

const shareRead = (rows: ReadonlyArray<TriedRow>): number =>
  rows.filter(({ draft }) => draft).length / (rows.length || 1)

const readsMost = (rows: ReadonlyArray<TriedRow>): boolean => shareRead(rows) > 0.5

const hasWrongShape = ({ problems }: TriedRow): boolean => problems[0]?.code === "row-shape"

/** Each of the first few files as one record, if their records may be turns or events, and not rows. */
async function asLogs({ storage, files }: Refused, records: ReadonlyArray<SampleRecord>): Promise<SampleRecord[]> {
  const speaks = leavesOf(objectsIn(records)).some((leaf) => leafFor("speaker", [leaf]))
  const small = files.slice(0, LOGS_TRIED).filter(({ size }) => size <= LIMITS.recordBytes)
  const whole = small.map((file) => ({ ...file, container: asOne(file.container) }))
  return speaks && records.length > 1 ? sampleOf(storage, whole) : []
}

const linesOf = ({ value }: SampleRecord): Record<string, unknown>[] =>
  ((value as Record<string, unknown[]>)[RECORDS] as unknown[]).filter(isObject)

/** A log that has several conversations is no single row. */
const isOneConversation = (log: SampleRecord): boolean =>
  new Set(leafFor("conversation", leavesOf(linesOf(log)))?.values).size <= 1

/** The mappings that were found for the records, with the likeliest first. Not all of them work. */
async function mappingsFor(refused: Refused, records: ReadonlyArray<SampleRecord>, now: Trial): Promise<Trial[]> {
  const { dialect, mapping = {} } = refused
  const mended = improve(now, dialect)
  const own = mended.trouble < now.trouble ? [mended] : []
  // Rows that a dialect has understood are not to be read by other keys, which would only hide their findings.
  if (!now.rows.every(hasWrongShape)) return own

  const { "path-prefix": prefixes, split } = mapping
  const kept = { ...(prefixes && { "path-prefix": prefixes }), ...(split !== undefined && { split }) }
  const guessed = (sample: ReadonlyArray<SampleRecord>, start: Mapping): Trial[] =>
    guessMappings(objectsIn(sample)).map((guess) =>
      improve(tryMapping(sample, undefined, { ...start, ...guess, ...kept }), undefined),
    )
  if (mapping["per-file"]) return [...own, ...guessed(records, { "per-file": true })]
  const logs = await asLogs(refused, records)
  return [
    ...own,
    ...guessed(records, {}),
    ...(logs.every(isOneConversation) ? guessed(logs, { "per-file": true }) : []),
  ]
}

/** A script's rows are taken at their word, so one that passed over a finding would seem to work. */
function addresses({ source }: Starter, { code, field = "" }: Problem): boolean {
  if (code === "result-in-reply" || code === "private-calls") return source.includes("with_calls")
  if (code === "prompt-incomplete" || code === "question-incomplete") return source.includes(`"${field}`)
  if (code === "media-unshown" || code === "placeholder-count") return /"type": "(?:image|video)"/.test(source)
  return code !== "template-in-text" && code !== "video-clipped"
}

const SIGNS_OF_FAILURE: ReadonlyArray<FindingCode> = ["markup-in-text", "private-calls", "turn-empty"]

const works = (rows: ReadonlyArray<TriedRow>): boolean =>
  readsMost(rows) && rows.every(({ problems }) => problems.every(({ code }) => !SIGNS_OF_FAILURE.includes(code)))

interface TriedScript {
  readonly starter: Starter
  /** Undefined if it could not be run. */
  readonly rows: TriedRow[] | undefined
}

/** `records` are as a script gets them, and `trials` are how the rows fare without one. */
async function findScript(
  refused: Refused,
  records: ReadonlyArray<SampleRecord>,
  trials: ReadonlyArray<Trial>,
): Promise<TriedScript | undefined> {
  const problems = trials.flatMap(({ rows }) => rows.flatMap((row) => row.problems))
  const [log] = await asLogs(refused, records)
  const lines = log ? linesOf(log) : []
  for (const starter of startersFor(objectsIn(records), lines)) {
    if (!problems.every((problem) => addresses(starter, problem))) continue
    const given = starter.readsFiles ? lines.map((value) => ({ value, file: log?.file })) : records
    const rows = await tryStarter(starter, given)
    if (!rows || works(rows)) return { starter, rows }
  }
  return undefined
}

/** Undefined if neither a mapping nor a script would help. */
export async function adviseOn(refused: Refused): Promise<string | undefined> {
  const { storage, files, wholeFiles, troubled, dialect, mapping = {} } = refused
  const sample = await sampleOf(storage, files, troubled)
  if (objectsIn(sample).length === 0) return undefined
  const now = tryMapping(sample, dialect, mapping)
  const mappings = await mappingsFor(refused, sample, now)
  const found = mappings.find(({ rows }) => readsMost(rows))
  const { rows } = found ?? now
  // Among good rows, one of the wrong shape or with too few images is a bad row, and no reason for a script.
  const isMisread = (problem: Problem): boolean =>
    wantsScript(problem) && (!["row-shape", "placeholder-count"].includes(problem.code) || !readsMost(rows))
  if (rows.length > 0 && !rows.some(({ problems }) => problems.some(isMisread)))
    return found && mappingAdvice(refused, found, now)

  const records = wholeFiles ? await sampleOf(storage, wholeFiles) : sample
  const script = await findScript(refused, records, [now, ...mappings.slice(0, 1)])
  if (script && (script.rows ? shareRead(script.rows) >= shareRead(rows) : !found))
    return scriptAdvice(refused, script.starter, script.rows)
  if (found) return mappingAdvice(refused, found, now)
  if (readsMost(rows)) return undefined
  if (records.length === 0) return TOO_LARGE_FOR_SCRIPTS
  const nearest = mappings.find((trial) => !trial.rows.some(hasWrongShape))
  const skeleton = skeletonAdvice(refused, skeletonFor(objectsIn(records)), !dialect && !nearest)
  return nearest ? `${whyNot(nearest)}\n${skeleton}` : skeleton
}
