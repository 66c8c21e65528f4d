import { gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { printJson } from "../src/json/values.ts"
import { loadContainer, sniffContainer } from "../src/open/containers.ts"
import { fixture, fixturesIn, recordsIn, sourceOf, valuesIn, withZerosFrom } from "./support.ts"

const range = (count) => Array.from({ length: count }, (_, index) => index)

const ROWS = range(20).map((n) => ({
  id: 2n ** 62n + BigInt(n * n),
  text: n % 5 === 0 ? null : `图 ${n % 3} ${"long enough to repeat ".repeat(n % 4)}`,
  score: n / 4,
  good: n % 3 === 0,
  turns: n === 7 ? null : range(n % 3).map((k) => ({ role: "user", calls: range(k) })),
  image: { bytes: Buffer.from(range(n % 7).flatMap(() => [255, 0, n])), path: null },
}))

describe.each(fixturesIn("tables"))("%s", (name) => {
  const bytes = fixture(name)

  it("gives the rows that were written, and their columns", async () => {
    expect((await valuesIn(bytes)).map(printJson)).toEqual(ROWS.map(printJson))
    const container = await loadContainer(await sniffContainer(sourceOf(bytes)))
    expect(await container.columns(sourceOf(bytes))).toMatchObject({
      id: "int64",
      text: "string",
      turns: { list: { struct: { role: "string", calls: { list: "int64" } } } },
      image: { struct: { bytes: "binary" } },
    })
  })

  it("is refused by name wherever its download stops", async () => {
    for (let length = 8; length < bytes.length - 8; length += 8) {
      await expect(valuesIn(bytes.subarray(0, length))).rejects.toThrow(/^the-file: .*cut short/)
    }
    await expect(valuesIn(withZerosFrom(bytes, bytes.length >> 1))).rejects.toThrow(/^the-file: .*cut short/)
  })
})

describe.each(["parquet", "arrow"])("%s", (format) => {
  it("keeps every digit of times, decimals and integers, and keys such as __proto__", async () => {
    const [row] = await valuesIn(fixture(`types/odd.${format}`))
    expect(printJson(row)).toBe(
      '{"micros":"2024-02-29T12:30:01.123456","nanos":"1969-12-31T23:59:59.999999999Z","day":"2024-02-29",' +
        '"wide":123456789012345678901234567890,"exact":"-0.12345678901234567890","price":-1.25,' +
        '"unsigned":18446744073709551615,"small":-3,"half":1.5,"nothing":null,"box":[1,2],' +
        '"map":{"a":1,"__proto__":2},"struct":{"__proto__":{"polluted":true}},"__proto__":"top",' +
        '"dotted.name":"\ufeffkept"}',
    )
  })

  it("loses only the row whose text is not UTF-8", async () => {
    expect(await valuesIn(fixture(`types/latin-1.${format}`))).toEqual([
      { text: "good" },
      "text-not-unicode",
      { text: "fine" },
    ])
  })

  it("refuses two columns of one name, where one would be lost", async () => {
    await expect(valuesIn(fixture(`types/name-twice.${format}`))).rejects.toThrow('has two columns named "a"')
  })

  it("says that a gzipped file must be unpacked", async () => {
    await expect(valuesIn(gzipSync(fixture(`types/odd.${format}`)))).rejects.toThrow(/is gzipped.*Unpack it/)
  })
})

it("follows LZ4 blocks that refer to earlier ones", async () => {
  expect(await valuesIn(fixture("types/linked-blocks.arrow"))).toEqual([{ text: "0123456789abcdefg".repeat(12_000) }])
})

it("does not expand a row of millions of values", async () => {
  const records = await recordsIn(fixture("types/long-list.arrow"))
  expect(records.map(({ value, damage }) => value ?? damage.code)).toEqual([
    { list: [null] },
    "limit-exceeded",
    { list: [] },
  ])
  await expect(valuesIn(fixture("types/long-list.parquet"))).rejects.toThrow(/more than 2000000 values in column "list/)
})

it("notices a flipped bit in a Parquet page that has a checksum", async () => {
  const bytes = fixture("tables/pyarrow-checksums.parquet")
  bytes[bytes.indexOf(Buffer.from([255, 0, 3, 255, 0, 3]))] ^= 1
  await expect(valuesIn(bytes)).rejects.toThrow(/column "image.bytes" fails its CRC/)
})

describe("a stated size past its limit is refused before it is read", () => {
  it("a Parquet page", async () => {
    const bytes = fixture("tables/pyarrow-zstd-v1.parquet")
    // The Thrift header of a dictionary page that inflates to 2^30 bytes.
    bytes.write("1504" + "158080808008" + "1502" + "4c1502150000" + "00", 4, "hex")
    await expect(valuesIn(bytes)).rejects.toThrow(/page of 1073741824 bytes.*limit is 1000000000/)
  })

  it("a Parquet footer", async () => {
    const size = 300_000_000
    const tail = Buffer.from("0000001050415231", "hex")
    const read = async (_, length) => Buffer.concat([Buffer.alloc(length - tail.length), tail])
    const parquet = await loadContainer("parquet")
    await expect(parquet.slices({ ...sourceOf(""), size, read })).rejects.toThrow(/footer of.*limit is 200000000/)
  })

  it("an Arrow batch", async () => {
    const bytes = fixture("tables/feather-zstd.arrow")
    bytes.writeBigInt64LE(3_000_000_000n, bytes.indexOf("28b52ffd", 0, "hex") - 8)
    await expect(valuesIn(bytes)).rejects.toThrow(/record batch of 3000000\d+ bytes; the limit is 2000000000/)
  })
})
