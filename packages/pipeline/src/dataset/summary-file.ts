import { createHash } from "node:crypto"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import type { Row } from "../ingest/catalog.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { damaged } from "./indexes.ts"
import type { StoredFile } from "./manifest.ts"
import { type RowSummary, Summariser, type Summary } from "./summary.ts"

// Each line is a block of rows, a list for each field: that parses several times as fast as an object for each row.

const BLOCK_ROWS = 2048

const isText = (value: unknown) => typeof value === "string"
const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0
const orNull = (test: (value: unknown) => boolean) => (value: unknown) => value === null || test(value)
const listOf = (test: (value: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(test)

const FIELDS: Readonly<Record<keyof RowSummary, (value: unknown) => boolean>> = {
  id: isText,
  source: isText,
  domain: isText,
  modality: isText,
  kind: isText,
  split: orNull(isText),
  turns: isCount,
  calls: listOf(isText),
  images: isCount,
  tokens: isCount,
  preview: isText,
  cover: orNull(isCount),
  items: listOf(isCount),
}
const NAMES = Object.keys(FIELDS) as Array<keyof RowSummary>

interface Block extends Omit<Summary, "rows"> {
  readonly rows: { readonly [Name in keyof RowSummary]: ReadonlyArray<RowSummary[Name]> }
}

/** `rows` are in the order of the shards. */
export function* summaryBlocks(media: MediaTable, rows: ReadonlyArray<Row>) {
  const summariser = new Summariser(media)
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const block = summariser.add(rows.slice(start, start + BLOCK_ROWS))
    yield { ...block, rows: Object.fromEntries(NAMES.map((name) => [name, block.rows.map((row) => row[name])])) }
  }
}

function blockOf(line: string): Block | undefined {
  try {
    const { rows, items }: Block = JSON.parse(line)
    const sound =
      NAMES.every((name) => rows[name].length === rows.id.length && listOf(FIELDS[name])(rows[name])) &&
      [items.bytes, items.sides].every(listOf(isCount))
    return sound ? { rows, items } : undefined
  } catch {
    return undefined
  }
}

export async function readSummary(storage: Storage, file: StoredFile): Promise<Summary> {
  if (!(await storage.stat(file.path))) throw damaged(storage, file.path, "is missing")
  const content = await readAll(storage, file.path)
  if (createHash("sha256").update(content).digest("hex") !== file.sha256) {
    throw damaged(storage, file.path, "does not match its checksum in the manifest")
  }
  const blocks: Block[] = []
  for (let start = 0, end = content.indexOf("\n"); end !== -1; start = end + 1, end = content.indexOf("\n", start)) {
    const block = blockOf(content.toString("utf8", start, end))
    if (!block) throw damaged(storage, file.path, "is not a summary")
    blocks.push(block)
  }
  const rowsOf = ({ rows }: Block) =>
    rows.id.map((_, place) => {
      const row: Record<string, unknown> = {}
      for (const name of NAMES) row[name] = rows[name][place]
      return row as unknown as RowSummary
    })
  const joined = <A>(listOf: (block: Block) => ReadonlyArray<A>) => ([] as A[]).concat(...blocks.map(listOf))
  return {
    rows: joined(rowsOf),
    items: {
      bytes: joined(({ items }) => items.bytes),
      sides: joined(({ items }) => items.sides),
      digests: blocks.map(({ items }) => items.digests).join(""),
    },
  }
}
