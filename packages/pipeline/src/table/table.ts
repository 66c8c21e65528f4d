import { type Cut, findCuts } from "@trajmill/engine/cut"
import type { Cells, Column } from "./columns.ts"
import type { Records } from "./records.ts"
import { BEFORE, type ColumnCells, CURRENT, Row } from "./row.ts"

/** Some rows of a run, in an order, with what is known of them. It never changes, and each method gives another. */
export class Table implements Iterable<Row> {
  /** Every row that is looked at needs its version, so the column is found once. */
  private readonly versions: Cells<number> | undefined

  constructor(
    readonly records: Records,
    private readonly numbers: Uint32Array,
    private readonly columns: ColumnCells = new Map(),
  ) {
    this.versions = columns.get(CURRENT) as Cells<number> | undefined
  }

  get length(): number {
    return this.numbers.length
  }

  /** About the bytes that the rows take in a shard, without media. */
  get weight(): number {
    let weight = 0
    for (const row of this) weight += row.weight
    return weight
  }

  at(index: number): Row {
    return this.row(this.numbers[index] as number)
  }

  /** Any row of the run, with its values in this table's columns. */
  row(number: number): Row {
    return new Row(this.records, number, this.columns, this.versions?.get(number))
  }

  // Not a generator, which takes three times as long for a row.
  [Symbol.iterator](): Iterator<Row> {
    let index = 0
    return {
      next: () => (index < this.length ? { done: false, value: this.at(index++) } : { done: true, value: undefined }),
    }
  }

  find(passes: (row: Row) => unknown): Row | undefined {
    for (const row of this) if (passes(row)) return row
    return undefined
  }

  some(passes: (row: Row) => unknown): boolean {
    return this.find(passes) !== undefined
  }

  /** The rows with these numbers, in this order, with this table's columns. */
  withRows(numbers: ArrayLike<number>): Table {
    return new Table(this.records, numbers instanceof Uint32Array ? numbers : Uint32Array.from(numbers), this.columns)
  }

  get empty(): Table {
    return this.slice(0, 0)
  }

  slice(start: number, end?: number): Table {
    return this.withRows(this.numbers.subarray(start, end))
  }

  /** The rows at these indexes. */
  pick(indexes: ArrayLike<number>): Table {
    const numbers = new Uint32Array(indexes.length)
    for (let at = 0; at < numbers.length; at++) numbers[at] = this.numbers[indexes[at] as number] as number
    return this.withRows(numbers)
  }

  /** It gives this very table if all rows pass. */
  filter(passes: (row: Row, index: number) => unknown): Table {
    let kept: Uint32Array | undefined
    let count = 0
    for (let index = 0; index < this.length; index++) {
      const row = this.at(index)
      if (!passes(row, index)) kept ??= this.numbers.slice()
      else if (kept) kept[count++] = row.number
      else count++
    }
    return kept ? this.withRows(kept.slice(0, count)) : this
  }

  /** The groups come in the order of their first rows. It is for few keys, such as sources. */
  groupBy<Key>(keyOf: (row: Row) => Key): Map<Key, Table> {
    const groups = new Map<Key, number[]>()
    for (const row of this) {
      const key = keyOf(row)
      if (!groups.get(key)?.push(row.number)) groups.set(key, [row.number])
    }
    return new Map(Array.from(groups, ([key, numbers]) => [key, this.withRows(numbers)]))
  }

  numbersBy(numberOf: (row: Row) => number): Float64Array {
    const numbers = new Float64Array(this.length)
    for (let index = 0; index < numbers.length; index++) numbers[index] = numberOf(this.at(index))
    return numbers
  }

  /** From the lowest. Rows with equal numbers keep their order. */
  sortBy(numberOf: (row: Row) => number): Table {
    const keys = this.numbersBy(numberOf)
    if (keys.every((key, index) => index === 0 || (keys[index - 1] as number) <= key)) return this
    const order = new Uint32Array(keys.length).map((_, index) => index)
    return this.pick(order.sort((a, b) => (keys[a] as number) - (keys[b] as number) || a - b))
  }

  inSourceOrder(): Table {
    return this.sortBy((row) => row.ordinal)
  }

  /** Pieces of at most `limit`, or of one row. Their boundaries follow the ids, so one new row moves few others. */
  cut(weightOf: (row: Row) => number, limit: number): (Cut & { readonly rows: Table })[] {
    const weightAt = (index: number): number => weightOf(this.at(index))
    const cuts = findCuts(this.length, weightAt, (index) => this.at(index).rank, limit)
    return cuts.map((cut) => ({ ...cut, rows: this.slice(cut.start, cut.end) }))
  }

  has(column: Column<unknown>): boolean {
    return this.columns.has(column)
  }

  /** Adds a column, or replaces it. A row for which `valueFor` gives undefined has no value there. */
  with<A>(column: Column<A>, valueFor: (row: Row) => A | undefined): Table {
    const cells = column.newCells()
    for (const row of this) {
      const value = valueFor(row)
      if (value !== undefined) cells.set(row.number, value)
    }
    return this.withCells(column, cells)
  }

  withCells<A>(column: Column<A>, cells: Cells<A>): Table {
    return new Table(this.records, this.numbers, new Map(this.columns).set(column, cells))
  }

  /** Lets go of a column that nothing later reads. */
  without(column: Column<unknown>): Table {
    return new Table(this.records, this.numbers, new Map([...this.columns].filter(([own]) => own !== column)))
  }

  /** Without its other columns. */
  only(column: Column<unknown>): Table {
    return new Table(this.records, this.numbers, new Map([...this.columns].filter(([own]) => own === column)))
  }

  /** The rows as they were before any step, without what the export has learnt of them. */
  asBefore(): Table {
    return this.with(CURRENT, (row) => row.get(BEFORE) ?? row.version).only(CURRENT)
  }

  /** No row may be in two of the tables. */
  concat(...others: ReadonlyArray<Table>): Table {
    const tables = [this, ...others].filter(({ length }) => length > 0)
    if (tables.length <= 1) return tables[0] ?? this
    const numbers = new Uint32Array(tables.reduce((sum, { length }) => sum + length, 0))
    let start = 0
    for (const table of tables) {
      numbers.set(table.numbers, start)
      start += table.length
    }
    const columns = new Set(tables.flatMap((table) => [...table.columns.keys()]))
    const cellsOf = (column: Column<unknown>): Cells<unknown> => {
      const [first, ...rest] = tables.map((table) => table.columns.get(column))
      if (first && rest.every((cells) => cells === first)) return first
      const joined = column.newCells()
      for (const table of tables.filter((one) => one.has(column))) {
        for (const row of table) {
          const value = row.get(column)
          if (value !== undefined) joined.set(row.number, value)
        }
      }
      return joined
    }
    return new Table(this.records, numbers, new Map(Array.from(columns, (column) => [column, cellsOf(column)])))
  }
}

/** The rows of several tables, which may be versions of one another. */
export function* rowsIn(tables: Iterable<Table>): Generator<Row> {
  for (const table of tables) yield* table
}
