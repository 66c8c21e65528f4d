import { dialectNamed, takesMappings } from "@trajmill/dialects/registry/dialects"
import { rankOfText } from "@trajmill/engine/cut"
import type { Storages } from "@trajmill/io/open/storages"
import type { PathIndex } from "@trajmill/media/path-index"
import type { Problem } from "@trajmill/model/finding"
import { isError, quote } from "@trajmill/model/finding"
import type { PassedOver } from "../operations/accounts.ts"
import type { PlacedProblem } from "../operations/findings.ts"
import { problemsAt } from "../operations/findings.ts"
import type { DataFile, NamedSource, SourcePlan } from "../sources/source-plan.ts"
import { ownIdIn, type Records, type RowGroup } from "../table/records.ts"
import { type Place, Row } from "../table/row.ts"
import type { SourceCount } from "./catalog.ts"
import type { SourcePiece } from "./decode.ts"
import type { DecodedRecord } from "./decoded.ts"
import { eachRecord } from "./decoded.ts"
import type { MediaLocator } from "./media-locator.ts"
import { splitPaths } from "./path-runs.ts"
import { RememberedRows } from "./remembered-rows.ts"
import { requireRoomForRows } from "./row-limit.ts"
import type { SplitEvidence } from "./splits.ts"

/** What the run's validation found in one slice of a source. The rows that it let through are in the records. */
export interface Validated {
  readonly problems: PlacedProblem[]
  readonly passedOver: PassedOver[]
}

/** What all sources of a run share. */
export interface SharedTables {
  readonly locator: MediaLocator
  readonly records: Records
  /** The rows so far, by id. */
  readonly ids: PathIndex
  ordinals: number
  idCharacters: number
}

function remedyForRepeats({ files, reader }: SourcePlan, isInOneFile: boolean): string {
  if (reader?.script) return " If the rows differ, have the script return no id, or one for each."
  const when = isInOneFile ? "If the rows are rollouts of one task" : "If ids start again in each file or split"
  const canBeNumbered = files[0] && takesMappings(dialectNamed(files[0].dialect))
  return canBeNumbered ? ` ${when}, give --read a mapping with "id: null".` : ""
}

/** Takes one SOURCE's records in order, and admits each row whose id is new and whose media is there. */
export class SourceReader {
  readonly counts = new Map<NamedSource, SourceCount>()
  readonly splitEvidence: SplitEvidence[] = []
  private readonly named = new Map<string, NamedSource>()
  private readonly files: ReadonlyMap<string, DataFile>
  /** The rows and lines of the current file's earlier slices. */
  private passed = { rows: 0, lines: 0 }
  private firstOrdinal: number | undefined

  private constructor(
    readonly plan: SourcePlan,
    private readonly shared: SharedTables,
    readonly remembered: RememberedRows,
    /** The index of our own output, if some of its rows were made from others. */
    private readonly lineage: RememberedRows | undefined,
  ) {
    for (const source of plan.sources) this.add(source)
    this.files = new Map(plan.files.map((file) => [file.path, file]))
  }

  static async open(storages: Storages, plan: SourcePlan, shared: SharedTables): Promise<SourceReader> {
    const { uri, manifest, withMadeRows } = plan
    if (manifest) {
      const remembered = await RememberedRows.read(await storages.open(uri), manifest)
      return new SourceReader(plan, shared, remembered, manifest.hasMadeRows ? remembered : undefined)
    }
    const lineage =
      withMadeRows && (await RememberedRows.read(await storages.open(withMadeRows.uri), withMadeRows.manifest))
    return new SourceReader(plan, shared, new RememberedRows(), lineage)
  }

  private add(source: NamedSource) {
    this.named.set(source.name, source)
    this.counts.set(source, { read: 0, rejected: 0, added: 0, merged: 0 })
    return source
  }

  async take({
    records: decoded,
    kept,
    lines,
    isFirstOfFile,
    fragment,
  }: SourcePiece & { type: "slice" }): Promise<Validated> {
    const { plan, shared, remembered } = this
    const { records, locator, ids } = shared
    const validated: Validated = { problems: [], passedOver: [] }
    const own = this.counts.get(plan.sources[0] as NamedSource) as SourceCount
    if (Object.keys(decoded.takenKeys).length > 0) own.takenKeys = { ...own.takenKeys, ...decoded.takenKeys }
    if (isFirstOfFile) this.passed = { rows: 0, lines: 0 }
    const received = records.receive(kept, fragment)
    const groups = new Map(decoded.groups.map((group) => [group, this.addGroup(group, decoded.ids)]))
    let keptRows = 0
    let recordCount = 0

    for (const record of eachRecord(decoded)) {
      const groupNumber = groups.get(record.group) as number
      const group = records.groups[groupNumber] as RowGroup
      const { source, file } = group
      const count = this.counts.get(source) as SourceCount
      const problems = [...record.problems]
      const isRow = record.media !== null || record.reason !== undefined
      if (record.place) count.added++
      else if (isRow || problems.some(isError)) count.read++
      if (!record.place) recordCount++
      count.read += record.mergedRecords
      count.merged += record.mergedRecords

      const idStart = record.group.hasId ? record.idStart : count.read
      const idEnd = record.group.hasId ? record.idEnd : (record.place ?? -1) + 1
      const isNamed = record.group.hasId || isRow || record.place !== undefined
      const id = isNamed ? `${source.name}/${ownIdIn(group, idStart, idEnd)}` : null
      const earlierPlace = id === null ? undefined : remembered.placeOf(id)
      const ordinal = this.nextOrdinal(earlierPlace, validated)
      const row = this.passed.rows + record.row
      const line = record.line && this.passed.lines + record.line
      let place: Place = { source, ordinal, file, row: row || null, line: line || null, id }
      if (record.reason !== undefined && id !== null)
        validated.passedOver.push({
          id,
          source,
          ordinal,
          reason: record.reason,
          script: plan.reader?.script?.name ?? "",
        })
      if (record.media && id !== null) {
        const rank = rankOfText(id)
        const objection = this.objectionTo(id, rank, record.group)
        if (objection) problems.push(objection)
        const keys = objection ? [] : splitPaths(record.media)
        const mediaIds = keys.length > 0 ? await locator.locate(plan, source, place, keys, fragment, problems) : []
        if (!problems.some(isError)) {
          const positions =
            earlierPlace === undefined
              ? record.alsoAt && [{ file, row }, ...record.alsoAt]
              : remembered.positionsOf(earlierPlace)
          records.addVersion(received, keptRows, mediaIds)
          const at = { group: groupNumber, ordinal, row, line, idStart, idEnd, rank }
          const number = ids.add(id, records.addRow(at, positions), rank)
          const parentId = record.parentId ?? (record.place === undefined ? undefined : String(count.read))
          // A script that reads whole files names its rows after theirs. An only file is the source, and no record.
          const isWholeSource = parentId === file && plan.files.length === 1
          const ancestorId = isWholeSource ? undefined : this.ancestorIdOf(source, parentId, id)
          if (ancestorId !== undefined) records.setFormerParent(number, ancestorId)
          if (problems.length > 0) place = new Row(records, number)
        }
        keptRows++
      }
      if (problems.some(isError)) count.rejected++
      if (problems.length > 0) validated.problems.push(...problemsAt(place, problems))
    }
    this.passed.rows += recordCount
    this.passed.lines += lines
    shared.idCharacters += decoded.ids.length
    requireRoomForRows(shared.ordinals, shared.idCharacters)
    return validated
  }

  /** `parentId` is the id in the source of the record that the row is a part of, if it is one. */
  private ancestorIdOf({ name }: NamedSource, parentId: string | undefined, rowId: string): string | undefined {
    if (parentId === undefined && !this.lineage) return undefined
    const id = parentId === undefined ? rowId : `${name}/${parentId}`
    // Canonical and plain rows keep their ids. Other exports' ids get the name of the new source before them.
    const renamed = this.lineage?.ancestorIdOf(id.slice(name.length + 1))
    if (renamed !== undefined && !this.plan.manifest) return `${name}/${renamed}`
    return this.lineage?.ancestorIdOf(id) ?? (parentId === undefined ? undefined : id)
  }

  private addGroup({ file, source: name, split, splitColumn, hasId }: DecodedRecord["group"], ids: string) {
    const source = this.sourceNamed(name) ?? (this.plan.sources[0] as NamedSource)
    const group: RowGroup = { source, file, split: null, ids: hasId ? ids : undefined }
    this.splitEvidence.push({ group, file: this.files.get(file), stated: split, column: splitColumn })
    return this.shared.records.groups.push(group) - 1
  }

  /** Undefined if a manifest lists the sources, and not this one. */
  private sourceNamed(name: string | undefined) {
    const first = this.plan.sources[0] as NamedSource
    if (name === undefined) return first
    return this.named.get(name) ?? (this.plan.manifest ? undefined : this.add({ ...first, name }))
  }

  private objectionTo(id: string, rank: number, { source, file: own }: DecodedRecord["group"]): Problem | undefined {
    const earlier = this.shared.ids.get(id, rank)
    if (earlier !== undefined) {
      const { row, file } = new Row(this.shared.records, earlier)
      const remedy = remedyForRepeats(this.plan, file === own)
      const message = `The id ${quote(id)} is repeated; row ${row} of ${file} has it, and stays.${remedy}`
      return { code: "id-repeated", message, field: "id" }
    }
    if (this.sourceNamed(source)) return undefined
    return { code: "row-shape", message: `The manifest lists no source ${quote(source ?? "")}.` }
  }

  /** A source's own warnings come before its rows. Our own output's rows take the order that they had before it was split. */
  private nextOrdinal(earlierPlace: number | undefined, { problems }: Validated) {
    const { plan, shared } = this
    if (this.firstOrdinal === undefined) {
      for (const { file, ...problem } of plan.warnings) {
        const source = plan.sources[0] as NamedSource
        problems.push({ place: { source, ordinal: shared.ordinals++, file, row: null, line: null, id: null }, problem })
      }
      this.firstOrdinal = shared.ordinals
      shared.ordinals += this.remembered.count
    }
    return earlierPlace === undefined ? shared.ordinals++ : this.firstOrdinal + earlierPlace
  }
}
