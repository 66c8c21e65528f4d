import { rankOfText } from "./cut.ts"

const BLOCK_BITS = 10
const BLOCK_MASK = (1 << BLOCK_BITS) - 1

/** Texts by number, at four bytes each beyond their own. A million separate strings would take ten times that. */
export class PackedTexts {
  private readonly blocks: { readonly bytes: Buffer; readonly ends: Uint32Array }[] = []
  private waiting: string[] = []

  get length(): number {
    return (this.blocks.length << BLOCK_BITS) + this.waiting.length
  }

  add(text: string): number {
    const { waiting } = this
    if (waiting.push(text) > BLOCK_MASK) {
      let end = 0
      const ends = Uint32Array.from(waiting, (one) => (end += Buffer.byteLength(one)))
      const bytes = Buffer.allocUnsafeSlow(end)
      bytes.write(waiting.map((one) => one.toWellFormed()).join(""))
      this.blocks.push({ bytes, ends })
      this.waiting = []
    }
    return this.length - 1
  }

  get(number: number): string {
    const block = this.blocks[number >>> BLOCK_BITS]
    const at = number & BLOCK_MASK
    return block
      ? block.bytes.toString("utf8", at > 0 ? block.ends[at - 1] : 0, block.ends[at])
      : (this.waiting[at] as string)
  }
}

/** Finds a text's number, as a Map would in a fifth of the memory. `textOf` gives the text of a number. */
export class TextIndex {
  private readonly numbers: Int32Array
  private readonly hashes: Uint32Array

  constructor(
    count: number,
    private readonly textOf: (number: number) => string,
  ) {
    this.numbers = new Int32Array(Math.ceil(1.5 * count) + 1).fill(-1)
    this.hashes = new Uint32Array(this.numbers.length)
  }

  /** The slot that has the text, or else the free one where it belongs. */
  private slotOf(text: string, hash: number) {
    const { numbers, hashes } = this
    for (let slot = hash % numbers.length; ; slot = (slot + 1) % numbers.length) {
      const number = numbers[slot] as number
      if (number === -1 || (hashes[slot] === hash && this.textOf(number) === text)) return slot
    }
  }

  /** Says whether the number's text is new. */
  add(number: number): boolean {
    const text = this.textOf(number)
    const hash = rankOfText(text) >>> 0
    const slot = this.slotOf(text, hash)
    if (this.numbers[slot] !== -1) return false
    this.numbers[slot] = number
    this.hashes[slot] = hash
    return true
  }

  find(text: string): number | undefined {
    const number = this.numbers[this.slotOf(text, rankOfText(text) >>> 0)] as number
    return number === -1 ? undefined : number
  }
}
