import { crc32 } from "node:zlib"
import {
  type ColumnMetaData,
  type DecodedArray,
  type PageHeader,
  type SchemaElement,
  snappyUncompress,
} from "hyparquet"
import { parquetHeader, readPage } from "hyparquet/src/column.js"
import { convert } from "hyparquet/src/convert.js"
import { getMaxDefinitionLevel, getSchemaPath, isFlatColumn } from "hyparquet/src/schema.js"
import { Refusal } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import { ReadAhead, worthwhileRead } from "../storage/reading.ts"
import { borrowMemory, returnMemory } from "../storage/spare-memory.ts"
import type { ByteSource } from "../storage/storage.ts"
import { decompressorFor } from "./codecs.ts"
import { readingOf } from "./values.ts"

const LARGE_PAGE_BYTES = 1 << 18
const HEADER_BYTES = 1 << 12
const LARGEST_HEADER_BYTES = 1 << 24
const READ_AHEAD_BYTES = 1 << 16

const readerOf = (bytes: Uint8Array) => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
})

/** hyparquet takes a header's numbers on trust, and loops for ever on one that is absent. */
function isSound(header: PageHeader) {
  const { data_page_header: v1, data_page_header_v2: v2, dictionary_page_header: dictionary } = header
  return [
    header.compressed_page_size,
    header.uncompressed_page_size,
    ...[v1, v2, dictionary].flatMap((part) => (part ? [part.num_values] : [])),
    ...(v2 ? [v2.num_nulls, v2.definition_levels_byte_length, v2.repetition_levels_byte_length] : []),
  ].every((number) => Number.isInteger(number) && number >= 0)
}

type Page = ReturnType<typeof readPage>

/** Hands out one leaf column of one row group a few rows at a time, and holds one page. */
export class ColumnCursor {
  readonly flat: boolean
  readonly isBinary: boolean
  private readonly decoder
  private finish
  private readonly defined: number
  private readonly bytes: ReadAhead
  private readonly end: number
  private offset: number
  private valuesLeft: number
  private dictionary: DecodedArray | undefined
  private page: Page | undefined
  /** What is borrowed: for the dictionary, for the page in hand, and for pages that the last batch may still show. */
  private readonly borrowed = { dictionary: [] as Buffer[], page: [] as Buffer[], passed: [] as Buffer[] }
  private levels = 0
  private level = 0
  private value = 0

  constructor(
    source: ByteSource,
    schema: SchemaElement[],
    readonly column: ColumnMetaData,
  ) {
    const schemaPath = getSchemaPath(schema, column.path_in_schema)
    const { element, parsers, finish } = readingOf(schemaPath.at(-1)?.element as SchemaElement)
    this.finish = finish
    const { type, codec, path_in_schema: pathInSchema } = column
    // Without `utf8: false`, binary would be decoded as text.
    this.decoder = { type, codec, pathInSchema, element, schemaPath, parsers, utf8: false, compressors: {} }
    this.flat = isFlatColumn(schemaPath)
    this.isBinary = type === "BYTE_ARRAY" && !element.converted_type && !element.logical_type
    this.defined = getMaxDefinitionLevel(schemaPath)
    this.offset = Number(column.dictionary_page_offset || column.data_page_offset)
    this.end = this.offset + Number(column.total_compressed_size)
    this.valuesLeft = Number(column.num_values)
    if (this.valuesLeft > 0 && !(this.offset > 0 && this.end <= source.size)) {
      throw new Error(`${this.name} lies outside the file`)
    }
    this.bytes = new ReadAhead(source, worthwhileRead(source, READ_AHEAD_BYTES), this.end)
  }

  /** The next rows, as hyparquet's assembler takes them. */
  async take(rows: number) {
    returnMemory(this.borrowed.passed.splice(0))
    const values: unknown[] = []
    const definitions: number[] = []
    const repetitions: number[] = []
    let started = 0
    let inRow = 0
    while (this.level < this.levels || (await this.turnPage())) {
      const { data, definitionLevels, repetitionLevels } = this.page as Page
      const repetition = repetitionLevels?.[this.level] ?? 0
      if (repetition === 0 && started === rows) break
      if (repetition === 0) started++
      inRow = repetition === 0 ? 1 : inRow + 1
      if (inRow > LIMITS.recordValues) {
        throw new Refusal(`has a row with more than ${LIMITS.recordValues} values in ${this.name}, which is the limit.`)
      }
      const definition = definitionLevels?.[this.level] ?? this.defined
      this.level++
      definitions.push(definition)
      repetitions.push(repetition)
      if (definition !== this.defined) continue
      const value = data?.[this.value++]
      if (value === undefined) throw new Error(`a value of ${this.name} is missing`)
      values.push(this.finish && value !== null ? this.finish(value) : value)
    }
    if (started < rows) throw new Error(`${this.name} has too few rows`)
    return {
      data: [values],
      skipped: 0,
      definitionLevels: Uint8Array.from(definitions),
      repetitionLevels: Uint8Array.from(repetitions),
    }
  }

  /** Passes over rows, and holds none of their values. */
  async skip(rows: number): Promise<void> {
    if (!this.finish && !this.page) this.deferText()
    let started = 0
    while (this.level < this.levels || (await this.turnPage())) {
      if (this.level === 0) returnMemory(this.borrowed.passed.splice(0))
      const { definitionLevels, repetitionLevels } = this.page as Page
      if (!repetitionLevels?.[this.level] && started++ === rows) return
      if ((definitionLevels?.[this.level] ?? this.defined) === this.defined) this.value++
      this.level++
    }
  }

  /** Decodes text only as it is taken. Decoding what is skipped would be most of the work. */
  private deferText() {
    const { parsers } = this.decoder
    const decode = (value: unknown) => parsers.stringFromBytes(value as Uint8Array)
    const stringFromBytes = (bytes: Uint8Array) => {
      this.finish = decode
      return bytes as never
    }
    this.decoder.parsers = { ...parsers, stringFromBytes }
  }

  /** The largest of the next few pages, by their headers. The cursor is of no further use. */
  async largestPage(pages: number): Promise<number> {
    let largest = 0
    for (let page = 0; page < pages && this.offset < this.end; page++) {
      const header = await this.readHeader()
      if (!isSound(header)) break
      largest = Math.max(largest, header.compressed_page_size, header.uncompressed_page_size)
      this.offset += header.compressed_page_size
    }
    return largest
  }

  get exhausted() {
    return this.level === this.levels && this.valuesLeft === 0
  }

  private get name() {
    return `column ${JSON.stringify(this.column.path_in_schema.join("."))}`
  }

  private async turnPage(): Promise<boolean> {
    this.page = undefined
    this.levels = this.level = this.value = 0
    this.borrowed.passed.push(...this.borrowed.page.splice(0))
    while (this.valuesLeft > 0 && this.offset < this.end) {
      const header = await this.readHeader()
      if (!isSound(header)) break
      const data = header.data_page_header ?? header.data_page_header_v2
      const count = (data ?? header.dictionary_page_header)?.num_values ?? 0
      const size = Math.max(header.compressed_page_size, header.uncompressed_page_size)
      if (this.offset + header.compressed_page_size > this.end) break
      // A value of a dictionary takes at least a bit.
      if (count > (data ? this.valuesLeft : size * 8)) break
      if (size > LIMITS.parquetPageBytes || count > LIMITS.parquetPageValues) {
        const limit = `the limit is ${LIMITS.parquetPageBytes} bytes and ${LIMITS.parquetPageValues} values`
        const page = `has a page of ${size} bytes and ${count} values in ${this.name}`
        throw new Refusal(`${page}; ${limit}. Write the file again with smaller row groups.`)
      }
      const page = await this.decodePage(header, data ? this.borrowed.page : this.borrowed.dictionary)
      if (!data) this.dictionary = convert(page.data ?? [], this.decoder)
      else if (count > 0) {
        this.page = page
        this.levels = count
        this.valuesLeft -= count
        return true
      }
    }
    if (this.valuesLeft !== 0) throw new Error(`the pages of ${this.name} do not hold what its footer says`)
    return false
  }

  private async decodePage(header: ReturnType<typeof parquetHeader>, borrowed: Buffer[]): Promise<Page> {
    const { compressed_page_size: stored, uncompressed_page_size: size } = header
    const { codec } = this.column
    const ofMedia =
      stored >= LARGE_PAGE_BYTES && stored > size * 0.75 && (codec === "SNAPPY" || codec === "UNCOMPRESSED")
    const into = ofMedia ? borrowMemory(stored) : undefined
    const body = await (into ? this.bytes.fill(this.offset, into) : this.bytes.read(this.offset, stored))
    this.offset += stored
    if (header.crc !== undefined && crc32(body) !== header.crc >>> 0) throw new Error(`${this.name} fails its CRC`)
    // The native decoder is faster on text, but cannot fill a buffer that it is given.
    const SNAPPY = (input: Uint8Array, length: number) => {
      const output = borrowMemory(length)
      snappyUncompress(input, output)
      borrowed.push(output)
      return output
    }
    this.decoder.compressors = into ? { SNAPPY } : await decompressorFor(codec)
    const outputs = borrowed.length
    const page = readPage(readerOf(body), header, this.decoder, this.dictionary, 0)
    if (into && borrowed.length > outputs) returnMemory([into])
    else if (into) borrowed.push(into)
    return page
  }

  /** Call it once no value that was taken is needed. */
  release(): void {
    returnMemory(Object.values(this.borrowed).flatMap((pages) => pages.splice(0)))
  }

  /** A header has no stated length, and its statistics can hold whole values. */
  private async readHeader() {
    for (let length = HEADER_BYTES; ; length *= 16) {
      const reader = readerOf(await this.bytes.read(this.offset, Math.min(length, this.end - this.offset)))
      try {
        const header = parquetHeader(reader)
        this.offset += reader.offset
        return header
      } catch (cause) {
        if (length >= Math.min(LARGEST_HEADER_BYTES, this.end - this.offset)) throw cause
      }
    }
  }
}
