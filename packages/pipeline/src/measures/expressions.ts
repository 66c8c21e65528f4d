import { reasonOf } from "@trajmill/io/errors"
import { commonColumns, typeOfText } from "@trajmill/io/json/inferred"
import type { Columns } from "@trajmill/io/tables/columns"
import type { VisionRules } from "@trajmill/model/vision"
import { compile, type Expression, namesAny } from "../expressions/expression.ts"
import { toJson } from "../expressions/json-values.ts"
import { CHANCE, IMAGE_PATHS, TOKEN_VARIABLES } from "../expressions/variables.ts"
import { type Column, jsonColumn, labelColumn, tupleColumn } from "../table/columns.ts"
import type { Table } from "../table/table.ts"
import { type Key, keyOfText } from "./keys.ts"
import { COUNTED_TEXT } from "./length.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"
import { type ValueSettings, valuesOf } from "./values.ts"

/** The first of a row's expressions that gave no value. Without a `failure`, the row lacks something that it needs. */
export interface Trouble {
  readonly expression: number
  readonly failure?: string
}

export const isTrouble = (result: unknown): result is Trouble =>
  typeof result === "object" && result !== null && "expression" in result

/** Trouble is kept for the main thread to raise, since a filter before may yet leave its row out. */
const orTrouble = <A>({ name, newCells }: Column<A>): Column<A | Trouble> => ({
  name,
  newCells() {
    const values = newCells()
    const troubles = labelColumn<Trouble>(name).newCells()
    return {
      get: (row) => values.get(row) ?? troubles.get(row),
      set: (row, result) => (isTrouble(result) ? troubles.set(row, result) : values.set(row, result)),
    }
  },
})

interface Settings extends ValueSettings {
  readonly expressions: ReadonlyArray<Pick<Expression, "text" | "kind">>
  readonly tables: ReadonlyArray<string>
}

/** A measure that evaluates expressions in turn. `convert` may give undefined for a value that is as good as none. */
const evaluating = <Value>(
  name: string,
  convert: (value: unknown, index: number) => unknown,
  combine: (values: ReadonlyArray<unknown>) => Value,
): Measure<Settings, Value | Trouble> => ({
  name,
  version: 1,
  async open(settings) {
    const scope = { tables: settings.tables, hasImagePaths: true }
    const compiled = await Promise.all(settings.expressions.map(({ text, kind }) => compile(text, name, scope, kind)))
    return (row) => {
      const seen = valuesOf(row, settings)
      const values: unknown[] = []
      for (const [expression, { valueFor }] of compiled.entries()) {
        try {
          const value = valueFor(seen)
          values.push(value === undefined ? undefined : convert(value, expression))
        } catch (cause) {
          return { expression, failure: reasonOf(cause) }
        }
        if (values.at(-1) === undefined) return { expression }
      }
      return combine(values)
    }
  },
})

export const CONDITION = orTrouble(labelColumn<boolean>("where"))
export const condition = evaluating(
  "where",
  (holds) => holds,
  ([holds]) => holds as boolean,
)

/** A row's group, by its `Key`, and its score there. */
export type Standing = readonly [high: number, low: number, score: number]

/** As text, in which 1 and 1.0 are the same. */
const asGroup = (value: unknown): string | undefined =>
  value === null ? undefined : typeof value === "number" ? String(value) : toJson(value)

/** JSON has no infinity. */
function asScore(value: unknown): number | undefined {
  const score = Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(value)))
  return Number.isNaN(score) ? undefined : score
}

export const STANDING = orTrouble(tupleColumn<Standing>("best-of", 3))
export const standing = evaluating(
  "best-of",
  (value, index) => (index === 0 ? asGroup(value) : asScore(value)),
  ([group, score]): Standing => [...keyOfText(group as string), score as number],
)

export const GROUP_KEY = orTrouble(tupleColumn<Key>("key of the group", 2))
export const groupKey = evaluating("group", asGroup, ([group]) => keyOfText(group as string))

/** For each row, the id that a table is looked up by. */
export const joinKeyColumn = (table: string): Column<string | Trouble> =>
  orTrouble(jsonColumn<string>(`key for ${table}`))
export const joinKey = evaluating(
  "join",
  (value) => (typeof value === "string" ? value : asGroup(value)),
  ([key]) => key as string,
)

/** The JSON of each value of `--columns`, and a text that is the same for rows whose values have the same types. */
export type Added = readonly [values: ReadonlyArray<string>, shape: string]

const addedColumn: Column<Added> = {
  name: "columns",
  newCells() {
    const values = jsonColumn<Added[0]>("values").newCells()
    const shapes = labelColumn<string>("shapes").newCells()
    return {
      get(row) {
        const shape = shapes.get(row)
        return shape === undefined ? undefined : [values.get(row) as Added[0], shape]
      },
      set(row, [own, shape]) {
        values.set(row, own)
        shapes.set(row, shape)
      },
    }
  },
}

export const ADDED = orTrouble(addedColumn)
/** Types that hold a row's values, and those of all rows before it. */
export const ADDED_TYPES = labelColumn<Columns>("types of the columns")

export function typesOfAdded(table: Table): Columns {
  const distinct = new Set<Columns>()
  for (const row of table) distinct.add(row.get(ADDED_TYPES) as Columns)
  return [...distinct].reduce(commonColumns, {})
}

export const addedValues = evaluating("columns", toJson, (values): Added => {
  const texts = values as ReadonlyArray<string>
  return [texts, JSON.stringify(texts.map(typeOfText))]
})

/** What the expressions of an export may name. */
export interface ExpressionContext {
  readonly tables: ReadonlyArray<string>
  readonly vision: VisionRules
  readonly mediaPrefix: string
  readonly seed: number
}

export const countsTokens = (expressions: ReadonlyArray<Expression>): boolean =>
  namesAny(expressions, ...TOKEN_VARIABLES)

/** It depends only on what the expressions name, so that other options can change and leave it cached. */
export function evaluate<Value>(
  measure: Measure<Settings, Value>,
  column: Column<Value>,
  expressions: ReadonlyArray<Expression>,
  context: ExpressionContext,
): Measuring {
  const tables = context.tables.filter((name) => namesAny(expressions, name))
  const counts = countsTokens(expressions)
  const namesPaths = namesAny(expressions, IMAGE_PATHS)
  return measuring(measure, {
    column,
    settings: {
      expressions: expressions.map(({ text, kind }) => ({ text, kind })),
      tables,
      vision: counts ? context.vision : undefined,
      mediaPrefix: namesPaths ? context.mediaPrefix : undefined,
      seed: namesAny(expressions, CHANCE) ? context.seed : undefined,
    },
    reads: counts || namesPaths ? "sizes" : "text",
    wants: { tables, columns: counts ? [COUNTED_TEXT] : [] },
  })
}
