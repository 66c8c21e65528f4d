import type { Storages } from "@trajmill/io/open/storages"
import type { OriginalRow } from "../geometry/original.ts"
import type { Column } from "../table/columns.ts"
import type { OpenedRow } from "../table/opened.ts"
import type { Row } from "../table/row.ts"

/** A row on a worker, as the steps before have left it. */
export interface MeasuredRow extends OpenedRow {
  readonly id: string
  /** The row as its source has it. */
  readonly original: OriginalRow
  /** Its value in one of the columns that the operation `wants`. */
  get<A>(column: Column<A>): A | undefined
  /** Its record in one of the tables that the operation `wants`, as JSON. */
  joined(table: string): string | undefined
}

/** Something that the workers find out about each row. Its settings and its values are JSON, and null is no value. */
export interface Measure<Settings = never, Value = unknown, Places = never> {
  readonly name: string
  /** Raise it when the same row and settings would give another value, so that cached rows are measured again. */
  readonly version: number
  /** Called once for each unit. `places` are not part of the cache key. */
  open(settings: Settings, storages: Storages, places: Places): MeasureRow<Value> | Promise<MeasureRow<Value>>
}

export type MeasureRow<Value> = (row: MeasuredRow) => Value | undefined | Promise<Value | undefined>

/** From the least to the most. Each includes those before it, and the last two need media that has been read. */
export const READS = ["id", "text", "sizes", "bytes"] as const

/** What a pass must know of a step or a measure. */
export interface RowNeeds {
  readonly name: string
  readonly reads: (typeof READS)[number]
  /** It takes long, so it has a pass of its own, whose results stay cached whatever changes around it. */
  readonly isDear?: boolean
  /** It changes which rows there are, so it has a pass of its own. */
  readonly reshapes?: boolean
  readonly wants?: {
    readonly columns?: ReadonlyArray<Column<unknown>>
    readonly tables?: ReadonlyArray<string>
    readonly original?: boolean
  }
  /** Rows for which this is false need not go to a worker for it. */
  appliesTo?(row: Row): boolean
}

/** A measure as an export asks for it. Its values go into `column`. */
export interface Measuring extends RowNeeds {
  readonly measure: Pick<Measure, "name" | "version">
  readonly settings: unknown
  readonly places?: unknown
  readonly column: Column<unknown>
}

/** Checks that the settings and the column fit the measure. */
export const measuring = <Settings, Value, Places>(
  measure: Measure<Settings, Value, Places>,
  request: Omit<RowNeeds, "name"> & {
    readonly settings: Settings
    readonly places?: Places
    readonly column: Column<Value>
  },
): Measuring => ({ name: measure.name, measure, ...request })
