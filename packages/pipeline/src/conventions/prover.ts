import { compareText, getOrAdd, groupBy } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { isError } from "@trajmill/model/finding"
import { type Proof, proofOf, type Replay } from "@trajmill/model/geometry/proof"
import * as Effect from "effect/Effect"
import type { Proofs } from "../geometry/original.ts"
import { CROPS, replayCrops, WANTED_CROPS } from "../measures/crops.ts"
import { MARKS, measureMarks, PROOFS, type Surveyed } from "../measures/marks.ts"
import { readMedia } from "../media/deduplicate.ts"
import { mediaProblems } from "../media/problems.ts"
import type { Running, TableOperation } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** The rows whose crops are replayed for one tool. They do not depend on which rows are selected. */
const SAMPLE_ROWS = 12

/** What is known of one source's tools, by interface. */
interface SourceTools {
  /** All its rows, with their `MARKS`. */
  readonly surveyed: Table
  /** The numbers of each one's rows. */
  readonly samples: ReadonlyMap<string, ReadonlyArray<number>>
  readonly proofs: Map<string, Proof | null | undefined>
}

function drawSamples(surveyed: Table): SourceTools["samples"] {
  const samples = new Map<string, { readonly number: number; readonly hash: string }[]>()
  for (const row of surveyed) {
    const unknown = row.get(MARKS)?.filter(({ mayBeCrop, convention }) => mayBeCrop && !convention) ?? []
    for (const name of new Set(unknown.map((mark) => mark.interface))) {
      const sample = getOrAdd(samples, name, () => [])
      sample.push({ number: row.number, hash: sha256(row.ownId) })
      sample.sort((a, b) => compareText(a.hash, b.hash)).splice(SAMPLE_ROWS)
    }
  }
  return new Map(Array.from(samples, ([name, sample]) => [name, sample.map(({ number }) => number)]))
}

/** Proves the conventions of an export's tools, each when a row first needs it. */
export class Prover {
  private readonly sources = new Map<Row["source"], SourceTools>()

  constructor(private readonly run: ExportRun) {}

  /** Of the row as its source has it, once `survey` has had it. */
  marksOf({ source, number }: Row): ReadonlyArray<Surveyed> {
    return this.sources.get(source)?.surveyed.row(number).get(MARKS) ?? []
  }

  /** Undefined if nothing has been proved for the row's tools. */
  private proofsOf(row: Row): Proofs | undefined {
    const proofs = this.sources.get(row.source)?.proofs
    const entries = this.marksOf(row).flatMap((mark) => {
      const proof = proofs?.get(mark.interface)
      return proof === undefined ? [] : [[mark.interface, proof] as const]
    })
    return entries.length > 0 ? Object.fromEntries(entries) : undefined
  }

  /** Reads the text of the whole sources of these rows. */
  survey(rows: Table): Running<void> {
    const sources = new Set<Row["source"]>()
    for (const row of rows) if ((row.before ?? row).calls.length > 0) sources.add(row.source)
    const surveyOne = (source: Row["source"]): Running<unknown> => {
      const all = this.run.catalog.rows.filter((row) => row.source === source)
      return Effect.map(measure(this.run, all, measureMarks("all")), (surveyed) =>
        this.sources.set(source, { surveyed, samples: drawSamples(surveyed), proofs: new Map() }),
      )
    }
    return Effect.forEach(
      [...sources].filter((source) => !this.sources.has(source)),
      surveyOne,
      { discard: true },
    )
  }

  /** Tries to prove each convention that these rows need, as they were before any step, and gives them their `PROOFS`. */
  prove(rows: Table): Running<Table> {
    return Effect.gen(this, function* () {
      yield* this.survey(rows)
      for (const [source, own] of rows.groupBy((row) => row.source)) {
        const tools = this.sources.get(source)
        const needed = new Set<string>()
        for (const row of own) for (const mark of this.marksOf(row)) needed.add(mark.interface)
        if (tools)
          yield* this.proveEach(
            tools,
            [...needed].filter((name) => !tools.proofs.has(name)),
          )
      }
      return rows.with(PROOFS, (row) => this.proofsOf(row))
    })
  }

  private proveEach({ samples, proofs }: SourceTools, names: ReadonlyArray<string>): Running<void> {
    return Effect.gen(this, function* () {
      const { catalog, reading, plan } = this.run
      const wanted = new Map<number, string[]>()
      for (const name of names) for (const row of samples.get(name) ?? []) getOrAdd(wanted, row, () => []).push(name)
      const sampled = catalog.rows.withRows([...wanted.keys()]).inSourceOrder()
      yield* readMedia(catalog.media, sampled, reading)
      const sound = sampled
        .filter((row) => !mediaProblems(catalog.media, row).some(isError))
        .with(WANTED_CROPS, (row) => wanted.get(row.number)?.toSorted())
      const replayed = yield* measure(this.run, sound, replayCrops(plan.profile.vision))
      const crops = groupBy(
        [...replayed].flatMap((row) => row.get(CROPS) ?? []).filter(({ replay, known }) => replay && !known),
        (crop) => crop.interface,
      )
      for (const name of names) {
        const replays = (crops.get(name) ?? []).map(({ replay }) => replay as Replay)
        const fitsNothing = samples.has(name) && replays.every(({ fits }) => fits.length === 0)
        proofs.set(name, fitsNothing ? null : proofOf(replays))
      }
    })
  }
}

export const proveConventions = (prover: Prover): TableOperation => ({
  name: "prove the conventions of coordinates",
  run: (table) => Effect.map(prover.prove(table), (proved) => ({ table: proved })),
})
