import { usageError } from "@trajmill/engine/errors"
import { commonColumns, typeOfText } from "@trajmill/io/json/inferred"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import { quote } from "@trajmill/model/finding"
import type { ColumnTemplate } from "../expressions/column-templates.ts"
import { ADDED, ADDED_TYPES, type Added, typesOfAdded } from "../measures/expressions.ts"
import type { TableOperation } from "../operations/operation.ts"

/** The path of a column whose values share no type. */
function clashIn(type: ColumnType, path: string): string | undefined {
  if (typeof type === "string") return type === "json" ? path : undefined
  if ("list" in type) return clashIn(type.list, path)
  return Object.entries(type.struct)
    .map(([name, member]) => clashIn(member, path ? `${path}.${name}` : name))
    .find((found) => found !== undefined)
}

/** Finds the types that hold every row's values of `--columns`. Throws `UsageError` if there are none. */
export const typeAddedColumns = (template: ColumnTemplate): TableOperation => ({
  name: "type the columns",
  run(table, { kept }) {
    let types = typesOfAdded(kept)
    const shapes = new Set<string>()
    for (const row of table) {
      const [values, shape] = row.get(ADDED) as Added
      if (shapes.has(shape)) continue
      shapes.add(shape)
      types = commonColumns(types, (typeOfText(template.fill(values)) as { struct: Columns }).struct)
      const clash = clashIn({ struct: types }, "")
      if (clash === undefined) continue
      throw usageError(
        `--columns: ${quote(clash)} must have one type, and its value in ${row.id} differs in type from an earlier one. Convert the values, as with string() or double().`,
      )
    }
    return { table: table.with(ADDED_TYPES, () => types) }
  },
})
