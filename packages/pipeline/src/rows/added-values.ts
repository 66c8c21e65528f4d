import { fingerprint, keyOf } from "@trajmill/engine/digest"
import { usageError } from "@trajmill/engine/errors"
import { PackedTexts } from "@trajmill/engine/packed-texts"
import { commonColumns, typeOfText } from "@trajmill/io/json/inferred"
import { elementTexts } from "@trajmill/io/json/text"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import { quote } from "@trajmill/model/finding"
import type { ColumnTemplate } from "../expressions/column-templates.ts"
import type { CatalogEntry, Entries } from "./entry.ts"
import { RowNumbers } from "./row-numbers.ts"

/** The path of a column whose values share no type. */
function clashIn(type: ColumnType, path: string): string | undefined {
  if (typeof type === "string") return type === "json" ? path : undefined
  if ("list" in type) return clashIn(type.list, path)
  return Object.entries(type.struct)
    .map(([name, member]) => clashIn(member, path ? `${path}.${name}` : name))
    .find((found) => found !== undefined)
}

/** What `columns` adds to each row of an export. Only the expressions' values are held. */
export class AddedValues {
  /** They hold the values of every row so far. */
  types: Columns = {}
  private readonly values = new PackedTexts()
  private readonly numbers = new RowNumbers(1)
  private readonly shapes = new Set<string>()

  constructor(private readonly template: ColumnTemplate) {}

  /** `values` are the JSON of each expression. Throws `UsageError` if their types clash with those of earlier rows. */
  add(row: CatalogEntry, values: ReadonlyArray<string>): void {
    const list = `[${values}]`
    this.numbers.set(row, [this.values.add(list)])
    const shape = JSON.stringify(values.map(typeOfText))
    if (this.shapes.size === this.shapes.add(shape).size) return
    const own = typeOfText(this.template.fill(values)) as { struct: Columns }
    this.types = commonColumns(this.types, own.struct)
    const clash = clashIn({ struct: this.types }, "")
    if (clash === undefined) return
    throw usageError(
      `--columns: ${quote(clash)} must have one type, and its value in ${row.id} differs in type from an earlier one. Convert the values, as with string() or double().`,
    )
  }

  /** Changes whenever one of these rows' records would. */
  fingerprint(rows: Entries): string {
    const form = this.template.fill(this.template.expressions.map(({ text }) => JSON.stringify(text)))
    return keyOf(
      form,
      fingerprint(rows, (row) => this.values.get(this.numbers.get(row))),
    )
  }

  /** As JSON. */
  recordOf(row: CatalogEntry): string {
    return this.template.fill(elementTexts(this.values.get(this.numbers.get(row))))
  }
}
