import type { Mapping } from "@trajmill/dialects/mapping"
import { identityOf } from "@trajmill/engine/digest"
import { NumberTable } from "@trajmill/engine/number-table"
import type { ContainerName } from "@trajmill/io/open/containers"
import type { FileInfo } from "@trajmill/io/storage/storage"
import type { Problem } from "@trajmill/model/finding"
import type { MediaLocation } from "@trajmill/model/trajectory"
import { Contents } from "./contents.ts"
import { type Inspected, isProbed } from "./inspect.ts"
import type { Origin } from "./origins.ts"
import { PathTable } from "./path-table.ts"

/** What holds media items: a folder of loose files, a ZIP archive, a file whose rows embed them, or a script's fragment. */
export type MediaContainer =
  | { readonly type: "folder"; readonly uri: string }
  | { readonly type: "archive"; readonly uri: string; readonly file: FileInfo }
  | {
      readonly type: "rows"
      readonly uri: string
      readonly file: FileInfo
      readonly container: ContainerName
      readonly dialect: string
      readonly mapping?: Mapping
    }
  | { readonly type: "fragment"; readonly uri: string; readonly path: string }

// In a file of rows, OFFSET is the row and METHOD the item's place in it. NAME and VERSION are numbers of `texts`.
const CONTAINER = 0
const CONTENT = 1
const PROMISED = 2
const NAME = 3
const VERSION = 4
const CRC = 5
const SIZE = 6
const OFFSET = 7
const STORED_SIZE = 8
const METHOD = 9
const FIELDS = [...Array(5).fill(Int32Array), Uint32Array, ...Array(4).fill(Float64Array)]
const NONE = -1

/** Among a row's media ids: a frame that the export leaves out. */
export const LEFT_OUT = -1

/** Each place that holds a media item has a media id, from 0. Many such places can have one content. */
export class MediaTable {
  readonly contents = new Contents()
  private readonly containers: MediaContainer[] = []
  private readonly numbers = new NumberTable(FIELDS)
  private readonly texts = new PathTable()
  private readonly damage = new Map<number, Problem>()

  get count(): number {
    return this.numbers.length
  }

  addContainer(container: MediaContainer): number {
    return this.containers.push(container) - 1
  }

  private add(container: number, name: string, size: number, offset = 0, storedSize = 0, crc = 0, method = 0) {
    const named = name === "" ? NONE : this.texts.add(name)
    return this.numbers.add([container, NONE, NONE, named, NONE, crc, size, offset, storedSize, method])
  }

  /** `numbers` has a directory unit's five numbers for the entry, from `at`. */
  addEntry(container: number, name: string, numbers: ReadonlyArray<number>, at: number): number {
    return this.add(
      container,
      name,
      numbers[at + 2] as number,
      numbers[at],
      numbers[at + 1],
      numbers[at + 3],
      numbers[at + 4],
    )
  }

  addFile(container: number, { path, size, version }: FileInfo): number {
    const mediaId = this.add(container, path, size)
    this.numbers.set(mediaId, VERSION, this.texts.add(version))
    return mediaId
  }

  addCell(container: number, row: number, index: number, size: number): number {
    return this.add(container, "", size, row, 0, 0, index)
  }

  addRange(container: number, offset: number, size: number): number {
    return this.add(container, "", size, offset)
  }

  /** The media id, or a new one for the same place if another row expects other bytes there. */
  promise(mediaId: number, sha256: string): number {
    const content = this.contents.name(sha256)
    const earlier = this.numbers.get(mediaId, PROMISED)
    const contested = earlier !== NONE && earlier !== content
    const own = contested ? this.numbers.add(FIELDS.map((_, field) => this.numbers.get(mediaId, field))) : mediaId
    this.numbers.set(own, PROMISED, content)
    return own
  }

  /** Records what reading the item showed. */
  record(mediaId: number, inspected: Inspected): void {
    if (!isProbed(inspected)) return void this.damage.set(mediaId, inspected)
    const content = this.contents.add(inspected)
    const promised = this.numbers.get(mediaId, PROMISED)
    if (promised === NONE || promised === content) this.numbers.set(mediaId, CONTENT, content)
    else
      this.damage.set(mediaId, {
        code: "media-hash-mismatch",
        message: "does not have the SHA-256 that its row states",
      })
  }

  isRead(mediaId: number): boolean {
    return this.contentOf(mediaId) !== NONE || this.damage.has(mediaId)
  }

  /** A number of `contents`, or -1 for an item that is unread or damaged. */
  contentOf(mediaId: number): number {
    return this.numbers.get(mediaId, CONTENT)
  }

  /** Its message says what the item is or does, as in "is truncated". */
  damageOf(mediaId: number): Problem | undefined {
    return this.damage.get(mediaId)
  }

  sizeOf(mediaId: number): number {
    return this.numbers.get(mediaId, SIZE)
  }

  /** Zero outside an archive. */
  crcOf(mediaId: number): number {
    return this.numbers.get(mediaId, CRC)
  }

  /** The size, with bits of the CRC after the point. Two entries of archives with different marks have different bytes. */
  markOf(mediaId: number): number {
    return this.sizeOf(mediaId) + (this.crcOf(mediaId) >>> 12) / 2 ** 20
  }

  /** The path of a loose file or an entry. Empty for an embedded item. */
  nameOf(mediaId: number): string {
    return this.textOf(mediaId, NAME)
  }

  /** Of a loose file. Empty for any other item. */
  versionOf(mediaId: number): string {
    return this.textOf(mediaId, VERSION)
  }

  private textOf(mediaId: number, field: number) {
    const text = this.numbers.get(mediaId, field)
    return text === NONE ? "" : this.texts.get(text)
  }

  containerOf(mediaId: number): MediaContainer {
    return this.containers[this.numbers.get(mediaId, CONTAINER)] as MediaContainer
  }

  /** Sorts media ids so that each file is read from its start to its end. */
  readonly compare = (a: number, b: number): number =>
    this.numbers.get(a, CONTAINER) - this.numbers.get(b, CONTAINER) ||
    this.numbers.get(a, OFFSET) - this.numbers.get(b, OFFSET) ||
    a - b

  originOf(mediaId: number): Origin {
    const container = this.containerOf(mediaId)
    const { uri } = container
    const name = this.nameOf(mediaId)
    if (container.type === "folder") return { uri, file: name, version: this.versionOf(mediaId) }
    const offset = this.numbers.get(mediaId, OFFSET)
    const method = this.numbers.get(mediaId, METHOD)
    if (container.type === "fragment")
      return { uri, file: container.path, range: { offset, length: this.sizeOf(mediaId) } }
    const file = container.file.path
    if (container.type === "rows") {
      const { dialect, mapping } = container
      return { uri, file, cell: { container: container.container, dialect, mapping, row: offset, index: method } }
    }
    const storedSize = this.numbers.get(mediaId, STORED_SIZE)
    return {
      uri,
      file,
      entry: { name, offset, storedSize, size: this.sizeOf(mediaId), crc: this.crcOf(mediaId), method },
    }
  }

  locationOf(mediaId: number, source: string): MediaLocation {
    const { file, entry, cell } = this.originOf(mediaId)
    return { source, file, entry: cell ? `${cell.row}:${cell.index}` : (entry?.name ?? null) }
  }

  /** What must stay the same for the item to count as unchanged. */
  identityOf(mediaId: number): string {
    const container = this.containerOf(mediaId)
    const path = this.nameOf(mediaId)
    const size = this.sizeOf(mediaId)
    if (container.type === "archive") return `${path}\n${size}\n${this.crcOf(mediaId)}`
    if (container.type === "folder") return identityOf(container.uri, { path, size, version: this.versionOf(mediaId) })
    if (container.type === "fragment") return `${container.path}\n${this.numbers.get(mediaId, OFFSET)}`
    return `${identityOf(container.uri, container.file)}\n${JSON.stringify(this.originOf(mediaId).cell)}`
  }
}
