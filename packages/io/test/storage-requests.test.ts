import { hash } from "node:crypto"
import { parquetWriteBuffer } from "hyparquet-writer"
import { expect, it } from "vitest"
import { recordsOf } from "../src/open/containers.ts"
import { parquet } from "../src/parquet/read.ts"
import { hashing } from "../src/storage/hashing-source.ts"
import { ReadAhead } from "../src/storage/reading.ts"
import { noise } from "./storage-suite.ts"

/** A file whose reads cost what they do on the Hub. */
function distant(content: Buffer) {
  const spent = { requests: 0, bytes: 0 }
  const read = async (offset: number, length: number) => {
    spent.requests++
    spent.bytes += length
    return Buffer.from(content.subarray(offset, offset + length))
  }
  return { spent, source: { name: "file", size: content.length, requestCost: 2 << 20, read, close: async () => {} } }
}

async function valuesOf(source) {
  const values = []
  for await (const { value } of recordsOf(source)) values.push(value)
  return values
}

it("reads JSONL with about one request for each slice, and few bytes twice", async () => {
  // One row is far longer than the margin after a slice, and lies across a slice's end.
  const rows = Array.from({ length: 2500 }, (_, id) => ({ id, text: "x".repeat(id === 830 ? 1_000_000 : 10_000) }))
  const { source, spent } = distant(Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")))
  expect(await valuesOf(source)).toEqual(rows)
  expect(spent.requests).toBeLessThanOrEqual(7)
  expect(spent.bytes).toBeLessThan(source.size * 1.1)
})

it("reads many small columns and row groups of Parquet with one request", async () => {
  const names = Array.from({ length: 30 }, (_, column) => `c${column}`)
  const rows = Array.from({ length: 400 }, (_, row) =>
    Object.fromEntries(names.map((name) => [name, `${name}/${row}`])),
  )
  const columnData = names.map((name) => ({ name, data: rows.map((row) => row[name]) }))
  const { source, spent } = distant(Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 20 })))
  expect(await valuesOf(source)).toEqual(rows)
  // The kind of file, the footer twice, and the data.
  expect(spent.requests).toBe(4)
})

it.each([
  ["pages of 1 MB", 1 << 20],
  ["pages larger than a request", 10 << 20],
])("fetches the media in %s of Parquet once", async (_, pageSize) => {
  const content = noise(24_000_000)
  const data = Array.from(
    { length: 80 },
    (_, row) => new Uint8Array(content.subarray(row * 300_000, (row + 1) * 300_000)),
  )
  const columnData = [{ name: "image", type: "BYTE_ARRAY", data, encoding: "PLAIN" }]
  const file = parquetWriteBuffer({ columnData, pageSize, codec: "UNCOMPRESSED", statistics: false })
  const { source, spent } = distant(Buffer.from(file))
  let row = 0
  for await (const { value } of recordsOf(source)) expect(Buffer.compare(value.image, data[row++])).toBe(0)
  expect(row).toBe(80)
  expect(spent.bytes).toBeLessThan(source.size * 1.1)
  expect(spent.requests).toBeLessThanOrEqual(9)
})

it("reads rows of images many at a time, but little more than one for a look-up", async () => {
  const content = noise(24_000_000)
  const data = Array.from(
    { length: 80 },
    (_, row) => new Uint8Array(content.subarray(row * 300_000, (row + 1) * 300_000)),
  )
  const columnData = [{ name: "image", type: "BYTE_ARRAY", data, encoding: "PLAIN" }]
  const file = parquetWriteBuffer({ columnData, pageSize: 1 << 20, codec: "SNAPPY", statistics: false })
  const { source, spent } = distant(Buffer.from(file))
  for await (const { records } of parquet.readFrom(source, 0)) {
    expect(Buffer.compare(records[0].value.image, data[0])).toBe(0)
    break
  }
  expect(spent.bytes).toBeLessThan(source.size / 2)

  let [row, batches] = [0, 0]
  for await (const { records } of parquet.read(source, (await parquet.slices(source))[0])) {
    // The memory of a page is used again, but not while a batch shows it.
    for (const { value } of records) expect(Buffer.compare(value.image, data[row++])).toBe(0)
    batches++
  }
  expect([row, batches]).toEqual([80, 2])
})

it("fetches a Parquet row group of very many rows once", async () => {
  const data = Array.from({ length: 270_001 }, (_, row) => hash("sha256", `${row}`))
  const columnData = [{ name: "text", type: "STRING", data }]
  const file = parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED", rowGroupSize: data.length })
  const { source, spent } = distant(Buffer.from(file))
  expect((await valuesOf(source)).every(({ text }, row) => text === data[row])).toBe(true)
  expect(spent.bytes).toBeGreaterThan(source.size * 0.9)
  expect(spent.bytes).toBeLessThan(source.size * 1.1)
})

it("hashes a file from the reads of it, in whatever order, and fetches little twice", async () => {
  const content = noise(60_000_000)
  const { source, spent } = distant(content)
  const hashed = hashing(source)
  // A footer, a gap, a step back, a long value, and what has been dropped. The end is never read in its turn.
  const reads = [
    [59_999_000, 1000],
    [0, 4],
    [9e6, 100],
    [5, 9e6],
    [10e6, 36e6],
    [46e6, 10],
    [3, 10],
    [45e6, 2e6],
  ]
  for (const [offset, length] of reads)
    expect((await hashed.read(offset, length)).equals(content.subarray(offset, offset + length))).toBe(true)
  expect(await hashed.digest()).toBe(hash("sha256", content))
  expect(spent.bytes).toBe(content.length + 1010)
})

it("reads ahead without fetching any byte twice", async () => {
  const content = noise(100_000)
  const { source, spent } = distant(content)
  const ahead = new ReadAhead(source, 1000)
  for (let at = 0, length = 1; at < content.length; at += length, length = (length * 37) % 2999) {
    length = Math.min(length, content.length - at)
    expect((await ahead.read(at, length)).equals(content.subarray(at, at + length))).toBe(true)
  }
  expect(spent.bytes).toBe(content.length)
})
