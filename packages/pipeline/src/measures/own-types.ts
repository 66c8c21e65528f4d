import type { Exporter, ExportSettings, OwnColumns, RenderContext } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { typesOfOwn } from "@trajmill/dialects/trainer/own-columns"
import { contentPath } from "@trajmill/io/media/types"
import type { Columns } from "@trajmill/io/tables/columns"
import { labelColumn } from "../table/columns.ts"
import { trajectoryOf } from "../table/opened.ts"
import { NO_BYTES } from "../table/spec.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

interface Settings {
  readonly exporter: string
  readonly exporterVersion: number
  readonly settings: ExportSettings
}

/** The types of the columns that a row brings for a trainer. */
export const OWN_TYPES = labelColumn<Columns>("own types")

export const ownTypes: Measure<Settings, Columns> = {
  name: "column types",
  version: 1,
  open({ exporter, settings }) {
    const context: RenderContext = { settings, split: null, pathOf: contentPath, bytesOf: NO_BYTES, changed() {} }
    const { ownColumns } = exporterNamed(exporter)
    return (row) => typesOfOwn(ownColumns?.[row.draft.kind] as OwnColumns, trajectoryOf(row), context)
  },
}

export const measureOwnTypes = ({ name, version }: Exporter, settings: ExportSettings): Measuring =>
  measuring(ownTypes, {
    settings: { exporter: name, exporterVersion: version, settings },
    column: OWN_TYPES,
    reads: "sizes",
  })
