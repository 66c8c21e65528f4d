import { getOrAdd } from "@trajmill/engine/collections"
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
import { UNTOUCHED, type Verdict } from "./passing-row.ts"
import { type PassContext, type PassWork, threw } from "./plan-units.ts"
import { isStepping, type RowOperation, type Stepping } from "./row-operation.ts"
import type { MediaSource } from "./unit.ts"

const VERDICT_NUMBER = countColumn("verdict")

/** What the workers have said of the rows of one pass, as columns. Each row is answered once. */
export class PassResults {
  private readonly steps: ReadonlyArray<Stepping>
  private readonly measures: ReadonlyArray<{ readonly measuring: Measuring; readonly cells: Cells<unknown> }>
  private readonly verdicts: Verdict[] = [UNTOUCHED]
  private readonly verdictNumbers = VERDICT_NUMBER.newCells()
  private readonly current = CURRENT.newCells()
  private readonly before = BEFORE.newCells()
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

  /** The table with what the pass has made of its rows. Those that a step has stopped are still in it. */
  applyTo(table: Table): Table {
    const measured = this.measures.reduce((all, { measuring, cells }) => all.withCells(measuring.column, cells), table)
    return this.steps.length > 0 ? measured.withCells(CURRENT, this.current).withCells(BEFORE, this.before) : measured
  }

  /** An exception may not happen again, so a row that has a cached one stays unanswered. */
  async take({ about: rows, output, key, cache, wasCached }: Done<PassWork>): Promise<void> {
    const fragment = cache.addressOf("fragments", key)
    const received = output.kept && rows.records.receive(output.kept, fragment)
    const numbers = new Uint32Array(new Uint8Array(output.verdictNumbers).buffer)
    const firstVerdict = this.verdicts.length
    for (const verdict of output.verdicts) this.verdicts.push(verdict)
    const newMedia = new Map(output.media)
    let keptCount = 0
    for (let index = 0; index < rows.length; index++) {
      const row = rows.at(index)
      let number = received ? firstVerdict + (numbers[index] as number) : 0
      const verdict = this.verdicts[number] as Verdict
      const kept = verdict.changedBy.length > 0 && !verdict.stop ? keptCount++ : undefined
      if (this.has(row) || (wasCached && threw(verdict))) continue
      if (received) {
        const sources = newMedia.get(index)
        const found = sources && (await this.findMedia(row, sources, fragment))
        if (found?.problems.length) number = this.verdicts.push(rejected(verdict, found.problems)) - 1
        this.setVersion(row, received, found?.problems.length ? undefined : kept, found?.mediaIds)
      }
      this.verdictNumbers.set(row.number, number)
      for (let at = 0; at < this.measures.length; at++) {
        const value = output.values[at]?.[index]
        if (value !== null && value !== undefined) this.measures[at]?.cells.set(row.number, value)
      }
    }
  }

  private setVersion(
    row: Row,
    received: ReceivedRows,
    kept: number | undefined,
    mediaIds?: ReadonlyArray<number>,
  ): void {
    const before = row.get(BEFORE) ?? (kept === undefined ? undefined : row.version)
    if (before !== undefined) this.before.set(row.number, before)
    const version =
      kept === undefined ? row.version : row.records.addVersion(received, kept, mediaIds ?? ownMediaIds(row))
    this.current.set(row.number, version)
  }

  /** There is a problem for each new path that names no file. */
  private async findMedia(row: Row, sources: ReadonlyArray<MediaSource>, fragment: Address) {
    const label = this.steps.at(-1)?.name
    const own = ownMediaIds(row)
    const mediaIds: number[] = []
    const problems: Problem[] = []
    for (const [index, item] of sources.entries()) {
      const found =
        typeof item === "number"
          ? (own[item] as number)
          : typeof item === "string"
            ? await this.context.catalog.findMedia(item, row.source)
            : this.addMade(fragment, item.offset, item.made)
      if (typeof found === "number") mediaIds.push(found)
      else problems.push({ ...found, message: `After ${label}: ${found.message}`, field: `media[${index}]` })
    }
    return { mediaIds, problems }
  }

  private addMade(fragment: Address, offset: number, made: Inspected): number {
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
export function rejected(verdict: Verdict, errors: ReadonlyArray<Problem>): Verdict {
  const { changedBy } = verdict
  return { ...verdict, changedBy: changedBy.slice(0, -1), problems: errors, stop: { step: changedBy.at(-1) ?? 0 } }
}
