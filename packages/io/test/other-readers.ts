// Readers that share no code with the writers: DuckDB for Parquet, and Flechette for Arrow.

import { readFileSync } from "node:fs"
import { DuckDBInstance } from "@duckdb/node-api"
import { Type, tableFromIPC } from "@uwdata/flechette"

const database = await DuckDBInstance.create(":memory:", { threads: "1", autoinstall_known_extensions: "false" })

async function query(sql, file) {
  const connection = await database.connect()
  try {
    return (await connection.runAndReadAll(sql, [file])).getRowObjectsJS()
  } finally {
    connection.closeSync()
  }
}

/** Flechette gives typed arrays for lists of numbers, and DuckDB a Buffer for bytes. */
function plain(value) {
  if (value === null || typeof value !== "object") return value
  if (value instanceof Uint8Array) return new Uint8Array(value)
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, plain)
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, plain(member)]))
}

/** The records of a Parquet or Arrow file. An integer is a bigint, and JSON is its text. */
export const readElsewhere = async (file) =>
  plain(
    file.endsWith(".parquet")
      ? await query("from read_parquet(?, hive_partitioning = false)", file)
      : tableFromIPC(readFileSync(file), { useBigInt: true }).toArray(),
  )

export async function footerOf(file) {
  const pairs = await query("select decode(key) as key, decode(value) as value from parquet_kv_metadata(?)", file)
  return Object.fromEntries(pairs.map(({ key, value }) => [key, value]))
}

/** What the footer says about each column chunk of a Parquet file. */
export const chunksOf = (file) => query("from parquet_metadata(?)", file)

export const rowsWhere = async (file, condition) =>
  plain(await query(`from read_parquet(?, hive_partitioning = false) where ${condition}`, file))

/** The SQL type of each column of a Parquet file. */
export async function sqlTypesOf(file) {
  const columns = await query("describe from read_parquet(?, hive_partitioning = false)", file)
  return Object.fromEntries(columns.map((column) => [column.column_name, column.column_type]))
}

function typeOf({ type, nullable, metadata }) {
  if (!nullable) return "not nullable"
  if (type.typeId === Type.List) return { list: typeOf(type.children[0]) }
  if (type.typeId === Type.Struct) return { struct: typesOf(type.children) }
  if (type.typeId === Type.Utf8) return metadata?.get("ARROW:extension:name") === "arrow.json" ? "json" : "string"
  if (type.typeId === Type.Int) return `${type.signed ? "" : "u"}int${type.bitWidth}`
  if (type.typeId === Type.Float) return `float${16 << type.precision}`
  return { [Type.Bool]: "bool", [Type.Binary]: "binary" }[type.typeId]
}

const typesOf = (fields) => Object.fromEntries(fields.map((field) => [field.name, typeOf(field)]))

/** The Arrow types and the `datasets` features that a file gives pyarrow, which takes Parquet's from the footer. */
export async function arrowSchemaOf(file) {
  const bytes = file.endsWith(".parquet")
    ? Buffer.from((await footerOf(file))["ARROW:schema"], "base64")
    : readFileSync(file)
  const { fields, metadata } = tableFromIPC(new Uint8Array(bytes)).schema
  return { types: typesOf(fields), features: JSON.parse(metadata.get("huggingface")).info.features }
}
