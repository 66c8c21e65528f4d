import { compareText, getOrAdd, groupBy } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { isError } from "@trajmill/model/finding"
import { type Proof, proofOf, type Replay } from "@trajmill/model/geometry/proof"
import { sourceIdOf } from "@trajmill/model/views"
import * as Effect from "effect/Effect"
import { readMedia } from "../media/deduplicate.ts"
import { mediaProblems } from "../media/problems.ts"
import { type CatalogEntry, type Entries, inSourceOrder } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import type { Ledger } from "../rows/ledger.ts"
import { replayCrops } from "./crops.ts"
import type { ProofsOf } from "./originals.ts"
import { type Surveyed, survey } from "./survey.ts"

/** The rows whose crops are replayed for one tool. They do not depend on which rows are selected. */
const SAMPLE_ROWS = 12

/** What is known of one source's tools. All is by interface, and `marks` by a row's number. */
interface SourceTools {
  readonly marks: ReadonlyMap<number, ReadonlyArray<Surveyed>>
  readonly samples: ReadonlyMap<string, Entries>
  readonly proofs: Map<string, Proof | null | undefined>
}

function samplesOf(rows: Entries, marks: SourceTools["marks"]) {
  const samples = new Map<string, { row: CatalogEntry; hash: string }[]>()
  for (const row of rows) {
    const unknown = (marks.get(row.number) ?? []).filter(({ mayBeCrop, convention }) => mayBeCrop && !convention)
    for (const name of new Set(unknown.map((mark) => mark.interface))) {
      const sample = getOrAdd(samples, name, () => [])
      sample.push({ row, hash: sha256(sourceIdOf({ id: row.id, source: row.source.name })) })
      sample.sort((a, b) => compareText(a.hash, b.hash)).splice(SAMPLE_ROWS)
    }
  }
  return new Map(Array.from(samples, ([name, sample]) => [name, sample.map(({ row }) => row)]))
}

const provers = new WeakMap<Ledger, Prover>()

/** Proves the conventions of an export's tools, each when a row first needs it. */
export class Prover {
  private readonly sources = new Map<CatalogEntry["source"], SourceTools>()

  private constructor(private readonly run: ExportRun) {}

  static of(run: ExportRun): Prover {
    if (!provers.has(run.ledger)) provers.set(run.ledger, new Prover(run))
    return provers.get(run.ledger) as Prover
  }

  /** For a row as its source has it, once `survey` has had it. */
  marksOf(row: CatalogEntry): ReadonlyArray<Surveyed> {
    return this.sources.get(row.source)?.marks.get(row.number) ?? []
  }

  /** For a row as its source has it, once `prove` has had it. */
  readonly proofsOf: ProofsOf = (row) =>
    Object.fromEntries(
      this.marksOf(row).flatMap((mark) => {
        const proof = this.sources.get(row.source)?.proofs.get(mark.interface)
        return proof === undefined ? [] : [[mark.interface, proof]]
      }),
    )

  /** Reads the text of the whole sources of these rows. */
  survey(rows: Entries) {
    const sources = new Set(rows.filter((row) => row.calls.length > 0).map((row) => row.source))
    return Effect.forEach(
      [...sources].filter((source) => !this.sources.has(source)),
      (source) => {
        const all = this.run.catalog.rows.filter((row) => row.source === source)
        return Effect.map(survey(all), (marks) =>
          this.sources.set(source, { marks, samples: samplesOf(all, marks), proofs: new Map() }),
        )
      },
    )
  }

  /** Tries to prove each convention that these rows need, as they were before any step. */
  prove(rows: Entries) {
    return Effect.gen(this, function* () {
      const originals = rows.map((row) => row.before ?? row)
      yield* this.survey(originals)
      for (const [source, own] of groupBy(originals, (row) => row.source)) {
        const tools = this.sources.get(source)
        const needed = new Set(own.flatMap((row) => this.marksOf(row).map((mark) => mark.interface)))
        if (tools)
          yield* this.proveEach(
            tools,
            [...needed].filter((name) => !tools.proofs.has(name)),
          )
      }
      return this.proofsOf
    })
  }

  private proveEach({ samples, proofs }: SourceTools, names: ReadonlyArray<string>) {
    return Effect.gen(this, function* () {
      const { catalog, reading } = this.run
      const wanted = new Map<CatalogEntry, string[]>()
      for (const name of names) for (const row of samples.get(name) ?? []) getOrAdd(wanted, row, () => []).push(name)
      yield* readMedia(catalog.media, wanted.keys(), reading)
      const sound = inSourceOrder([...wanted.keys()].filter((row) => !mediaProblems(catalog.media, row).some(isError)))
      const replayed = yield* replayCrops(this.run, sound, { only: (row) => (wanted.get(row) ?? []).toSorted() })
      const crops = groupBy(
        replayed.flat().filter(({ replay, known }) => replay && !known),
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
