import { NumberTable } from "./number-table.ts"

const BLOCK_BYTES = 1 << 18
const [BLOCK, START, END] = [0, 1, 2]

/** Texts by number, outside the heap, at twelve bytes each beyond their own. */
export class PackedTexts {
  private readonly blocks: Buffer[] = []
  private readonly spans = new NumberTable([Uint32Array, Uint32Array, Uint32Array])
  private used = 0

  get length(): number {
    return this.spans.length
  }

  add(text: string): number {
    const bytes = Buffer.byteLength(text)
    if (this.used + bytes > (this.blocks.at(-1)?.length ?? -1)) {
      this.blocks.push(Buffer.allocUnsafeSlow(Math.max(BLOCK_BYTES, bytes)))
      this.used = 0
    }
    const start = this.used
    this.used += (this.blocks.at(-1) as Buffer).write(text, start)
    return this.spans.add([this.blocks.length - 1, start, this.used])
  }

  get(number: number): string {
    const { blocks, spans } = this
    return (blocks[spans.get(number, BLOCK)] as Buffer).toString(
      "utf8",
      spans.get(number, START),
      spans.get(number, END),
    )
  }
}
