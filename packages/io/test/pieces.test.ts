import { gzipSync } from "node:zlib"
import * as arrow from "apache-arrow"
import { FastCheck as fc } from "effect"
import { parquetWriteBuffer } from "hyparquet-writer"
import { describe, expect, it } from "vitest"
import { LIMITS } from "../src/limits.ts"
import { loadContainer, sniffContainer } from "../src/open/containers.ts"
import { recordsIn, sourceOf } from "./support.ts"

const told = ({ value, line, damage }) => ({ value, line, damage: damage?.message })

/** The records of a file whose pieces are cut every `step` bytes. */
async function readInPieces(bytes, step) {
  const source = sourceOf(bytes)
  const { pieces } = await loadContainer(await sniffContainer(source))
  const slices = step
    ? Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) => ({
        start: at * step,
        end: Math.min(bytes.length, (at + 1) * step),
      }))
    : await pieces.slices(source)
  const [records, sizes] = [[], []]
  for await (const piece of pieces.cut(source, slices)) {
    sizes.push(piece.length)
    for await (const batch of pieces.read("the-file", piece)) records.push(...batch.records.map(told))
  }
  expect(sizes.length).toBe(slices.length)
  return { records, sizes }
}

describe("a file that is cut into pieces", () => {
  const text = fc.array(fc.constantFrom(...'"\\{}[],\n é📈x'), { maxLength: 12 }).map((signs) => signs.join(""))
  const rows = fc.array(fc.record({ text, list: fc.array(text, { maxLength: 2 }) }), { minLength: 1, maxLength: 8 })
  const lines = (some) => some.map((row) => JSON.stringify(row)).join("\n\n")
  const forms = {
    "an array": (some) => Buffer.from(JSON.stringify(some)),
    "an indented array": (some) => Buffer.from(JSON.stringify(some, null, 2)),
    "a gzipped array": (some) => gzipSync(JSON.stringify(some)),
    "gzipped lines": (some) => gzipSync(lines(some)),
    "gzipped lines with padding": (some) => Buffer.concat([gzipSync(lines(some)), Buffer.alloc(40)]),
    "gzipped lines in two members": (some) => Buffer.concat([gzipSync("\n"), gzipSync(lines(some))]),
  }
  it.each(Object.keys(forms))("gives each row of %s once, wherever the cuts fall", async (form) => {
    const holds = async (some, step) => {
      const { records } = await readInPieces(forms[form](some), step)
      expect(records.map(({ value }) => value)).toEqual(some)
      expect(records).toEqual((await recordsIn(forms[form](some))).map(told))
    }
    await fc.assert(fc.asyncProperty(rows, fc.integer({ min: 1, max: 40 }), holds), { seed: 1, numRuns: 40 })
  })

  it("numbers lines from the start of the file, and says that a last row is cut short", async () => {
    const { records } = await readInPieces(gzipSync('{"a":1}\n\n{oops}\n{"a":2}\n{"a":'), 3)
    expect(records.map(({ line }) => line)).toEqual([1, 3, 4, 5])
    expect(records.map(({ damage }) => /cut short/.test(damage ?? ""))).toEqual([false, false, false, true])
  })

  it.each([
    ["a gzipped file that is cut short", gzipSync('{"a":1}\n'.repeat(50)).subarray(0, -9), /gzipped JSONL/],
    [
      "a gzipped file with a wrong CRC",
      gzipSync(`{"a":"${Array.from({ length: 3000 }, (_, at) => at)}"}`),
      /gzipped JSONL/,
    ],
    ["an array that is never closed", Buffer.from('[{"a":1},\n{"a":2}'), /never closed.*record 2.*line 2/],
  ])("refuses %s", async (name, bytes, cause) => {
    if (name.includes("CRC")) bytes[bytes.length - 6] ^= 1
    await expect(readInPieces(bytes, 500)).rejects.toThrow(cause)
  })

  it("rejects only the element that is too long", async () => {
    const { records } = await readInPieces(Buffer.from(`[{"a":1},{"a":"${"x".repeat(LIMITS.recordBytes)}"},{"a":2}]`))
    expect(records.map(({ value, damage }) => value?.a ?? /limit/.test(damage))).toEqual([1, true, 2])
  })

  it("has pieces of a few megabytes, however well it packs", async () => {
    const { records, sizes } = await readInPieces(gzipSync(`{"a":"${"x".repeat(10_000)}"}\n`.repeat(3000)))
    expect(records.length).toBe(3000)
    expect(Math.max(...sizes)).toBeLessThan(6e6)
  })
})

/** Reads each slice alone, and the last first. */
async function readSlices(name, bytes) {
  const container = await loadContainer(name)
  const slices = await container.slices(sourceOf(bytes))
  const values = []
  let most = 0
  for (const slice of slices.toReversed()) {
    const [source, own] = [sourceOf(bytes), []]
    let read = 0
    const counting = {
      ...source,
      read(at, length) {
        read += length
        return source.read(at, length)
      },
    }
    for await (const { records } of container.read(counting, slice)) own.push(...records.map(({ value }) => value))
    values.unshift(own)
    most = Math.max(most, read)
  }
  return { values: values.flat(), slices: slices.length, most }
}

describe("an Arrow file", () => {
  const rows = Array.from({ length: 3001 }, (_, at) => ({
    text: at % 7 === 3 ? null : `${at} `.repeat(2000),
    flag: at % 3 === 0,
    label: `label ${at % 5}`,
    turns: Array.from({ length: at % 3 }, (_, turn) => ({ number: at + turn / 2 })),
  }))
  const turn = new arrow.Struct([new arrow.Field("number", new arrow.Float64(), true)])
  const types = {
    text: new arrow.Utf8(),
    flag: new arrow.Bool(),
    label: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()),
    turns: new arrow.List(new arrow.Field("item", turn, true)),
  }
  const columnOf = (name) =>
    arrow.vectorFromArray(
      rows.map((row) => row[name]),
      types[name],
    )
  const whole = new arrow.Table(Object.fromEntries(Object.keys(types).map((name) => [name, columnOf(name)])))
  const inBatches = new arrow.Table(
    Array.from({ length: 31 }, (_, at) => whole.slice(100 * at, 100 * at + 100).batches[0]),
  )

  it.each([
    ["one large batch", whole, "file"],
    ["many batches", inBatches, "file"],
    ["many batches, as a stream", inBatches, "stream"],
  ])("of %s is read in slices that each need little of it", async (_, table, form) => {
    const bytes = Buffer.from(arrow.tableToIPC(table, form))
    const { values, slices, most } = await readSlices("arrow", bytes)
    expect(JSON.stringify(values) === JSON.stringify(rows)).toBe(true)
    expect(slices).toBeGreaterThan(1)
    expect(most).toBeLessThan(0.6 * bytes.length)
  })
})

it("reads a Parquet row group of very many rows in shares", async () => {
  const rows = Array.from({ length: 270_001 }, (_, at) => ({ list: at % 2 ? [BigInt(at)] : [] }))
  const schema = [
    { name: "root", num_children: 1 },
    { name: "list", repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "OPTIONAL", type: "INT64" },
  ]
  const columnData = [{ name: "list", data: rows.map(({ list }) => list) }]
  const file = parquetWriteBuffer({ columnData, schema, rowGroupSize: rows.length })
  const { values, slices } = await readSlices("parquet", Buffer.from(file))
  expect(slices).toBe(2)
  expect(values.map(({ list }) => list.join()).join(";") === rows.map(({ list }) => list.join()).join(";")).toBe(true)
})

it("gives rows that repeat a long text just what parsing each alone would", async () => {
  const long = 'a "long" tëxt\n'.repeat(300)
  const same = JSON.stringify({ id: 1, tools: long })
  const lines = [
    ...[same, same, same, `\ufeff ${same} `],
    JSON.stringify({ inner: { tools: long }, tools: "short" }),
    JSON.stringify({ other: long, tools: long }),
    JSON.stringify({ [long]: 1 }),
    JSON.stringify({ tools: `${long}!` }),
    `{"tools":${JSON.stringify(long)},"tools":"last"}`,
    `{"tools":"first","tools":${JSON.stringify(long)}}`,
  ]
  const records = await recordsIn(`${lines.join("\n")}\n${same.slice(0, -1)},}\n${same}`)
  expect(records.slice(0, -2).map(({ value, text }) => [value, text])).toEqual(
    lines.map((line) => [JSON.parse(line.trim()), line.trim()]),
  )
  expect(records.at(-2).damage.message).toContain(`position ${same.length}`)
})
