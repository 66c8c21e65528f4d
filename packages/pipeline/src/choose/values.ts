import { sumOf } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { counted, quote } from "@trajmill/model/finding"
import type { Expression } from "../expressions/expression.ts"
import { isTrouble } from "../measures/expressions.ts"
import type { TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { Column } from "../table/columns.ts"
import type { Row } from "../table/row.ts"

interface Missing {
  readonly rows: number
  /** For each expression, the rows for which it was the first to give no value. */
  readonly lacking: ReadonlyArray<{ rows: number; example?: string }>
}

/** Keeps the rows that have a value for each of the expressions in `column`. Throws `UsageError` if one has failed. */
export const withValues = (
  column: Column<unknown>,
  expressions: ReadonlyArray<Expression>,
): TableOperation<Missing> => ({
  name: `leave out rows that lack a value for ${column.name}`,
  run(table) {
    const lacking: Missing["lacking"] = expressions.map(() => ({ rows: 0 }))
    const reasonOf = (row: Row): string | undefined => {
      const result = row.get(column)
      if (!isTrouble(result)) return undefined
      const { place, text } = expressions[result.expression] as Expression
      if (result.failure !== undefined)
        throw usageError(`${place}: ${quote(text)} fails for ${row.id}: ${result.failure}.`)
      const own = lacking[result.expression] as Missing["lacking"][number]
      own.example ??= row.id
      own.rows++
      return "where-missing"
    }
    const outcome = keepRows(table, reasonOf, (row) => {
      const result = row.get(column)
      return isTrouble(result)
        ? { detail: `no value for ${quote((expressions[result.expression] as Expression).text)}` }
        : {}
    })
    return { ...outcome, found: { rows: table.length, lacking } }
  },
  check({ warn }, found) {
    let tried = sumOf(found, ({ rows }) => rows)
    for (const [at, { place, text }] of expressions.entries()) {
      const missing = sumOf(found, ({ lacking }) => lacking[at]?.rows ?? 0)
      if (missing === 0) continue
      const example = found.map(({ lacking }) => lacking[at]?.example).find(Boolean)
      const start = `${place}: ${quote(text)} needs a value that`
      // An expression that no row has a value for would empty the export.
      if (missing === tried) throw usageError(`${start} no row has, of ${counted(tried, "row")} such as ${example}.`)
      warn(`${start} is missing in ${counted(missing, "row")}, such as ${example}. They are left out as where-missing.`)
      tried -= missing
    }
  },
})
