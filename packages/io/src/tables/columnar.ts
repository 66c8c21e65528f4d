import { rememberingLast } from "../remembering.ts"
import { type Columns, type ColumnType, IMAGE_COLUMNS } from "./columns.ts"
import { featuresJson } from "./features.ts"
import type { TableFormat, TableRecord, TableWriter } from "./format.ts"

// What Parquet and Arrow share: records are gathered, and written a group at a time.

const GROUP_BYTES = 8_000_000
// A value's length or number, and its levels or validity.
const VALUE_BYTES = 9
const FOOTER_BYTES_PER_LEAF = 400
// Each further group and page has a header, which its records pay for.
const WITH_HEADERS = 1.002

export const membersOf = (type: ColumnType): Columns | undefined =>
  type === "image" ? IMAGE_COLUMNS : typeof type === "object" && "struct" in type ? type.struct : undefined

const LONG_CHARACTERS = 8192
const bytesOfLong = rememberingLast((text) => Buffer.byteLength(text))
const bytesOf = (text: string) => (text.length < LONG_CHARACTERS ? Buffer.byteLength(text) : bytesOfLong(text))

function weigh(value: unknown, type: ColumnType): number {
  if (typeof value === "string") return VALUE_BYTES + bytesOf(value)
  if (value instanceof Uint8Array) return VALUE_BYTES + value.length
  let bytes = VALUE_BYTES
  if (typeof value !== "object" || value === null) return bytes
  if (typeof type === "object" && "list" in type) {
    for (const item of value as unknown[]) bytes += weigh(item, type.list)
    return bytes
  }
  const members = membersOf(type)
  for (const name in members) bytes += weigh((value as TableRecord)[name], members[name] as ColumnType)
  return bytes
}

export function leavesOf(type: ColumnType): ColumnType[] {
  if (typeof type === "object" && "list" in type) return leavesOf(type.list)
  const members = membersOf(type)
  return members ? Object.values(members).flatMap(leavesOf) : [type]
}

export const columnarSizes: Pick<TableFormat, "weigh" | "overhead"> = {
  weigh: (record, columns) => Math.ceil(weigh(record, { struct: columns }) * WITH_HEADERS),
  overhead: (columns) =>
    featuresJson(columns).length * 2 + leavesOf({ struct: columns }).length * FOOTER_BYTES_PER_LEAF,
}

interface Groups {
  readonly mostRecords?: number
  add(record: TableRecord): void
  /** Writes the records that were added since the last call. */
  endGroup(records: number): Promise<void>
  end(): Promise<void>
}

export function groupedWriter(groups: Groups): TableWriter {
  let records = 0
  let bytes = 0
  const drain = async () => {
    if (records > 0) await groups.endGroup(records)
    records = bytes = 0
  }
  return {
    async add(record, weight) {
      if (bytes + weight > GROUP_BYTES) await drain()
      groups.add(record)
      records++
      bytes += weight
      // A record that fills a group is not held while the next one is made.
      if (bytes >= GROUP_BYTES || records === groups.mostRecords) await drain()
    },
    async end() {
      await drain()
      await groups.end()
      return {}
    },
  }
}
