import type { ColumnChunk, Encoding, PageHeader, ParquetType } from "hyparquet"
import { ByteWriter } from "hyparquet-writer"
import { writePageHeader } from "hyparquet-writer/src/datapage.js"
import { compressSync } from "snappy"
import type { LeafType } from "../tables/columns.ts"
import { plainValues, type Values } from "./plain-values.ts"
import { bitsOf, SmallNumbers } from "./small-numbers.ts"
import { TextBounds } from "./statistics.ts"

const PAGE_BYTES = 1 << 20
// Text starts each row group with a dictionary, and goes on without it once it has grown to this.
const DICTIONARY_BYTES = 1 << 18
// Hashing prose costs more than writing it, so a dictionary that saved little is left out of this many row groups.
const GROUPS_WITHOUT_DICTIONARY = 15

export interface Leaf {
  readonly path: string[]
  readonly type: LeafType
  readonly physical: ParquetType
  /** The definition level of a value that is present. */
  readonly defined: number
  /** How many lists it lies in. */
  readonly depth: number
}

interface Page {
  readonly pieces: ReadonlyArray<Uint8Array>
  readonly stored: number
  readonly inflated: number
}

const bytesIn = (pieces: Uint8Array[]) => pieces.reduce((sum, piece) => sum + piece.length, 0)
const joined = (pieces: Uint8Array[]) => (pieces.length === 1 ? (pieces[0] as Uint8Array) : Buffer.concat(pieces))

/** Encodes one leaf column as its values come, so that a row group waits as pages and not as objects. */
export class ColumnWriter {
  private readonly codec
  private readonly entries: Values
  private readonly indexOf = new Map<unknown, number>()
  private readonly encodings = new Set<Encoding>()
  private readonly values: Values
  private readonly bounds: TextBounds | undefined
  private usesDictionary: boolean
  /** Of the texts that this chunk's dictionary was given, and of those that were new to it. */
  private characters = { all: 0, distinct: 0 }
  private groupsToWait = 0
  private last: { readonly value: unknown; readonly index: number } | undefined
  private readonly indexes = new SmallNumbers()
  private readonly definitions = new SmallNumbers()
  private readonly repetitions = new SmallNumbers()
  private pages: Page[] = []
  private inPage = { nulls: 0, rows: 0 }
  private inChunk = { values: 0, nulls: 0 }

  constructor(private readonly leaf: Leaf) {
    // Media is compressed already.
    this.codec = leaf.type === "binary" ? ("UNCOMPRESSED" as const) : ("SNAPPY" as const)
    this.values = plainValues(leaf.type)
    this.entries = plainValues(leaf.type)
    // No reader skips row groups by what lies in a list.
    this.bounds = leaf.type === "string" && leaf.depth === 0 ? new TextBounds() : undefined
    this.usesDictionary = this.isText
  }

  private get isText() {
    return this.leaf.type === "string" || this.leaf.type === "json"
  }

  addNull(repetition: number, definition: number): void {
    this.addLevels(repetition, definition)
    this.inPage.nulls++
  }

  add(repetition: number, value: unknown): void {
    this.addLevels(repetition, this.leaf.defined)
    if (this.usesDictionary) this.indexes.push(this.entryOf(value))
    else this.values.add(value)
  }

  private entryOf(value: unknown) {
    this.characters.all += (value as string).length
    // Comparing a long text is many times faster than hashing it.
    if (value !== this.last?.value || !this.last)
      this.last = { value, index: this.indexOf.get(value) ?? this.addEntry(value) }
    return this.last.index
  }

  private addEntry(value: unknown) {
    this.entries.add(value)
    this.characters.distinct += (value as string).length
    return this.indexOf.set(value, this.indexOf.size).size - 1
  }

  private addLevels(repetition: number, definition: number) {
    if (repetition === 0) {
      // A page of version 2 must begin with a row.
      if (this.usesDictionary ? this.entries.bytes > DICTIONARY_BYTES : this.values.bytes > PAGE_BYTES) {
        this.endPage()
        this.usesDictionary = false
      }
      this.inPage.rows++
    }
    this.definitions.push(definition)
    if (this.leaf.depth > 0) this.repetitions.push(repetition)
  }

  private endPage() {
    const { leaf, indexes, inPage } = this
    const values = this.definitions.length
    const levels = new ByteWriter()
    const repeats = leaf.depth > 0 ? this.repetitions.drainInto(levels, leaf.depth) : 0
    const defines = this.definitions.drainInto(levels, leaf.defined)
    const encoding = indexes.length > 0 ? "RLE_DICTIONARY" : "PLAIN"
    const data_page_header_v2 = {
      num_values: values,
      num_nulls: inPage.nulls,
      num_rows: inPage.rows,
      encoding,
      definition_levels_byte_length: defines,
      repetition_levels_byte_length: repeats,
      is_compressed: true,
    } as const
    const body = indexes.length > 0 ? [this.encodedIndexes()] : this.take(this.values)
    this.pages.push(this.pageOf({ type: "DATA_PAGE_V2", data_page_header_v2 }, levels.getBytes(), body))
    this.encodings.add(encoding)
    this.inChunk.values += values
    this.inChunk.nulls += inPage.nulls
    this.inPage = { nulls: 0, rows: 0 }
  }

  private take(values: Values) {
    const pieces = values.take()
    if (this.bounds) for (const piece of pieces) this.bounds.add(piece)
    return pieces
  }

  private encodedIndexes() {
    const bytes = new ByteWriter()
    bytes.appendUint8(bitsOf(this.indexOf.size - 1))
    this.indexes.drainInto(bytes, this.indexOf.size - 1)
    return bytes.getBytes()
  }

  private pageOf(
    kind: Omit<PageHeader, "compressed_page_size" | "uncompressed_page_size">,
    levels: Uint8Array,
    body: Uint8Array[],
  ): Page {
    const packed = this.codec === "SNAPPY" ? [compressSync(joined(body), { copyOutputData: true })] : body
    const header = new ByteWriter(64)
    const stored = levels.length + bytesIn(packed)
    const inflated = levels.length + bytesIn(body)
    writePageHeader(header, { ...kind, compressed_page_size: stored, uncompressed_page_size: inflated })
    return {
      pieces: [header.getBytes(), levels, ...packed],
      stored: header.offset + stored,
      inflated: header.offset + inflated,
    }
  }

  /** Ends the row group's chunk of this column, whose `pieces` are to be written from `offset`. */
  endChunk(offset: number): { pieces: Uint8Array[]; chunk: ColumnChunk } {
    this.endPage()
    const dictionary_page_header = { num_values: this.indexOf.size, encoding: "PLAIN" } as const
    const dictionary =
      this.indexOf.size > 0
        ? this.pageOf({ type: "DICTIONARY_PAGE", dictionary_page_header }, new Uint8Array(), this.take(this.entries))
        : undefined
    const all = dictionary ? [dictionary, ...this.pages] : this.pages
    const meta_data = {
      type: this.leaf.physical,
      encodings: [...new Set<Encoding>(["PLAIN", "RLE", ...this.encodings])],
      path_in_schema: this.leaf.path,
      codec: this.codec,
      num_values: BigInt(this.inChunk.values),
      total_compressed_size: BigInt(all.reduce((sum, page) => sum + page.stored, 0)),
      total_uncompressed_size: BigInt(all.reduce((sum, page) => sum + page.inflated, 0)),
      data_page_offset: BigInt(offset + (dictionary?.stored ?? 0)),
      dictionary_page_offset: dictionary && BigInt(offset),
      statistics: this.bounds && { ...this.bounds.take(), null_count: BigInt(this.inChunk.nulls) },
    }
    this.pages = []
    this.inChunk = { values: 0, nulls: 0 }
    this.indexOf.clear()
    this.last = undefined
    this.encodings.clear()
    const savedLittle = this.characters.all < 1.25 * this.characters.distinct
    this.groupsToWait = savedLittle ? GROUPS_WITHOUT_DICTIONARY : Math.max(0, this.groupsToWait - 1)
    this.characters = { all: 0, distinct: 0 }
    this.usesDictionary = this.isText && this.groupsToWait === 0
    return {
      pieces: all.flatMap((page) => page.pieces),
      chunk: { meta_data, file_offset: BigInt(offset) },
    }
  }
}
