import { crc32 } from "node:zlib"
import { describe, expect, it } from "vitest"
import { Scratch } from "../src/storage/reading.ts"
import { entriesOf } from "../src/zip/directory.ts"
import { EntryReader } from "../src/zip/entries.ts"
import { fixture, sourceOf, unzipped } from "./support.ts"

const GIB = 2 ** 30
const wrap = (number, bits) => number % 2 ** bits
const stick = (number, bits) => Math.min(number, 2 ** bits - 1)

/**
 * A stored archive without ZIP64, whose writer makes a number `fit` its field. An entry is a text, which is also its
 * name, or a count of zeros, which take no memory.
 */
function archiveOf(contents, { fit = wrap, order = (records) => records } = {}) {
  const [pieces, records] = [[], []]
  let size = 0
  for (const content of contents) {
    const name = Buffer.from(typeof content === "string" ? content : `zeros at ${size}`)
    const [data, length] = typeof content === "string" ? [name, name.length] : [Buffer.alloc(0), content]
    const local = Buffer.concat([Buffer.alloc(30), name, data])
    local.writeUInt32LE(0x04034b50)
    local.writeUInt32LE(crc32(data), 14)
    for (const at of [18, 22]) local.writeUInt32LE(fit(length, 32), at)
    local.writeUInt16LE(name.length, 26)
    const record = Buffer.concat([Buffer.alloc(46), name])
    record.writeUInt32LE(0x02014b50)
    local.copy(record, 6, 4, 30)
    record.writeUInt32LE(fit(size, 32), 42)
    records.push(record)
    pieces.push([size, local])
    size += 30 + name.length + length
  }
  const tail = Buffer.concat([...order(records), Buffer.alloc(22)])
  const end = tail.subarray(-22)
  end.writeUInt32LE(0x06054b50)
  for (const at of [8, 10]) end.writeUInt16LE(fit(records.length, 16), at)
  end.writeUInt32LE(tail.length - 22, 12)
  end.writeUInt32LE(fit(size, 32), 16)
  pieces.push([size, tail])
  async function read(start, length) {
    const bytes = Buffer.alloc(length)
    for (const [at, piece] of pieces) {
      if (at < start + length && at + piece.length > start)
        piece.copy(bytes, Math.max(0, at - start), Math.max(0, start - at))
    }
    return bytes
  }
  return { ...sourceOf(""), size: size + tail.length, read, tail }
}

async function listed(source) {
  const entries = []
  for await (const entry of entriesOf(source)) entries.push(entry)
  return entries
}

const textOf = async (source, entry) => String(await new EntryReader(source, new Scratch()).read(entry))
const numbered = (count) => Array.from({ length: count }, (_, index) => `${index}.txt`)

describe("a count past 16 bits", () => {
  it.each([
    [66_000, wrap],
    [65_536, wrap],
    [66_000, stick],
    [65_535, stick],
  ])("does not hide any of %i entries (%o)", async (count, fit) => {
    const source = archiveOf(numbered(count), { fit })
    const entries = await listed(source)
    expect(entries.length).toBe(count)
    expect(await textOf(source, entries.at(-1))).toBe(`${count - 1}.txt`)
  })

  it("does not hide damage after the entries that it counts", async () => {
    const source = archiveOf(numbered(66_000))
    const record = source.tail.indexOf("65900.txt") - 46
    // As a comment, the next entry vanishes and leaves the rest in line.
    source.tail.writeUInt16LE(46 + "65901.txt".length, record + 32)
    await expect(listed(source)).rejects.toThrow(/^the-file: .*has 65999 entries, and states 464.*download/)
    source.tail.fill(0, record, record + 4)
    await expect(listed(source)).rejects.toThrow(/^the-file: .*breaks off.*download/)
  })
})

describe("offsets past 32 bits", () => {
  it.each([
    ["once", ["a", 3 * GIB, "b", 2 * GIB, "c"]],
    ["many times", ["a", 3 * GIB, 3 * GIB, "b", 3 * GIB, 3 * GIB, "c"]],
    ["to just 0", ["a", 4 * GIB - 32 - 30 - "zeros at 32".length, "b", "c"]],
    ["to more than the offset before", ["a", 4 * GIB - 1, "b", "c"]],
    ["only for the directory", ["a", "b", 3 * GIB, "c", 2 * GIB]],
  ])("are restored when they wrap %s", async (_, contents) => {
    const source = archiveOf(contents)
    const texts = (await listed(source)).filter(({ size }) => size === 1).map((entry) => textOf(source, entry))
    expect(await Promise.all(texts)).toEqual(["a", "b", "c"])
  })

  it.each([
    ["stick at their highest value", ["a", 3 * GIB, 2 * GIB, "b"], { fit: stick }],
    ["are out of order", ["a", 3 * GIB, 2 * GIB, "b"], { order: (records) => records.toReversed() }],
    ["follow a size that wrapped too", ["a", 5 * GIB, "b"], {}],
  ])("are named, with a remedy, when they %s", async (_, contents, writer) => {
    await expect(listed(archiveOf(contents, writer))).rejects.toThrow(/^the-file: is over 4 GiB without ZIP64.*Extract/)
  })

  it("need no order below 4 GiB", async () => {
    const source = archiveOf(["a", 3 * GIB, "b"], { order: (records) => records.toReversed() })
    expect(await textOf(source, (await listed(source))[0])).toBe("b")
  })
})

describe.each([
  ["info-zip", "PK\x05\x06", 10, 12],
  ["info-zip-64", "PK\x06\x06", 32, 40],
])("the end record of %s", (name, signature, countAt, sizeAt) => {
  const whole = fixture(`archives/${name}.zip`)
  function stating(...fields) {
    const bytes = Buffer.from(whole)
    for (const [at, value] of fields) bytes.writeUInt16LE(value, bytes.lastIndexOf(signature) + at)
    return bytes
  }

  it("hides no entry when it states too little", async () => {
    expect(await unzipped(stating([countAt, 1]))).toEqual(await unzipped(whole))
    expect(await unzipped(stating([countAt, 0], [sizeAt, 0]))).toEqual(await unzipped(whole))
  })

  it("is refused when it states more entries than there are", async () => {
    await expect(unzipped(stating([countAt, 9]))).rejects.toThrow(/^the-file: .*states 9/)
  })
})

it("does not take the first of two joined archives for both", async () => {
  const parts = await Promise.all(["a", "b"].map((text) => archiveOf([text])).map((zip) => zip.read(0, zip.size)))
  await expect(unzipped(Buffer.concat(parts))).rejects.toThrow(/^the-file: is several ZIP archives/)
})

it("lists nothing in an archive of nothing", async () => {
  expect(await listed(archiveOf([]))).toEqual([])
})
