import type { Storages } from "@trajmill/io/open/storages"
import { isError, type Problem, quote } from "@trajmill/model/finding"
import type { IndexedRow } from "../dataset/indexes.ts"
import type { DataFile, MediaSpace, NamedSource, SourcePlan } from "../plan/source-plan.ts"
import { splitPaths } from "../units/path-runs.ts"
import { type Address, isProbed, type MediaKey, type ReadRow, type RowKey } from "../units/unit.ts"
import { type Catalog, findingsAt, type Place, type PlacedFinding, type Row } from "./catalog.ts"
import { MediaFinder } from "./media-finder.ts"
import { MediaTable } from "./media-table.ts"

/** What our own output's row index remembers of a row. */
export type Remembered = Pick<IndexedRow, "positions"> & { readonly rank: number }

/** Takes the row pass's results in source order, and admits each row whose id is new and whose media is there. */
export class Admission {
  private readonly media = new MediaTable()
  private readonly rows: Row[] = []
  private readonly findings: PlacedFinding[] = []
  private readonly counts = new Map<NamedSource, { read: number; rejected: number }>()
  private readonly finders = new Map<MediaSpace, MediaFinder>()
  private readonly holders = new Map<DataFile, number>()
  private readonly ids = new Map<string, Row>()
  private readonly labels = new Map<string, string>()
  private readonly callLists = new Map<string, RowKey["calls"]>()
  private readonly firstOrdinals = new Map<SourcePlan, number>()
  private ordinals = 0

  constructor(
    private readonly storages: Storages,
    plans: ReadonlyArray<SourcePlan>,
    private readonly remembered: ReadonlyMap<SourcePlan, ReadonlyMap<string, Remembered>>,
  ) {
    for (const source of plans.flatMap((plan) => plan.sources)) this.counts.set(source, { read: 0, rejected: 0 })
  }

  finderOf(space: MediaSpace): MediaFinder {
    const finder = this.finders.get(space) ?? new MediaFinder(this.storages, this.media, space)
    this.finders.set(space, finder)
    return finder
  }

  /** `read` has its row and line counted from the start of its file. */
  async admit(plan: SourcePlan, read: ReadRow, fragment: Address): Promise<void> {
    const named = plan.sources.find(({ name }) => name === read.source)
    const source = named ?? (plan.sources[0] as NamedSource)
    const count = this.counts.get(source) as { read: number; rejected: number }
    const problems = [...(read.problems ?? [])]
    const isRow = read.key !== undefined || problems.some(isError)
    if (isRow) count.read++
    const id = read.id !== null || read.key ? `${source.name}/${read.id ?? count.read}` : null
    const remembered = this.remembered.get(plan)?.get(id ?? "")
    const place: Place = {
      source,
      ordinal: this.ordinalOf(plan, remembered),
      file: this.shared(read.file),
      row: read.row || null,
      line: read.line ?? null,
      id,
    }
    if (read.key && id !== null) {
      const earlier = this.ids.get(id)
      if (earlier) {
        const message = `The id ${quote(id)} is repeated; row ${earlier.row} of ${earlier.file} has it, and stays.`
        problems.push({ code: "id-repeated", message, field: "id" })
      } else if (read.source !== undefined && !named) {
        problems.push({ code: "row-shape", message: `The manifest lists no source ${quote(read.source)}.` })
      } else {
        const slots = await this.slotsOf(plan, place, splitPaths(read.key.media), problems)
        const positions = remembered?.positions ?? [{ file: place.file, row: read.row }, ...this.sharedIn(read.alsoAt)]
        if (!problems.some(isError)) this.keep(plan, place, { id, positions, slots, fragment }, read.key)
      }
    }
    if (problems.length === 0) return
    const errors = problems.filter(isError)
    if (errors.length > 0) count.rejected++
    this.findings.push(...findingsAt(place, errors.length > 0 ? errors : problems))
  }

  /** Our own output's rows take the order that they had before they were split. */
  private ordinalOf(plan: SourcePlan, remembered: Remembered | undefined) {
    if (!this.firstOrdinals.has(plan)) {
      for (const { file, ...warning } of plan.warnings) {
        const place = {
          source: plan.sources[0] as NamedSource,
          ordinal: this.ordinals++,
          file,
          row: null,
          line: null,
          id: null,
        }
        this.findings.push(...findingsAt(place, [warning]))
      }
      this.firstOrdinals.set(plan, this.ordinals)
      this.ordinals += this.remembered.get(plan)?.size ?? 0
    }
    return remembered ? (this.firstOrdinals.get(plan) as number) + remembered.rank : this.ordinals++
  }

  // Each field is named: a row that is put together with spreads takes several times the memory.
  private keep(
    plan: SourcePlan,
    place: Place,
    known: Pick<Row, "id" | "positions" | "slots" | "fragment">,
    key: RowKey,
  ) {
    const row: Row = {
      id: known.id,
      positions: known.positions,
      slots: known.slots,
      fragment: known.fragment,
      source: place.source,
      ordinal: place.ordinal,
      file: place.file,
      row: place.row,
      line: place.line,
      split: (plan.manifest && plan.files.find(({ path }) => path === place.file)?.split) ?? null,
      kind: this.shared(key.kind),
      domain: this.shared(key.domain),
      modality: this.shared(key.modality),
      dialect: this.shared(key.dialect),
      licence: key.licence && this.shared(key.licence),
      calls: this.sharedCalls(key.calls),
      kinds: this.shared(key.kinds),
      shown: this.shared(key.shown),
      videos: key.videos,
      videoFps: key.videoFps,
      offset: key.offset,
      length: key.length,
      weight: key.weight,
      digests: key.digests,
      preview: key.preview,
      turns: key.turns,
      textTokens: key.textTokens,
      question: key.question,
    }
    this.ids.set(row.id, row)
    this.rows.push(row)
  }

  private async slotsOf(plan: SourcePlan, place: Place, keys: ReadonlyArray<MediaKey>, problems: Problem[]) {
    const { media } = this
    const finder = this.finderOf(place.source.media)
    const slots = new Array<number>(keys.length)
    for (const [index, key] of keys.entries()) {
      if (typeof key !== "string" && "held" in key) {
        const slot = media.addCell(
          this.holderOf(plan, place.file),
          place.row ?? 0,
          index,
          isProbed(key.held) ? key.held[2] : 0,
        )
        if (key.sha256) media.promise(slot, key.sha256)
        media.settle(slot, key.held)
        slots[index] = slot
        continue
      }
      const at = typeof key === "string" ? key : key.storedAt
      const sought = typeof at === "string" ? finder.find(at, place.source) : finder.findAt(at, place.source)
      const found = typeof sought === "number" ? sought : await sought
      if (typeof found !== "number") problems.push({ ...found, field: `media[${index}]` })
      else slots[index] = typeof key === "string" ? found : media.promise(found, key.sha256)
    }
    return slots
  }

  private holderOf(plan: SourcePlan, path: string) {
    const file = plan.files.find((candidate) => candidate.path === path) as DataFile
    const holder =
      this.holders.get(file) ?? this.media.addHolder({ type: "rows", uri: plan.uri, file, dialect: file.dialect })
    this.holders.set(file, holder)
    return holder
  }

  /** Each result from a thread brings its own copy of every string. */
  private shared<Text extends string>(label: Text): Text {
    if (!this.labels.has(label)) this.labels.set(label, label)
    return this.labels.get(label) as Text
  }

  private sharedCalls(calls: RowKey["calls"]) {
    const name = JSON.stringify(calls)
    if (!this.callLists.has(name)) this.callLists.set(name, calls)
    return this.callLists.get(name) as RowKey["calls"]
  }

  private sharedIn(positions: ReadRow["alsoAt"] = []) {
    return positions.map(({ file, row }) => ({ file: this.shared(file), row }))
  }

  finish(): Catalog {
    const rows = this.rows.sort((a, b) => a.ordinal - b.ordinal)
    return { sources: [...this.counts.keys()], counts: this.counts, rows, findings: this.findings, media: this.media }
  }
}
