import { type FileMetaData, parquetMetadata, parquetSchema, type RowGroup, type SchemaTree } from "hyparquet"
import { assembleColumn } from "hyparquet/src/assemble.js"
import { getPhysicalColumns, isListLike, isMapLike } from "hyparquet/src/schema.js"
import { Refusal, unreadable } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import type { Container, RecordBatch, Slice } from "../records/container.ts"
import { inShares, SLICES_WANTED } from "../records/container.ts"
import { joinRanges, worthwhileRead } from "../storage/reading.ts"
import type { ByteSource } from "../storage/storage.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"
import { requireDistinct, typedRecord } from "../typed/values.ts"
import { ColumnCursor } from "./column-cursor.ts"
import { parsersFor } from "./values.ts"

const SLICE_BYTES = 16 << 20
const SLICE_ROWS = 1 << 17
const LEAST_SLICE_ROWS = 4096
// Each share has to read and decompress the pages before its own. On a network that costs more than a second core gains.
const MOST_SHARES = 16
const DISTANT_SHARE_ROWS = 1 << 20
const DISTANT_REQUEST_COST = 1 << 20
const BATCH_BYTES = 1 << 20
// Binary values are views of their page and not on the heap. Rows that are decoded in a run find their code in the
// processor's caches, which each image empties.
const BATCH_BINARY_BYTES = 16 << 20
const BATCH_ROWS = 64
const BATCH_VALUES = 1 << 18
const OVERSIZED_PAGE_BYTES = 128 << 20
// A writer cuts all of a column's pages by one rule, so the first few speak for the rest.
const SAMPLED_PAGES = 3
const PARSERS = parsersFor(true)

/** A map without values is the list of its keys. */
function markSetsAsLists({ element, children }: SchemaTree) {
  if (element.converted_type === "MAP" && children[0]?.children.length === 1) element.converted_type = "LIST"
  for (const child of children) markSetsAsLists(child)
}

async function readFooter(source: ByteSource): Promise<FileMetaData> {
  try {
    const guess = Math.min(source.size, worthwhileRead(source, 0), 1 << 19)
    let tail = await source.read(source.size - guess, guess)
    if (tail.toString("latin1", guess - 4) !== "PAR1" || source.size < 12) throw new Error("it has no footer")
    const length = tail.readUInt32LE(guess - 8) + 8
    if (length > source.size) throw new Error("its footer is longer than the file")
    if (length > LIMITS.footerBytes) {
      const limit = `the limit is ${LIMITS.footerBytes}`
      throw new Refusal(`has a footer of ${length} bytes; ${limit}. Write it again as several files.`)
    }
    if (length > guess) tail = await source.read(source.size - length, length)
    const footer = parquetMetadata(new Uint8Array(tail.subarray(tail.length - length)).buffer, { geoparquet: false })
    const rows = footer.row_groups.reduce((sum, group) => sum + group.num_rows, 0n)
    // An early Rust writer left the file's own count at 0.
    if (rows !== footer.num_rows && footer.num_rows !== 0n) throw new Error("its row counts disagree")
    markSetsAsLists(parquetSchema(footer))
    const leaves = getPhysicalColumns(parquetSchema(footer))
    requireDistinct(leaves)
    const whole = (group: RowGroup) => group.num_rows >= 0n && group.columns.length === leaves.length
    if (!footer.row_groups.every(whole)) throw new Error("a row group does not fit its schema")
    return footer
  } catch (cause) {
    throw unreadable(source.name, "Parquet", cause)
  }
}

const storedBytes = (group: RowGroup) =>
  group.columns.reduce((sum, column) => sum + Number(column.meta_data?.total_compressed_size ?? 0), 0)

const rangesOf = (group: RowGroup) =>
  group.columns.map(({ meta_data: column }) => {
    const start = Number(column?.dictionary_page_offset || column?.data_page_offset)
    return { start, end: start + Number(column?.total_compressed_size) }
  })

async function hasOversizedPage(source: ByteSource, { schema }: FileMetaData, group: RowGroup) {
  for (const { meta_data: column } of group.columns) {
    if (!column || column.total_uncompressed_size <= OVERSIZED_PAGE_BYTES) continue
    try {
      if ((await new ColumnCursor(source, schema, column).largestPage(SAMPLED_PAGES)) > OVERSIZED_PAGE_BYTES)
        return true
    } catch (cause) {
      throw unreadable(source.name, "Parquet", cause)
    }
  }
  return false
}

/** The node with only some of its leaves, or nothing if it has none of them. */
function withLeaves(node: SchemaTree, isWanted: (path: ReadonlyArray<string>) => boolean): SchemaTree[] {
  const children = node.children.flatMap((child) => withLeaves(child, isWanted))
  return children.length > 0 || (node.children.length === 0 && isWanted(node.path)) ? [{ ...node, children }] : []
}

function rowsPerBatch(cursors: ReadonlyArray<ColumnCursor>, rows: number) {
  let byBytes = 0
  let byValues = 0
  for (const { column, isBinary } of cursors) {
    byBytes += Number(column.total_uncompressed_size) / (isBinary ? BATCH_BINARY_BYTES : BATCH_BYTES)
    byValues += Number(column.num_values) / BATCH_VALUES
  }
  return Math.max(1, Math.min(BATCH_ROWS, Math.floor(rows / Math.max(byBytes, byValues)) || 1))
}

async function* readGroup(
  source: ByteSource,
  footer: FileMetaData,
  group: RowGroup,
  [skipped, end = Number(group.num_rows)]: readonly [first: number, end?: number],
  lookUp?: { readonly only?: ReadonlyArray<string> },
): AsyncGenerator<RecordBatch> {
  const only = lookUp?.only
  const isWanted = (path: ReadonlyArray<string>) =>
    only?.some((name) => name === path[0] || name === `${path[0]}.${path.at(-1)}`) ?? true
  const fields = parquetSchema(footer).children.flatMap((field) => (only ? withLeaves(field, isWanted) : field))
  const cursors = group.columns.flatMap(({ meta_data: column }) => {
    if (!column) throw new Error("a column has no metadata")
    return isWanted(column.path_in_schema) ? [new ColumnCursor(source, footer.schema, column)] : []
  })
  const flat = new Set(cursors.filter((cursor) => cursor.flat).map((cursor) => cursor.column.path_in_schema.join(".")))
  const total = Number(group.num_rows)
  const step = rowsPerBatch(cursors, total)
  for (const cursor of skipped > 0 ? cursors : []) await cursor.skip(skipped)
  for (let done = skipped, count = 0; done < end; done += count) {
    // One row may be all that a look-up wants.
    count = Math.min(step, end - done, lookUp ? done - skipped + 1 : step)
    const leaves = new Map<string, Awaited<ReturnType<ColumnCursor["take"]>>>()
    for (const cursor of cursors) leaves.set(cursor.column.path_in_schema.join("."), await cursor.take(count))
    const columns = fields.map((field) => {
      const { name } = field.element
      return [
        name,
        (flat.has(name) && leaves.get(name)?.data[0]) || assembleColumn(field, leaves, PARSERS, 0, count),
      ] as const
    })
    const rows = Array.from({ length: count }, (_, row) => columns.map(([name, values]) => [name, values[row]]))
    yield { records: rows.map((row) => typedRecord(() => Object.fromEntries(row))), lines: 0 }
  }
  if (total > 0 && end === total && !cursors.every((cursor) => cursor.exhausted))
    throw new Error("a column has too many rows")
  // Not for a reader that leaves early, which may keep its last record.
  for (const cursor of cursors) cursor.release()
}

const NUMBERS: Readonly<Record<string, ColumnType>> = {
  BOOLEAN: "bool",
  INT32: "int64",
  INT64: "int64",
  FLOAT: "float64",
  DOUBLE: "float64",
}

const TEXTS = ["STRING", "UTF8", "ENUM", "JSON", "NULL"]

/** What has no column type of its own, such as a map or a time, is `json`. */
function typeOf(node: SchemaTree): ColumnType {
  const { type, converted_type: converted, logical_type: logical } = node.element
  const repeated = node.children[0]
  if (isListLike(node) && repeated) {
    return { list: repeated.children.length === 1 ? typeOfField(repeated.children[0] as SchemaTree) : typeOf(repeated) }
  }
  if (isMapLike(node)) return "json"
  if (node.children.length > 0) return { struct: columnsOf(node) }
  const meaning = logical?.type ?? converted
  if (TEXTS.includes(meaning ?? "")) return "string"
  if (converted === "UINT_64" || (meaning !== undefined && !meaning.includes("INT"))) return "json"
  return type === "BYTE_ARRAY" ? "binary" : (NUMBERS[type ?? ""] ?? "json")
}

/** A repeated field that no list encloses is a list itself. */
const typeOfField = (node: SchemaTree): ColumnType =>
  node.element.repetition_type === "REPEATED" ? { list: typeOf(node) } : typeOf(node)

const columnsOf = (node: SchemaTree): Columns =>
  Object.fromEntries(node.children.map((child) => [child.element.name, typeOfField(child)]))

// Without this cache, each jump to another row would parse the footer again.
const footers = new WeakMap<ByteSource, FileMetaData>()

/** A slice is a run of row groups, or a share of the rows of one that has very many. */
export const parquet: Container = {
  async slices(source) {
    const slices: Slice[] = []
    const footer = await readFooter(source)
    const shareRows = source.requestCost < DISTANT_REQUEST_COST ? SLICE_ROWS : DISTANT_SHARE_ROWS
    const sliceRows = Math.min(SLICE_ROWS, Math.max(LEAST_SLICE_ROWS, Number(footer.num_rows) / SLICES_WANTED))
    for (const [index, group] of footer.row_groups.entries()) {
      const bytes = storedBytes(group)
      const records = Number(group.num_rows)
      const whole = {
        start: index,
        end: index + 1,
        bytes,
        records,
        oversized: await hasOversizedPage(source, footer, group),
      }
      const shares = Math.min(MOST_SHARES, Math.round(records / shareRows))
      const last = slices.at(-1)
      if (shares > 1) slices.push(...inShares(whole, records, shares))
      else if (!last || last.share || last.bytes >= SLICE_BYTES || (last.records ?? 0) >= sliceRows) slices.push(whole)
      else {
        const start = last.start
        const oversized = last.oversized || whole.oversized
        slices.splice(-1, 1, {
          ...whole,
          start,
          bytes: last.bytes + bytes,
          records: (last.records ?? 0) + records,
          oversized,
        })
      }
    }
    return slices
  },
  async *read(source, { start, end, share = [0] }) {
    const footer = await readFooter(source)
    try {
      const groups = footer.row_groups.slice(start, end)
      // Without this, each column of each row group would be a request.
      const joined = joinRanges(source, groups.flatMap(rangesOf))
      for (const group of groups) {
        joined.passed(rangesOf(group)[0]?.start ?? 0)
        yield* readGroup(joined, footer, group, share)
      }
    } catch (cause) {
      throw unreadable(source.name, "Parquet", cause)
    }
  },
  async *readFrom(source, skipped, only) {
    const footer = footers.get(source) ?? (await readFooter(source))
    footers.set(source, footer)
    try {
      let ahead = skipped
      for (const group of footer.row_groups) {
        const rows = Number(group.num_rows)
        if (ahead < rows) yield* readGroup(joinRanges(source, rangesOf(group)), footer, group, [ahead], { only })
        ahead = Math.max(0, ahead - rows)
      }
    } catch (cause) {
      throw unreadable(source.name, "Parquet", cause)
    }
  },
  async columns(source) {
    const footer = await readFooter(source)
    try {
      return columnsOf(parquetSchema(footer))
    } catch (cause) {
      throw unreadable(source.name, "Parquet", cause)
    }
  },
}
