import { NumberTable } from "@trajmill/engine/number-table"

const FOLDER = 0
const BLOCK = 1
const START = 2
const END = 3
const BLOCK_BYTES = 1 << 18

/** Paths, numbered from 0. A folder is kept once and the last names as bytes, where strings would take thrice the memory. */
export class PathTable {
  private readonly folders: string[] = []
  private readonly folderNumbers = new Map<string, number>()
  private readonly blocks = [Buffer.alloc(0)]
  private readonly places = new NumberTable([Int32Array, Int32Array, Int32Array, Int32Array])
  private filled = 0

  add(path: string): number {
    const nameAt = path.lastIndexOf("/") + 1
    const folder = path.slice(0, nameAt)
    const name = path.slice(nameAt)
    if (!this.folderNumbers.has(folder)) this.folderNumbers.set(folder, this.folders.push(folder) - 1)
    // No UTF-16 unit takes more than three bytes.
    if (this.filled + 3 * name.length > (this.blocks.at(-1) as Buffer).length) {
      this.blocks.push(Buffer.allocUnsafeSlow(Math.max(BLOCK_BYTES, 3 * name.length)))
      this.filled = 0
    }
    const start = this.filled
    this.filled += (this.blocks.at(-1) as Buffer).write(name, start)
    return this.places.add([this.folderNumbers.get(folder) as number, this.blocks.length - 1, start, this.filled])
  }

  get(number: number): string {
    const { places } = this
    const block = this.blocks[places.get(number, BLOCK)] as Buffer
    const name = block.toString("utf8", places.get(number, START), places.get(number, END))
    return `${this.folders[places.get(number, FOLDER)]}${name}`
  }
}
