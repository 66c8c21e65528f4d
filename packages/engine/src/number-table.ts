const BLOCK_BITS = 12
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

type Block = Int8Array | Int32Array | Uint32Array | Float64Array

/** Records of numbers, with a typed array's kind for each field. It grows by blocks, so growing copies nothing. */
export class NumberTable {
  private readonly blocks: Block[][] = []
  length = 0

  constructor(private readonly fields: ReadonlyArray<new (length: number) => Block>) {}

  add(values: ArrayLike<number>): number {
    if ((this.length & BLOCK_MASK) === 0) this.blocks.push(this.fields.map((Kind) => new Kind(1 << BLOCK_BITS)))
    for (let field = 0; field < values.length; field++) this.set(this.length, field, values[field] as number)
    return this.length++
  }

  get(index: number, field: number): number {
    return this.blocks[index >>> BLOCK_BITS]?.[field]?.[index & BLOCK_MASK] as number
  }

  set(index: number, field: number, value: number): void {
    ;(this.blocks[index >>> BLOCK_BITS]?.[field] as Block)[index & BLOCK_MASK] = value
  }
}
