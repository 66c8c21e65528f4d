const BLOCK_BITS = 12
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

/** Records of numbers at eight bytes a field. It grows by blocks, so growing copies nothing. */
export class NumberTable {
  private readonly blocks: Float64Array[] = []
  length = 0

  constructor(private readonly fields: number) {}

  add(values: ArrayLike<number>): number {
    if ((this.length & BLOCK_MASK) === 0) this.blocks.push(new Float64Array(this.fields << BLOCK_BITS))
    for (let field = 0; field < values.length; field++) this.set(this.length, field, values[field] as number)
    return this.length++
  }

  get(index: number, field: number): number {
    return this.blocks[index >>> BLOCK_BITS]?.[(index & BLOCK_MASK) * this.fields + field] as number
  }

  set(index: number, field: number, value: number): void {
    ;(this.blocks[index >>> BLOCK_BITS] as Float64Array)[(index & BLOCK_MASK) * this.fields + field] = value
  }
}
