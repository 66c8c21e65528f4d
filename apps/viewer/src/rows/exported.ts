import { traitsOf } from "@trajmill/dialects/conversation/traits"
import type { Exporter, ExportSettings, RenderContext, Table } from "@trajmill/dialects/exporter"
import { columnsWithAdded, withAdded } from "@trajmill/dialects/trainer/added-columns"
import { typesOfOwn } from "@trajmill/dialects/trainer/own-columns"
import { UsageError } from "@trajmill/engine/errors"
import { printRecord } from "@trajmill/io/json/write"
import { contentPath } from "@trajmill/io/media/types"
import type { TableRecord } from "@trajmill/io/tables/format"
import { BadRow } from "@trajmill/model/finding"
import { MEND_DETAILS, MENDED } from "@trajmill/pipeline/mending/changes"
import { planExport } from "@trajmill/pipeline/options/export-plan"
import { Row } from "@trajmill/pipeline/table/row"
import type { Exported, Reason } from "../api.ts"
import type { ReadablePart, RowReader, WrittenReader } from "../data/dataset.ts"
import { withoutBytes } from "../data/readers.ts"
import { mendedRow } from "./mended.ts"

function perStepSettings(target: Exporter): ExportSettings | undefined {
  try {
    return planExport({ to: target.name, perStep: true }).settings
  } catch (cause) {
    if (cause instanceof UsageError) return undefined
    throw cause
  }
}

export const asWritten = async (reader: WrittenReader, place: number): Promise<Exported> => ({
  flags: `--to ${reader.target}`,
  canPerStep: false,
  records: await reader.written(place),
  changes: null,
  unconverted: [],
  absent: null,
})

/** For a row that never reaches the export's target. */
export const asLeftOut = ({ reason }: Reason): Exported => ({
  flags: "",
  canPerStep: false,
  records: [],
  changes: [],
  unconverted: [],
  absent: { as: "filtered", code: reason, detail: "No trainer gets a record of it." },
})

/** A row as `convert --to` would write it: with the settings of the part's own export to that target, or else with its defaults. */
export async function exported(
  { reader, plan, added }: Pick<ReadablePart, "plan" | "added"> & { readonly reader: RowReader },
  place: number,
  split: string | null,
  target: Exporter,
  perStep: boolean,
): Promise<Exported> {
  const own = plan?.exporter === target ? { ...plan.settings, addedColumns: added?.types } : undefined
  const stepwise = own ? undefined : perStepSettings(target)
  const settings = {
    ...(own || (perStep && stepwise) || planExport({ to: target.name }).settings),
    hasSplits: split !== null,
  }
  const flags = `--to ${target.name} --format ${settings.format} --media ${settings.media}`
  const nothing = {
    flags: settings.perStep ? `${flags} --per-step` : flags,
    canPerStep: stepwise !== undefined,
    records: [],
    changes: [],
    unconverted: [],
  }
  const labels = await reader.labels(place, target.layout !== undefined)
  const placements = target.place(labels, settings)
  if ("filtered" in placements || placements.length === 0) {
    const { filtered: code, remedy = "" } = "filtered" in placements ? placements : { filtered: "no-place" }
    const detail = `${target.name} has no use for such a row. ${remedy}`.trim()
    return { ...nothing, absent: { as: "filtered", code, detail } }
  }
  try {
    const given = await reader.whole(place)
    const mended = target.trainer ? await mendedRow(given, (slot) => reader.bytes(place, slot)) : undefined
    if (typeof mended === "string") {
      const detail = `An image cannot be made right for ${target.name}.`
      return { ...nothing, absent: { as: "filtered", code: mended, detail } }
    }
    const row = mended?.row ?? given
    // The rows of a recipe's export to a trainer come with their images mended.
    const earlier = labels instanceof Row ? labels.get(MENDED) : undefined
    const mends = earlier ?? mended?.mends ?? []
    const changes = new Map<string, string>(mends.map((mend) => [mend, MEND_DETAILS[mend]]))
    const usual: RenderContext = {
      settings,
      split,
      pathOf: (item) => settings.mediaPrefix + contentPath(item),
      bytesOf: async ({ sha256 }) =>
        mended?.made.get(sha256) ??
        reader.bytes(
          place,
          row.media.findIndex((item) => item.sha256 === sha256),
        ),
      changed: (code, detail) => changes.set(code, changes.get(code) ?? detail),
    }
    const carried = target.ownColumns?.[row.kind]
    const traits = traitsOf(row)
    const ownColumns =
      carried && traits?.includes(carried.trait) ? { [row.kind]: typesOfOwn(carried, row, usual) } : undefined
    const context = {
      ...usual,
      settings: { ...settings, ownColumns, hasWeights: traits?.includes("weights"), hasPairs: row.kind === "pair" },
    }
    const records = []
    for (const placement of placements) {
      const table = target.tables[placement.table] as Table
      for (const rendered of await table.render(row, context)) {
        const record = own && added ? withAdded(rendered, added.recordAt(place), added.types) : rendered
        // A tar shard's sample has a member for each media item, which no column declares.
        const members = Object.keys(record).filter((name) => record[name] instanceof Uint8Array)
        const columns = {
          ...columnsWithAdded(table, context.settings),
          ...Object.fromEntries(members.map((name) => [name, "string" as const])),
        }
        const json = printRecord(withoutBytes(record) as TableRecord, columns)
        records.push({ place: placement.file ?? placement.table, json })
      }
    }
    return {
      ...nothing,
      records,
      changes: Array.from(changes, ([code, detail]) => ({ code, detail })),
      unconverted: row.kind === "pair" ? [] : (target.unconverted?.(row) ?? []),
      absent: null,
    }
  } catch (cause) {
    if (!(cause instanceof BadRow)) throw cause
    return { ...nothing, absent: { as: "rejected", code: cause.problem.code, detail: cause.message } }
  }
}
