import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import { PAIR_SIDES } from "@trajmill/model/pairs"
import { sideOf } from "../conversation/sides.ts"
import type { ExportSettings, RowLabels, Table, Unused } from "../exporter.ts"
import { checkUnknownKeys, type PromptWriter, promptOf } from "./tables.ts"

/** How a trainer holds two conversations in one record, given the record that each would have alone. */
export interface PairForm {
  columns(ofSide: Columns): Columns
  join(chosen: TableRecord, rejected: TableRecord): TableRecord
}

/** A pair is written whole, whatever is done to trajectories. */
const whole = (settings: ExportSettings): ExportSettings => ({ ...settings, perStep: false })

/** Preference pairs. Each side is written as a trajectory would be. */
export const pairTable = (writer: PromptWriter, form: PairForm): Table => ({
  columns: (settings) => ({ id: "string", ...form.columns(writer.columns(whole(settings))) }),
  async render(row, given) {
    const context = { ...given, settings: whole(given.settings) }
    checkUnknownKeys(row, { masksParts: writer.masksParts }, context)
    const records: TableRecord[] = []
    for (const side of PAIR_SIDES) {
      const dialogue = promptOf(sideOf(row, side), context)
      records.push(await writer.write(writer.reshape?.(dialogue, context) ?? dialogue, context))
    }
    return [{ id: row.id, ...form.join(records[0] as TableRecord, records[1] as TableRecord) }]
  },
})

export const NO_PAIRS: Unused = {
  filtered: "pair",
  remedy:
    'It holds no preference pairs. To train on the chosen half of those in a source, map it with --read, as "response: chosen".',
}

export function unlessSideIsUntrained({ traits, videos }: RowLabels): Unused | undefined {
  if (traits?.includes("all-masked")) return { filtered: "all-masked" }
  return videos === "frames" ? { filtered: "video", remedy: "A pair's video must be a file." } : undefined
}

/** For a trainer that takes a prompt and one turn for each side, and scores all of that turn. */
export function unlessSidesAreOneTurn(row: RowLabels): Unused | undefined {
  if (row.traits?.includes("long-sides"))
    return { filtered: "pair-rollouts", remedy: "It takes one turn of text for each side. Use --to ms-swift." }
  if (row.traits?.includes("masked-parts"))
    return { filtered: "masked-part", remedy: "It cannot mask a part of a pair's side. Use --to ms-swift." }
  return unlessSideIsUntrained(row)
}

/** The form of such a trainer, whose `turns` column becomes `prompt`. With `isListed`, a side is a list of one turn. */
export const lastTurnsApart = (turns: string, prompt: string, isListed: boolean): PairForm => ({
  columns({ [turns]: list, ...others }) {
    const side = isListed ? (list as ColumnType) : (list as { list: ColumnType }).list
    return { [prompt]: list as ColumnType, chosen: side, rejected: side, ...others }
  },
  join({ [turns]: own, ...others }, rejected) {
    const lastOf = (list: unknown): unknown => (isListed ? (list as unknown[]).slice(-1) : (list as unknown[]).at(-1))
    return {
      [prompt]: (own as unknown[]).slice(0, -1),
      chosen: lastOf(own),
      rejected: lastOf(rejected[turns]),
      ...others,
    }
  },
})
