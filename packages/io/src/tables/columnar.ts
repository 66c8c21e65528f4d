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

const membersOf = (type: ColumnType): Columns | undefined =>
  type === "image" ? IMAGE_COLUMNS : typeof type === "object" && "struct" in type ? type.struct : undefined

function weigh(value: unknown, type: ColumnType): number {
  if (typeof value === "string") return VALUE_BYTES + Buffer.byteLength(value)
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

/** A function that gives a value the form that the writers need: every member present, and each int64 a bigint. */
export function normaliser(type: ColumnType): (value: unknown) => unknown {
  if (type === "int64") return (value) => (value === null || value === undefined ? null : BigInt(value as number))
  if (typeof type === "object" && "list" in type) {
    const item = normaliser(type.list)
    return (value) => (value as unknown[] | null | undefined)?.map(item) ?? null
  }
  const members = Object.entries(membersOf(type) ?? {}).map(([name, member]) => [name, normaliser(member)] as const)
  if (members.length === 0) return (value) => value ?? null
  return (value) => {
    if (value === null || value === undefined) return null
    const record: Record<string, unknown> = {}
    for (const [name, normalise] of members) record[name] = normalise((value as TableRecord)[name])
    return record
  }
}

export function groupedWriter(write: (group: TableRecord[]) => Promise<void>, end: () => Promise<void>): TableWriter {
  let group: TableRecord[] = []
  let bytes = 0
  const drain = async () => {
    if (group.length > 0) await write(group)
    group = []
    bytes = 0
  }
  return {
    async add(record, weight) {
      if (bytes + weight > GROUP_BYTES) await drain()
      group.push(record)
      bytes += weight
    },
    async end() {
      await drain()
      await end()
      return {}
    },
  }
}
