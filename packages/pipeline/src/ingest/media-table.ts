import type { FileInfo } from "@trajmill/io/storage/storage"
import type { Problem } from "@trajmill/model/finding"
import type { MediaLocation } from "@trajmill/model/trajectory"
import { identityOf } from "../digest.ts"
import { type Inspected, isProbed, type Origin } from "../units/unit.ts"
import { Contents } from "./contents.ts"
import { NumberTable } from "./number-table.ts"
import { PathTable } from "./path-table.ts"

/** What holds media items: a folder of loose files, a ZIP archive, or a file whose rows embed them. */
export type Holder =
  | { readonly type: "folder"; readonly uri: string }
  | { readonly type: "archive"; readonly uri: string; readonly file: FileInfo }
  | { readonly type: "rows"; readonly uri: string; readonly file: FileInfo; readonly dialect: string }

// In a file of rows, OFFSET is the row and METHOD the item's place in it. NAME and VERSION are numbers of `texts`.
const [HOLDER, CONTENT, PROMISED, NAME, VERSION, CRC, SIZE, OFFSET, STORED_SIZE, METHOD] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
]
const FIELDS = [...Array(5).fill(Int32Array), Uint32Array, ...Array(4).fill(Float64Array)]
const NONE = -1

/** In a row's slots: a frame that the export leaves out. */
export const LEFT_OUT = -1

/** Each place that holds a media item is a slot, numbered from 0. Many slots can have one content. */
export class MediaTable {
  readonly contents = new Contents()
  private readonly holders: Holder[] = []
  private readonly numbers = new NumberTable(FIELDS)
  private readonly texts = new PathTable()
  private readonly damage = new Map<number, Problem>()

  get count(): number {
    return this.numbers.length
  }

  addHolder(holder: Holder): number {
    return this.holders.push(holder) - 1
  }

  private add(holder: number, name: string, size: number, offset = 0, storedSize = 0, crc = 0, method = 0) {
    const named = name === "" ? NONE : this.texts.add(name)
    return this.numbers.add([holder, NONE, NONE, named, NONE, crc, size, offset, storedSize, method])
  }

  /** `numbers` has a directory unit's five numbers for the entry, from `at`. */
  addEntry(holder: number, name: string, numbers: ReadonlyArray<number>, at: number): number {
    return this.add(
      holder,
      name,
      numbers[at + 2] as number,
      numbers[at],
      numbers[at + 1],
      numbers[at + 3],
      numbers[at + 4],
    )
  }

  addFile(holder: number, { path, size, version }: FileInfo): number {
    const slot = this.add(holder, path, size)
    this.numbers.set(slot, VERSION, this.texts.add(version))
    return slot
  }

  addCell(holder: number, row: number, index: number, size: number): number {
    return this.add(holder, "", size, row, 0, 0, index)
  }

  /** The slot, or a copy of it if another row expects other bytes there. */
  promise(slot: number, sha256: string): number {
    const content = this.contents.name(sha256)
    const earlier = this.numbers.get(slot, PROMISED)
    const contested = earlier !== NONE && earlier !== content
    const own = contested ? this.numbers.add(FIELDS.map((_, field) => this.numbers.get(slot, field))) : slot
    this.numbers.set(own, PROMISED, content)
    return own
  }

  /** Records what reading the slot showed. */
  settle(slot: number, inspected: Inspected): void {
    if (!isProbed(inspected)) return void this.damage.set(slot, inspected)
    const content = this.contents.add(inspected)
    const promised = this.numbers.get(slot, PROMISED)
    if (promised === NONE || promised === content) this.numbers.set(slot, CONTENT, content)
    else
      this.damage.set(slot, { code: "media-hash-mismatch", message: "does not have the SHA-256 that its row states" })
  }

  isSettled(slot: number): boolean {
    return this.contentOf(slot) !== NONE || this.damage.has(slot)
  }

  /** A number of `contents`, or -1 for a slot that is unread or damaged. */
  contentOf(slot: number): number {
    return this.numbers.get(slot, CONTENT)
  }

  /** Its message says what the item is or does, as in "is truncated". */
  damageOf(slot: number): Problem | undefined {
    return this.damage.get(slot)
  }

  sizeOf(slot: number): number {
    return this.numbers.get(slot, SIZE)
  }

  /** Zero outside an archive. */
  crcOf(slot: number): number {
    return this.numbers.get(slot, CRC)
  }

  /** The path of a loose file or an entry. Empty for an embedded item. */
  nameOf(slot: number): string {
    return this.textOf(slot, NAME)
  }

  private textOf(slot: number, field: number) {
    const text = this.numbers.get(slot, field)
    return text === NONE ? "" : this.texts.get(text)
  }

  holderOf(slot: number): Holder {
    return this.holders[this.numbers.get(slot, HOLDER)] as Holder
  }

  /** Sorts slots so that each file is read from its start to its end. */
  readonly compare = (a: number, b: number): number =>
    this.numbers.get(a, HOLDER) - this.numbers.get(b, HOLDER) ||
    this.numbers.get(a, OFFSET) - this.numbers.get(b, OFFSET) ||
    a - b

  originOf(slot: number): Origin {
    const holder = this.holderOf(slot)
    const [{ uri }, name] = [holder, this.nameOf(slot)]
    if (holder.type === "folder") return { uri, file: name, version: this.textOf(slot, VERSION) }
    const [file, offset, method] = [holder.file.path, this.numbers.get(slot, OFFSET), this.numbers.get(slot, METHOD)]
    if (holder.type === "rows") return { uri, file, cell: { dialect: holder.dialect, row: offset, index: method } }
    const storedSize = this.numbers.get(slot, STORED_SIZE)
    return { uri, file, entry: { name, offset, storedSize, size: this.sizeOf(slot), crc: this.crcOf(slot), method } }
  }

  locationOf(slot: number, source: string): MediaLocation {
    const { file, entry, cell } = this.originOf(slot)
    return { source, file, entry: cell ? `${cell.row}:${cell.index}` : (entry?.name ?? null) }
  }

  /** What must stay the same for the item to count as unchanged. */
  identityOf(slot: number): string {
    const holder = this.holderOf(slot)
    const [path, size] = [this.nameOf(slot), this.sizeOf(slot)]
    if (holder.type === "archive") return `${path}\n${size}\n${this.crcOf(slot)}`
    if (holder.type === "folder") return identityOf(holder.uri, { path, size, version: this.textOf(slot, VERSION) })
    return `${identityOf(holder.uri, holder.file)}\n${this.locationOf(slot, "").entry}`
  }
}
