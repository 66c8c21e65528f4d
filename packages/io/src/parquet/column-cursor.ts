import { isUtf8 } from "node:buffer"
import { crc32 } from "node:zlib"
import type { ColumnMetaData, DecodedArray, SchemaElement } from "hyparquet"
import { parquetHeader, readPage } from "hyparquet/src/column.js"
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js"
import { getMaxDefinitionLevel, getSchemaPath, isFlatColumn } from "hyparquet/src/schema.js"
import { fileError } from "../errors.ts"
import { asBuffer } from "../json/values.ts"
import { LIMITS } from "../limits.ts"
import { ReadAhead, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import { decompressorFor } from "./codecs.ts"

const HEADER_BYTES = 1 << 12
const LARGEST_HEADER_BYTES = 1 << 24
const READ_AHEAD_BYTES = 1 << 16

// Half a surrogate pair fails the check of its row, where U+FFFD would pass as text.
const textOf = (bytes: Uint8Array) => (isUtf8(bytes) ? asBuffer(bytes).toString() : "\ud800")
export const PARSERS = { ...DEFAULT_PARSERS, stringFromBytes: textOf, jsonFromBytes: textOf }

const readerOf = (bytes: Uint8Array) => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
})

type Page = ReturnType<typeof readPage>

/** Hands out one leaf column of one row group a few rows at a time, and holds one page. */
export class ColumnCursor {
  readonly flat: boolean
  private readonly decoder
  private readonly defined: number
  private readonly bytes: ReadAhead
  private readonly end: number
  private offset: number
  private valuesLeft: number
  private dictionary: DecodedArray | undefined
  private page: Page | undefined
  private levels = 0
  private level = 0
  private value = 0

  constructor(
    private readonly source: ByteSource,
    schema: SchemaElement[],
    readonly column: ColumnMetaData,
  ) {
    const schemaPath = getSchemaPath(schema, column.path_in_schema)
    const element = schemaPath.at(-1)?.element as SchemaElement
    const { type, codec, path_in_schema: pathInSchema } = column
    // Without `utf8: false`, binary would be decoded as text.
    this.decoder = { type, codec, pathInSchema, element, schemaPath, parsers: PARSERS, utf8: false, compressors: {} }
    this.flat = isFlatColumn(schemaPath)
    this.defined = getMaxDefinitionLevel(schemaPath)
    this.offset = Number(column.dictionary_page_offset || column.data_page_offset)
    this.end = this.offset + Number(column.total_compressed_size)
    this.valuesLeft = Number(column.num_values)
    this.bytes = new ReadAhead(source, worthwhileRead(source, READ_AHEAD_BYTES), this.end)
  }

  /** The next rows, as hyparquet's assembler takes them. */
  async take(rows: number) {
    const values: unknown[] = []
    const definitions: number[] = []
    const repetitions: number[] = []
    let started = 0
    while (this.level < this.levels || (await this.turnPage())) {
      const { data, definitionLevels, repetitionLevels } = this.page as Page
      const repetition = repetitionLevels?.[this.level] ?? 0
      if (repetition === 0 && started === rows) break
      if (repetition === 0) started++
      const definition = definitionLevels?.[this.level] ?? this.defined
      this.level++
      definitions.push(definition)
      repetitions.push(repetition)
      if (definition !== this.defined) continue
      const value = data?.[this.value++]
      if (value === undefined) throw new Error(`a value of ${this.name} is missing`)
      values.push(value)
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
    let started = 0
    while (this.level < this.levels || (await this.turnPage())) {
      const { definitionLevels, repetitionLevels } = this.page as Page
      if (!repetitionLevels?.[this.level] && started++ === rows) return
      if ((definitionLevels?.[this.level] ?? this.defined) === this.defined) this.value++
      this.level++
    }
  }

  get exhausted() {
    return this.level === this.levels && this.valuesLeft === 0
  }

  private get name() {
    return `column ${this.column.path_in_schema.join(".")}`
  }

  private async turnPage(): Promise<boolean> {
    this.page = undefined
    this.levels = this.level = this.value = 0
    this.decoder.compressors = await decompressorFor(this.column.codec)
    while (this.valuesLeft > 0 && this.offset < this.end) {
      const header = await this.readHeader()
      const data = header.data_page_header ?? header.data_page_header_v2
      const count = (data ?? header.dictionary_page_header)?.num_values ?? 0
      const size = Math.max(header.compressed_page_size, header.uncompressed_page_size)
      if (!(header.compressed_page_size >= 0 && this.offset + header.compressed_page_size <= this.end)) break
      if (data && count > this.valuesLeft) break
      if (size > LIMITS.parquetPageBytes || count > LIMITS.parquetPageValues) {
        const limit = `the limit is ${LIMITS.parquetPageBytes} bytes and ${LIMITS.parquetPageValues} values`
        const page = `${this.name} has a page of ${size} bytes and ${count} values`
        throw fileError(this.source.name, `${page}; ${limit}. Write the file again with smaller row groups.`)
      }
      const body = await this.bytes.read(this.offset, header.compressed_page_size)
      this.offset += body.length
      if (header.crc !== undefined && crc32(body) !== header.crc >>> 0) throw new Error(`${this.name} fails its CRC`)
      const page = readPage(readerOf(body), header, this.decoder, this.dictionary, 0)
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
