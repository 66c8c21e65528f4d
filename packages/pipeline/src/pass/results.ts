import { getOrAdd, groupBy } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import type { Done } from "@trajmill/engine/runner"
import { factsOf, type Inspected, isProbed } from "@trajmill/media/inspect"
import { LEFT_OUT } from "@trajmill/media/table"
import type { Problem } from "@trajmill/model/finding"
import type { Measuring } from "../measures/measure.ts"
import { type Cells, countColumn } from "../table/columns.ts"
import type { ReceivedRows } from "../table/records.ts"
import { BEFORE, CURRENT, type Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { isKept, UNTOUCHED, type Verdict } from "./passing-row.ts"
import { type PassWork, threw } from "./plan-units.ts"
import { isStepping, type RowOperation, type Stepping } from "./row-operation.ts"
import type { PassContext } from "./sent-rows.ts"
import type { MediaSource } from "./unit.ts"

const VERDICT_NUMBER = countColumn("verdict")

const FIRST_MADE = countColumn("first row made")
const MADE_COUNT = countColumn("rows made")

interface Unit {
  readonly rows: Table
  readonly received: ReceivedRows
  readonly fragment: Address
}

/** What a unit says of a row: its verdict's number, its place among the kept rows, and its media. */
interface Answered {
  readonly verdict: number
  readonly kept: number | undefined
  readonly media: ReadonlyArray<MediaSource>
}

/** What the workers have said of the rows of one pass, as columns. Each row is answered once. */
export class PassResults {
  private readonly steps: ReadonlyArray<Stepping>
  private readonly measures: ReadonlyArray<{ readonly measuring: Measuring; readonly cells: Cells<unknown> }>
  private readonly verdicts: Verdict[] = [UNTOUCHED]
  private readonly verdictNumbers = VERDICT_NUMBER.newCells()
  private readonly current = CURRENT.newCells()
  private readonly before = BEFORE.newCells()
  private readonly firstMade = FIRST_MADE.newCells()
  private readonly madeCounts = MADE_COUNT.newCells()
  private readonly containers = new Map<Address, number>()

  constructor(
    private readonly context: PassContext,
    operations: ReadonlyArray<RowOperation>,
  ) {
    this.steps = operations.filter(isStepping)
    this.measures = operations.flatMap((one) =>
      isStepping(one) ? [] : { measuring: one, cells: one.column.newCells() },
    )
  }

  has(row: Row): boolean {
    return this.verdictNumbers.get(row.number) !== undefined
  }

  verdictOf(row: Row): Verdict {
    return this.verdicts[this.verdictNumbers.get(row.number) ?? 0] as Verdict
  }

  /** The rows that a step has made from this one. */
  madeFrom({ number }: Row): number[] {
    const first = this.firstMade.get(number)
    return first === undefined
      ? []
      : Array.from({ length: this.madeCounts.get(number) as number }, (_, at) => first + at)
  }

  /** The table with what the pass has made of its rows. Those that a step has stopped are still in it. */
  applyTo(table: Table): Table {
    const measured = this.measures.reduce((all, { measuring, cells }) => all.withCells(measuring.column, cells), table)
    return this.steps.length > 0 ? measured.withCells(CURRENT, this.current).withCells(BEFORE, this.before) : measured
  }

  /** For a pass that some of these rows will not go through. */
  keepVersions(table: Table): void {
    if (this.steps.length > 0) for (const row of table) if (!this.has(row)) this.setVersion(row.number, row)
  }

  /** An exception may not happen again, so a row that has a cached one stays unanswered. */
  async take({ about: rows, output, key, cache, wasCached }: Done<PassWork>): Promise<void> {
    const fragment = cache.addressOf("fragments", key)
    const received = output.kept && rows.records.receive(output.kept, fragment)
    const numbers = new Uint32Array(new Uint8Array(output.verdictNumbers).buffer)
    const firstVerdict = this.verdicts.length
    for (const verdict of output.verdicts) this.verdicts.push(verdict)
    const newMedia = new Map(output.media)
    const made = groupBy(output.made, ({ parent }) => parent)
    const unit = received && { rows, received, fragment }
    let keptCount = 0
    const keptNumber = (verdict: number): number | undefined =>
      isKept(this.verdicts[verdict] as Verdict) ? keptCount++ : undefined

    for (let index = 0; index < rows.length; index++) {
      const row = rows.at(index)
      const verdict = unit ? firstVerdict + (numbers[index] as number) : 0
      const kept = keptNumber(verdict)
      const children = made.get(index)?.map(({ place, verdict: own, media }) => {
        return { place, media, verdict: firstVerdict + own, kept: keptNumber(firstVerdict + own) }
      })
      if (this.has(row) || (wasCached && threw(this.verdicts[verdict] as Verdict))) continue
      const media = newMedia.get(index)
      if (unit && media) await this.adoptWithMedia(unit, row.number, row, { verdict, kept, media })
      else {
        this.verdictNumbers.set(row.number, verdict)
        const version =
          unit && kept !== undefined ? rows.records.addVersion(unit.received, kept, ownMediaIds(row)) : undefined
        if (unit) this.setVersion(row.number, row, version)
      }
      if (unit && children) await this.adoptMade(unit, row, children)
      for (let at = 0; at < this.measures.length; at++) {
        const value = output.values[at]?.[index]
        if (value !== null && value !== undefined) this.measures[at]?.cells.set(row.number, value)
      }
    }
  }

  /** Without a `version`, the row `number` stays as `given` was, which is that row or its parent. */
  private setVersion(number: number, given: Row, version?: number): void {
    const before = given.get(BEFORE) ?? (version === undefined ? undefined : given.version)
    if (before !== undefined) this.before.set(number, before)
    this.current.set(number, version ?? given.version)
  }

  private async adoptWithMedia(
    unit: Unit,
    number: number,
    given: Row,
    { verdict, kept, media }: Answered,
  ): Promise<void> {
    const { mediaIds, problems } = await this.findMedia(given, media, unit)
    const isSound = problems.length === 0
    this.verdictNumbers.set(
      number,
      isSound ? verdict : this.verdicts.push(rejected(this.verdicts[verdict] as Verdict, problems)) - 1,
    )
    const version = isSound && kept !== undefined ? given.records.addVersion(unit.received, kept, mediaIds) : undefined
    this.setVersion(number, given, version)
  }

  private async adoptMade(
    unit: Unit,
    parent: Row,
    children: ReadonlyArray<Answered & { readonly place: number }>,
  ): Promise<void> {
    const numbers = children.map(({ place }) => parent.records.addChild(parent.number, `${parent.ownId}/${place}`))
    this.firstMade.set(parent.number, numbers[0] as number)
    this.madeCounts.set(parent.number, numbers.length)
    for (const [at, child] of children.entries()) await this.adoptWithMedia(unit, numbers[at] as number, parent, child)
  }

  /** There is a problem for each new path that names no file. */
  private async findMedia(row: Row, sources: ReadonlyArray<MediaSource>, { rows, fragment }: Unit) {
    const label = this.steps.at(-1)?.name
    const own = ownMediaIds(row)
    const mediaIds: number[] = []
    const problems: Problem[] = []
    const find = (item: MediaSource): number | Problem | Promise<number | Problem> => {
      if (typeof item === "number") return own[item] as number
      if (typeof item === "string") return this.context.catalog.findMedia(item, row.source)
      return "of" in item
        ? (ownMediaIds(rows.at(item.of))[item.item] as number)
        : this.addImage(fragment, item.offset, item.made)
    }
    for (const [index, item] of sources.entries()) {
      const found = await find(item)
      if (typeof found === "number") mediaIds.push(found)
      else problems.push({ ...found, message: `After ${label}: ${found.message}`, field: `media[${index}]` })
    }
    return { mediaIds, problems }
  }

  private addImage(fragment: Address, offset: number, made: Inspected): number {
    const { catalog, reading } = this.context
    const { media } = catalog
    if (reading.isReferenced)
      throw usageError(
        `${this.steps.at(-1)?.name} makes images, which lie in no source, so --media reference cannot point to them. Use another --media.`,
      )
    const container = getOrAdd(this.containers, fragment, () =>
      media.addContainer({ type: "fragment", uri: fragment.uri, path: fragment.file }),
    )
    const mediaId = media.addRange(container, offset, isProbed(made) ? factsOf(made).bytes : 0)
    media.record(mediaId, made)
    return mediaId
  }
}

/** A step sees no frame that is left out. */
const ownMediaIds = (row: Row): ReadonlyArray<number> =>
  row.hasMedia ? row.mediaIds.filter((mediaId) => mediaId !== LEFT_OUT) : row.mediaIds

/** The last step that changed the row answers for the errors. */
function rejected(verdict: Verdict, errors: ReadonlyArray<Problem>): Verdict {
  const { changedBy } = verdict
  return { ...verdict, changedBy: changedBy.slice(0, -1), problems: errors, stop: { step: changedBy.at(-1) ?? 0 } }
}
