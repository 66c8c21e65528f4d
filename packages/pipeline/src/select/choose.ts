import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { attempt } from "../errors.ts"
import { partitionsOf } from "../export/partitions.ts"
import { type RenderedShard, shardJobs } from "../export/shards.ts"
import type { Row } from "../ingest/catalog.ts"
import { mediaJobs, withSoundMedia } from "../ingest/read-media.ts"
import { inRandomOrder, inSourceOrder } from "./chance.ts"
import { decontaminated, type Matcher, matchersOf, warnOfStockPrompts } from "./contamination.ts"
import { withoutDuplicates } from "./duplicates.ts"
import { firstFailure } from "./filters.ts"
import { holdOut } from "./holdout.ts"
import { withCountedText, withinLength } from "./length.ts"
import { mixed } from "./mix.ts"
import { Pictures } from "./pictures.ts"
import { passingPredicate } from "./predicate.ts"
import type { Candidates } from "./select.ts"
import type { Selecting } from "./selecting.ts"

/** The names of the steps that only learn about rows, and write nothing. */
export const CHOOSING_STEPS: ReadonlyArray<string> = ["rows", "tokens", "look", "dedup", "try"]

/** Renders rows without writing them, to learn now which the target would refuse. */
const fitForTarget = ({ plan, jobs, catalog, ledger }: Selecting, rows: ReadonlyArray<Row>) =>
  Effect.gen(function* () {
    const refused = new Set<Row>()
    const note = ({ rows, result }: RenderedShard) => {
      for (const { row: at, problem } of result.rejected) {
        if (refused.size < refused.add(rows[at] as Row).size) ledger.report(rows[at] as Row, [problem])
      }
    }
    const sourceColumns = (plan.target.layout && rows[0]?.source.columns) ?? {}
    const trial = { ...plan, settings: { ...plan.settings, sourceColumns } }
    yield* jobs.run("try", shardJobs({ plan: trial, jobs, media: catalog.media }, partitionsOf(rows, trial), note))
    return rows.filter((row) => !refused.has(row))
  })

/** The steps that judge each row of a batch, once its media is read. `kept` came through earlier batches. */
const screen = (
  selecting: Selecting,
  { lateTests, tokenizer, reserve }: Candidates,
  matchers: ReadonlyArray<Matcher>,
  batch: ReadonlyArray<Row>,
  kept: ReadonlyArray<Row>,
) =>
  Effect.gen(function* () {
    const { catalog, ledger } = selecting
    const { selection } = selecting.plan
    let rows: ReadonlyArray<Row> = withSoundMedia(catalog.media, batch, ledger)
    if (selection.where) rows = yield* passingPredicate(selecting, rows, selection.where)
    if (tokenizer) rows = yield* withCountedText(selecting, rows, tokenizer)
    rows = withinLength(selecting, rows)
    if (selection.nearDuplicates) yield* Pictures.of(catalog.media).look(selecting, rows, true)
    if (matchers.length > 0) rows = decontaminated(selecting, rows, matchers)
    if (selection.sides.length > 0) rows = yield* holdOut(selecting, rows)
    if (lateTests.length > 0) rows = ledger.keep(rows, (row) => firstFailure(lateTests, row))
    if (selection.dedupRows) rows = yield* withoutDuplicates(selecting, rows, kept)
    return reserve.length > 0 ? yield* fitForTarget(selecting, rows) : rows
  })

/** Screens the candidates, and takes from the reserve until the number that was asked for has passed. */
const fill = (selecting: Selecting, candidates: Candidates, matchers: ReadonlyArray<Matcher>) =>
  Effect.gen(function* () {
    const { jobs, catalog, ledger, notes } = selecting
    const { wanted, reserve } = candidates
    let kept = yield* screen(selecting, candidates, matchers, candidates.rows, [])
    if (!wanted) return kept
    let taken = 0
    // Each round takes twice as many for a missing row, so a strict filter costs few rounds.
    for (let eagerness = 1; kept.length < wanted.rows && taken < reserve.length; eagerness *= 2) {
      const missing = wanted.rows - kept.length
      const batch = reserve.slice(taken, taken + missing * eagerness)
      taken += batch.length
      yield* jobs.run("media", mediaJobs(catalog.media, batch, selecting))
      const passed = yield* screen(selecting, candidates, matchers, inSourceOrder(batch), kept)
      const ordinals = new Set(passed.map((row) => row.ordinal))
      const inTurn = batch.map((row) => row.ordinal).filter((ordinal) => ordinals.has(ordinal))
      const surplus = new Set(inTurn.slice(missing))
      kept = kept.concat(ledger.keep(passed, (row) => (surplus.has(row.ordinal) ? wanted.reason : undefined)))
    }
    ledger.keep(reserve.slice(taken), () => wanted.reason)
    if (kept.length < wanted.rows && wanted.reason === "sample")
      notes.warn(`--sample asks for ${counted(wanted.rows, "row")}, and there are only ${kept.length}.`)
    return inSourceOrder(kept)
  })

function warnOfSplits({ catalog, plan, notes }: Selecting, rows: ReadonlyArray<Row>) {
  if (plan.selection.sides.length > 0) {
    if (catalog.rows.some((row) => row.split !== null)) notes.warn("--holdout replaces the splits that a source had.")
  } else if (rows.some((row) => row.split === null) && rows.some((row) => row.split !== null)) {
    notes.warn("Only some sources have splits. The other rows go to train unchecked; --holdout draws all sides anew.")
  }
}

/** The choices that need media, once that of the candidates has been read. */
export const selectByContent = (selecting: Selecting, candidates: Candidates) =>
  Effect.gen(function* () {
    const { shuffle, seed } = selecting.plan.selection
    const { mixNameOf, benchmarks } = candidates
    const passed = yield* fill(selecting, candidates, yield* matchersOf(selecting, benchmarks))
    warnOfStockPrompts(selecting)
    warnOfSplits(selecting, passed)
    const rows = mixNameOf ? yield* attempt(() => mixed(selecting, passed, mixNameOf)) : passed
    return shuffle ? inRandomOrder(rows, "shuffle", seed) : rows
  })
