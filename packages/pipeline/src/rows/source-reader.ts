import type { Address } from "@trajmill/engine/files"
import type { Storages } from "@trajmill/io/open/storages"
import { isError, quote } from "@trajmill/model/finding"
import { type IndexedRow, indexedRows } from "@trajmill/store/indexes"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import {
  type CatalogEntry,
  findingsAt,
  type Interner,
  makeEntry,
  type Place,
  type PlacedFinding,
  type SourceCount,
} from "./catalog.ts"
import type { SourcePiece } from "./decode.ts"
import type { MediaLocator } from "./media-locator.ts"
import { splitPaths } from "./path-runs.ts"
import type { DecodedRecord } from "./task.ts"

/** What the run's validation lets through of one piece of a source, and what it found. */
export interface Validated {
  readonly entries: CatalogEntry[]
  readonly findings: PlacedFinding[]
}

/** What all sources of a run share. */
export interface SharedTables {
  readonly locator: MediaLocator
  readonly interner: Interner
  readonly ids: Map<string, CatalogEntry>
  ordinals: number
}

type Remembered = Pick<IndexedRow, "positions"> & { readonly rank: number }

/** Takes one SOURCE's records in order, and admits each row whose id is new and whose media is there. */
export class SourceReader {
  readonly counts = new Map<NamedSource, SourceCount>()
  private readonly named = new Map<string, NamedSource>()
  /** The rows and lines of the current file's earlier slices. */
  private passed = { rows: 0, lines: 0 }
  private firstOrdinal: number | undefined

  private constructor(
    readonly plan: SourcePlan,
    private readonly shared: SharedTables,
    /** What our own output's row index says of each row. */
    private readonly remembered: ReadonlyMap<string, Remembered>,
  ) {
    for (const source of plan.sources) this.add(source)
  }

  static async open(storages: Storages, plan: SourcePlan, shared: SharedTables): Promise<SourceReader> {
    const remembered = new Map<string, Remembered>()
    const { uri, manifest } = plan
    for await (const { id, positions } of manifest ? indexedRows(await storages.open(uri), manifest) : []) {
      remembered.set(id, { positions, rank: remembered.size })
    }
    return new SourceReader(plan, shared, remembered)
  }

  private add(source: NamedSource) {
    this.named.set(source.name, source)
    this.counts.set(source, { read: 0, rejected: 0 })
    return source
  }

  async take({ records, lines, isFirstOfFile, fragment }: SourcePiece & { type: "slice" }): Promise<Validated> {
    const validated: Validated = { entries: [], findings: [] }
    if (isFirstOfFile) this.passed = { rows: 0, lines: 0 }
    for (const record of records) await this.admit(record, fragment, validated)
    this.passed.rows += records.length
    this.passed.lines += lines
    return validated
  }

  /** Undefined if a manifest lists the sources, and not this one. */
  private sourceNamed(name: string | undefined) {
    const first = this.plan.sources[0] as NamedSource
    if (name === undefined) return first
    return this.named.get(name) ?? (this.plan.manifest ? undefined : this.add({ ...first, name }))
  }

  private async admit(record: DecodedRecord, fragment: Address, { entries, findings }: Validated) {
    const { plan, passed } = this
    const { locator, interner, ids } = this.shared
    const { facts } = record
    const named = this.sourceNamed(record.source)
    const source = named ?? (plan.sources[0] as NamedSource)
    const count = this.counts.get(source) as SourceCount
    const problems = [...(record.problems ?? [])]
    if (facts || problems.some(isError)) count.read++

    const id = record.id !== null || facts ? `${source.name}/${record.id ?? count.read}` : null
    const remembered = this.remembered.get(id ?? "")
    const ordinal = this.nextOrdinal(remembered, findings)
    const [file, row] = [interner.text(record.file), passed.rows + record.row]
    const line = record.line ? passed.lines + record.line : null
    const place: Place = { source, ordinal, file, row: row || null, line, id }
    if (facts && id !== null) {
      const earlier = ids.get(id)
      if (earlier) {
        const message = `The id ${quote(id)} is repeated; row ${earlier.row} of ${earlier.file} has it, and stays.`
        problems.push({ code: "id-repeated", message, field: "id" })
      } else if (!named) {
        problems.push({ code: "row-shape", message: `The manifest lists no source ${quote(record.source ?? "")}.` })
      } else {
        const mediaIds = await locator.locate(plan, place, splitPaths(record.media ?? []), problems)
        const alsoAt = (record.alsoAt ?? []).map(({ file, row }) => ({ file: interner.text(file), row }))
        const positions = remembered?.positions ?? [{ file, row }, ...alsoAt]
        const side = record.split ?? (plan.manifest && plan.files.find(({ path }) => path === file)?.split)
        if (!problems.some(isError)) {
          const split = side === undefined ? null : interner.text(side)
          const placed = { id, source, ordinal, file, row: place.row, line, positions, mediaIds, fragment, split }
          const entry = makeEntry(placed, interner.facts(facts))
          ids.set(id, entry)
          entries.push(entry)
        }
      }
    }
    if (problems.some(isError)) count.rejected++
    if (problems.length > 0) findings.push(...findingsAt(place, problems))
  }

  /** A source's own warnings come before its rows. Our own output's rows take the order that they had before it was split. */
  private nextOrdinal(remembered: Remembered | undefined, findings: PlacedFinding[]) {
    const { plan, shared } = this
    if (this.firstOrdinal === undefined) {
      for (const { file, ...warning } of plan.warnings) {
        const source = plan.sources[0] as NamedSource
        findings.push(
          ...findingsAt({ source, ordinal: shared.ordinals++, file, row: null, line: null, id: null }, [warning]),
        )
      }
      this.firstOrdinal = shared.ordinals
      shared.ordinals += this.remembered.size
    }
    return remembered ? this.firstOrdinal + remembered.rank : shared.ordinals++
  }
}
