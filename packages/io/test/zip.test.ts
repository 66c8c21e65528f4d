import { describe, expect, it } from "vitest"
import { fixture, unzipped, withZerosFrom } from "./support.ts"

const ENTRIES = { "media/a.txt": "a".repeat(300), "media/图 é/b.txt": "b" }

describe.each(["info-zip", "info-zip-64", "info-zip-piped", "info-zip-comment", "7-zip", "bsdtar"])("%s", (name) => {
  const bytes = fixture(`archives/${name}.zip`)

  it("gives each file under its name, and no folders", async () => {
    expect(await unzipped(bytes)).toEqual(ENTRIES)
  })

  it("is refused by name when its download stops", async () => {
    for (const unfinished of [bytes.subarray(0, 0), bytes.subarray(0, 400), withZerosFrom(bytes, 400)]) {
      await expect(unzipped(unfinished)).rejects.toThrow(/^the-file: .*cut short/)
    }
  })
})

it.each([
  ["password", /is encrypted; extract/],
  ["deflate64", /is compressed with Deflate64; extract/],
])("says why an entry of %s.zip is not read", async (name, cause) => {
  expect((await unzipped(fixture(`archives/${name}.zip`)))["media/a.txt"]).toMatchObject({
    code: "media-unsupported",
    message: expect.stringMatching(cause),
  })
})

/** Sets a field of the directory's record for a.txt. */
function withField(offset, value) {
  const bytes = fixture("archives/info-zip.zip")
  bytes.writeUInt32LE(value, bytes.lastIndexOf("media/a.txt") - 46 + offset)
  return bytes
}

it.each([
  ["CRC", 16, 1, "media-crc"],
  ["size, too small", 24, 10, "media-crc"],
  ["size, too large", 24, 999_000_000, "media-crc"],
  ["size, past the limit", 24, 4_000_000_000, "limit-exceeded"],
  ["offset", 42, 5, "media-corrupt"],
  ["offset, past the end", 42, 1 << 30, "media-corrupt"],
])("loses only the entry with a false %s", async (_, offset, value, code) => {
  expect(await unzipped(withField(offset, value))).toMatchObject({ ...ENTRIES, "media/a.txt": { code } })
})

it("says what to do with part of a split archive, or with a pointer", async () => {
  const bytes = fixture("archives/info-zip.zip")
  bytes.writeUInt16LE(2, bytes.length - 18)
  await expect(unzipped(bytes)).rejects.toThrow(/split archive/)
  await expect(unzipped("version https://git-lfs.github.com/spec/v1\n")).rejects.toThrow(/git lfs pull/)
})
