import type { SchemaElement } from "hyparquet"
import { type Columns, type ColumnType, IMAGE_COLUMNS } from "../tables/columns.ts"
import type { TableRecord } from "../tables/format.ts"
import { ColumnWriter } from "./column-writer.ts"

// One walk over a record feeds every leaf column. The library walks it once for each, which took most of a shard's time.

const LEAVES = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  json: { type: "BYTE_ARRAY", converted_type: "JSON", logical_type: { type: "JSON" } },
  binary: { type: "BYTE_ARRAY" },
  int64: { type: "INT64" },
  float64: { type: "DOUBLE" },
  bool: { type: "BOOLEAN" },
} as const

export interface Shredder {
  readonly schema: SchemaElement[]
  readonly leaves: ColumnWriter[]
  add(value: unknown, repetition: number): void
}

/** Where a field lies: the definition level of its parent, and the number of lists around it. */
interface Place {
  readonly path: string[]
  readonly defined: number
  readonly depth: number
}

function addNulls(leaves: ReadonlyArray<ColumnWriter>, repetition: number, definition: number) {
  for (const leaf of leaves) leaf.addNull(repetition, definition)
}

function fieldOf(name: string, type: ColumnType, { path: above, defined, depth }: Place): Shredder {
  if (type === "image") return fieldOf(name, { struct: IMAGE_COLUMNS }, { path: above, defined, depth })
  // `datasets` applies a declared feature only if the field is nullable all the way down.
  const field = { name, repetition_type: "OPTIONAL" } as const
  const path = [...above, name]

  if (typeof type === "string") {
    const leaf = new ColumnWriter({ path, type, physical: LEAVES[type].type, defined: defined + 1, depth })
    return {
      schema: [{ ...field, ...LEAVES[type] }],
      leaves: [leaf],
      add: (value, repetition) =>
        value === null || value === undefined ? leaf.addNull(repetition, defined) : leaf.add(repetition, value),
    }
  }
  if ("struct" in type) {
    const members = membersOf(field, type.struct, { path, defined: defined + 1, depth })
    return {
      ...members,
      add: (value, repetition) =>
        value === null || value === undefined
          ? addNulls(members.leaves, repetition, defined)
          : members.add(value, repetition),
    }
  }
  const item = fieldOf("element", type.list, { path: [...path, "list"], defined: defined + 2, depth: depth + 1 })
  return {
    schema: [
      { ...field, converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      ...item.schema,
    ],
    leaves: item.leaves,
    add(value, repetition) {
      if (value === null || value === undefined) return addNulls(item.leaves, repetition, defined)
      if (!Array.isArray(value)) throw new TypeError(`the list ${path.join(".")} was given a ${typeof value}`)
      if (value.length === 0) return addNulls(item.leaves, repetition, defined + 1)
      for (let at = 0; at < value.length; at++) item.add(value[at], at === 0 ? repetition : depth + 1)
    },
  }
}

function membersOf(group: SchemaElement, columns: Columns, place: Place): Shredder {
  const members = Object.entries(columns).map(([name, type]) => ({ name, field: fieldOf(name, type, place) }))
  return {
    schema: [{ ...group, num_children: members.length }, ...members.flatMap(({ field }) => field.schema)],
    leaves: members.flatMap(({ field }) => field.leaves),
    add(record, repetition) {
      for (const { name, field } of members) field.add((record as TableRecord)[name], repetition)
    },
  }
}

/** A record is added with repetition level 0. */
export const shredderOf = (columns: Columns): Shredder =>
  membersOf({ name: "schema" }, columns, { path: [], defined: 0, depth: 0 })
