// A pin is a compact record of an export's rows. It leaves out shard names and cuts, containers and absolute paths.

import { execFileSync } from "node:child_process"
import * as fs from "node:fs"
import { join } from "node:path"
import { readElsewhere } from "../../../packages/io/test/other-readers.ts"
import { hashesOf, manifestOf, readLines, scratch, sha256 } from "./helpers.ts"

function spelled(_, value) {
  if (typeof value === "bigint") return `${value}n`
  return value instanceof Uint8Array ? `bytes ${sha256(value)}` : value
}

const digestOf = (value, length) => sha256(JSON.stringify(value, spelled)).slice(0, length)
const rowDigest = (record) => digestOf(record, 4)

function readTar(file) {
  const folder = scratch()
  fs.mkdirSync(folder)
  execFileSync("tar", ["-xf", file, "-C", folder])
  const samples = new Map()
  for (const name of execFileSync("tar", ["-tf", file], { encoding: "utf8" }).trim().split("\n")) {
    const [, key, field] = /^([^.]+)\.(.+)$/.exec(name)
    samples.set(key, {
      __key__: key,
      ...samples.get(key),
      [field]: new Uint8Array(fs.readFileSync(join(folder, name))),
    })
  }
  return [...samples.values()]
}

const READERS = { parquet: readElsewhere, arrow: readElsewhere, jsonl: readLines, tar: readTar }

/** The records of each config in their order, with the loose media and the rejects as two more tables. */
export async function tablesOf(out) {
  const { format, shards } = manifestOf(out)
  const tables = {}
  for (const { partition, path } of shards)
    tables[partition] = [...(tables[partition] ?? []), ...(await READERS[format](join(out, path)))]
  const rejects = readLines(join(out, "rejects.jsonl")).map(({ id, code }) => ({ id, code }))
  const media = Object.entries(hashesOf(out)).filter(([path]) => /^(media|images)\//.test(path))
  if (rejects.length > 0) tables["(rejects)"] = rejects
  if (media.length > 0) tables["(media)"] = [{ id: "all files", paths: media.map(([path]) => path), contents: media }]
  return tables
}

function pinOfTable(records) {
  const names = [...new Set(records.flatMap(Object.keys))]
  const columnDigest = (name) =>
    digestOf(
      records.map((record) => record[name]),
      8,
    )
  return {
    columns: names.map((name) => `${name}=${columnDigest(name)}`).join(" "),
    rows: records.map(rowDigest).join(" "),
  }
}

export const pinOf = (tables) =>
  Object.fromEntries(Object.entries(tables).map(([name, records]) => [name, pinOfTable(records)]))

const outside = (some, others) => some.filter((one) => !others.includes(one))

function tableDifferences(records, pinned) {
  const found = pinOfTable(records)
  if (found.columns === pinned.columns && found.rows === pinned.rows) return []
  const [rows, pinnedRows] = [found, pinned].map((pin) => pin.rows.split(" "))
  const [columns, pinnedColumns] = [found, pinned].map((pin) => pin.columns.split(" "))
  if (String(rows.toSorted()) === String(pinnedRows.toSorted()) && found.rows !== pinned.rows)
    return ["the same rows are in another order"]
  const changed = [...outside(columns, pinnedColumns), ...outside(pinnedColumns, columns)]
  const unknown = records.flatMap((record, at) =>
    pinnedRows.includes(rows[at]) ? [] : [record.id ?? record.__key__ ?? `row ${at + 1}`],
  )
  return [
    rows.length !== pinnedRows.length && `${rows.length} rows, and ${pinnedRows.length} are pinned`,
    changed.length > 0
      ? `other values in ${[...new Set(changed.map((column) => column.split("=")[0]))].join(", ")}`
      : "the columns are in another order",
    unknown.length > 0 && `${unknown.length} new or changed, such as ${unknown.slice(0, 5).join(", ")}`,
  ].filter(Boolean)
}

/** A sentence for each way in which these tables are not the pinned ones. */
export const differences = (tables, pin = {}) => [
  ...outside(Object.keys(pin), Object.keys(tables)).map((name) => `${name}: missing`),
  ...Object.entries(tables).flatMap(([name, records]) =>
    (pin[name] ? tableDifferences(records, pin[name]) : ["not pinned"]).map((what) => `${name}: ${what}`),
  ),
]
