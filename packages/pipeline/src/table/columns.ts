import { Dictionary } from "@trajmill/engine/collections"
import { PackedTexts } from "@trajmill/engine/packed-texts"

/** A column's values, by row number. Once a table has them, none is set again, so tables can share them. */
export interface Cells<A> {
  get(row: number): A | undefined
  set(row: number, value: A): void
}

/** The name and the type of something that rows can have. Each kind stores a million values in a few megabytes. */
export interface Column<A> {
  readonly name: string
  newCells(): Cells<A>
}

const BLOCK_BITS = 12
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

/** `width` numbers for each row. A block is made when a row in it is set, so few rows of many cost little. */
class Blocks {
  private readonly blocks: (Float64Array | Int32Array | undefined)[] = []

  constructor(
    private readonly width: number,
    private readonly newBlock: (length: number) => Float64Array | Int32Array,
  ) {}

  get(row: number, field: number): number | undefined {
    return this.blocks[row >>> BLOCK_BITS]?.[(row & BLOCK_MASK) * this.width + field]
  }

  set(row: number, field: number, value: number): void {
    while (this.blocks.length <= row >>> BLOCK_BITS) this.blocks.push(undefined)
    const block = this.blocks[row >>> BLOCK_BITS] ?? this.newBlock(this.width << BLOCK_BITS)
    this.blocks[row >>> BLOCK_BITS] = block
    block[(row & BLOCK_MASK) * this.width + field] = value
  }
}

/** Whole numbers from 0, below 2³¹. */
class CountCells implements Cells<number> {
  private readonly blocks = new Blocks(1, (length) => new Int32Array(length).fill(-1))

  get(row: number): number | undefined {
    const count = this.blocks.get(row, 0)
    return count === -1 ? undefined : count
  }

  set(row: number, count: number): void {
    this.blocks.set(row, 0, count)
  }
}

export const countColumn = (name: string): Column<number> => ({ name, newCells: () => new CountCells() })

/** The same few numbers for each row. None may be NaN. */
export const tupleColumn = <A extends ReadonlyArray<number>>(name: string, width: A["length"]): Column<A> => ({
  name,
  newCells() {
    const blocks = new Blocks(width, (length) => new Float64Array(length).fill(Number.NaN))
    return {
      get(row) {
        if (Number.isNaN(blocks.get(row, 0) ?? Number.NaN)) return undefined
        const tuple: number[] = []
        for (let field = 0; field < width; field++) tuple.push(blocks.get(row, field) as number)
        return tuple as unknown as A
      },
      set(row, tuple) {
        for (let field = 0; field < width; field++) blocks.set(row, field, tuple[field] as number)
      },
    }
  },
})

export const numberColumn = (name: string): Column<number> => ({
  name,
  newCells() {
    const blocks = new Blocks(1, (length) => new Float64Array(length).fill(Number.NaN))
    return {
      get(row) {
        const number = blocks.get(row, 0)
        return Number.isNaN(number) ? undefined : number
      },
      set: (row, number) => blocks.set(row, 0, number),
    }
  },
})

/** Cells that hold each value's number in a store. */
function numberedCells<A>(numberOf: (value: A) => number, valueAt: (number: number) => A): Cells<A> {
  const numbers = new CountCells()
  return {
    get(row) {
      const number = numbers.get(row)
      return number === undefined ? undefined : valueAt(number)
    },
    set: (row, value) => numbers.set(row, numberOf(value)),
  }
}

/** For values that many rows share. Those with equal JSON are kept once, and are then the same object. */
export const labelColumn = <A>(name: string): Column<A> => ({
  name,
  newCells() {
    const labels = new Dictionary<A>()
    let last: { readonly label: A; readonly number: number } | undefined
    const numberOf = (label: A): number => {
      if (!last || last.label !== label) last = { label, number: labels.numberOf(label) }
      return last.number
    }
    return numberedCells(numberOf, (number) => labels.values[number] as A)
  },
})

/** For values of which each row has its own. They wait as JSON, outside the heap. */
export const jsonColumn = <A>(name: string): Column<A> => ({
  name,
  newCells() {
    const texts = new PackedTexts()
    return numberedCells<A>(
      (value) => texts.add(JSON.stringify(value)),
      (number) => JSON.parse(texts.get(number)),
    )
  },
})
