import { gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { LIMITS } from "../src/limits.ts"
import { recordsIn, valuesIn, withZerosFrom } from "./support.ts"

// The first row is longer than the bytes from which a file's kind is told.
const ROWS = [{ text: "é".repeat(3000) }, { text: '}{ ]["\\ \u2028\u0085', list: [{}, []] }, { text: "📈" }]
const [A, B, C] = ROWS.map((row) => JSON.stringify(row))
const LINES = `${A}\n${B}\n${C}\n`
const BOM = "\ufeff"

describe("an ordinary variation gives the same rows", () => {
  const forms = {
    "no last line break": LINES.trimEnd(),
    Windows: BOM + LINES.replaceAll("\n", "\r\n"),
    "Windows line ends, converted twice": LINES.replaceAll("\n", "\r\r\n"),
    "classic Mac line ends": LINES.replaceAll("\n", "\r"),
    "blank lines and indents": `\n \n\t${A} \n\n  ${B}\n${C}\n\n`,
    "files joined with their byte order marks": `${BOM}${A}\n${BOM}${B}\n${C}`,
    "files joined that had no last line break": `${A}${BOM}${B}${C}`,
    "an array on one line": JSON.stringify(ROWS),
    "an indented array from Windows": BOM + JSON.stringify(ROWS, null, 4).replaceAll("\n", "\r\n"),
    "an array with a last comma": `[\n${A},\n${B},\n${C},\n]`,
    "arrays that were appended": `[${A}]\n[${B},${C}]`,
    "the output of jq": ROWS.map((row) => JSON.stringify(row, null, 2)).join("\n"),
    "escaped letters": LINES.replace(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  }
  it.each(Object.keys(forms))("%s", async (name) => {
    const bytes = Buffer.from(forms[name])
    expect(await valuesIn(bytes)).toEqual(ROWS)
    expect(await valuesIn(gzipSync(bytes))).toEqual(ROWS)
    expect(await valuesIn(Buffer.concat([gzipSync(bytes.subarray(0, 77)), gzipSync(bytes.subarray(77))]))).toEqual(ROWS)
  })
})

it.each([-1, 0, 1])("reads each line once when one ends %i bytes from the end of a slice", async (shift) => {
  const long = JSON.stringify({ text: "x".repeat((8 << 20) - '{"text":""}\n'.length + shift) })
  const records = await recordsIn(`${long}\n${B}\n\n${C}`)
  expect(records.map(({ line, text }) => [line, text.length])).toEqual([
    [1, long.length],
    [2, B.length],
    [4, C.length],
  ])
})

describe("a bad row costs only itself", () => {
  it.each([
    ['{"text": "a', "json-invalid", /Not valid JSON/],
    ['{"text": "a"}, "more": 1}', "json-invalid", /Not valid JSON/],
    ["{'text': None}", "json-invalid", /json\.dumps/],
    ['{"score": NaN}', "json-invalid", /no NaN/],
    ['{"text": "caf\xe9"}', "text-not-unicode", /UTF-8/],
    ['{"text": "\\ud83d"}', "text-not-unicode", /surrogate/],
    [`{"a":${"[".repeat(200_000)}${"]".repeat(200_000)}}`, "limit-exceeded", /nested more than 128/],
    [`{"a":${"[".repeat(128)}${"]".repeat(128)}}`, "limit-exceeded", /nested more than 128/],
    [`{"a":[${"{},".repeat(LIMITS.recordValues)}{}]}`, "limit-exceeded", /more than 2000000 values/],
  ])("case %#", async (bad, code, cause) => {
    for (const end of ["\n", "\r"]) {
      const records = await recordsIn(
        Buffer.concat([Buffer.from(A + end), Buffer.from(bad + end, "latin1"), Buffer.from(C)]),
      )
      expect(records.map(({ value, damage }) => value ?? damage.code)).toEqual([ROWS[0], code, ROWS[2]])
      expect(records[1].damage.message).toMatch(cause)
    }
  })

  it("in an array", async () => {
    expect(await valuesIn(`[\n ${A},\n {"text": oops},\n ${C}\n]`)).toEqual([ROWS[0], "json-invalid", ROWS[2]])
  })

  it("says that the file is cut short, even inside a letter", async () => {
    for (const lost of [2, 4, 9]) {
      const records = await recordsIn(Buffer.from(LINES).subarray(0, -lost))
      expect(records.map(({ value, damage }) => value ?? damage.code)).toEqual([ROWS[0], ROWS[1], "json-invalid"])
      expect(records[2].damage.message).toMatch(/cut short/)
    }
  })
})

describe("what would lose rows uncounted stops the read, and names the file", () => {
  const lines = Buffer.from(LINES)
  const utf16 = Buffer.from(LINES, "utf16le")
  const tar = Buffer.alloc(1024)
  tar.write("data/chart.jsonl")
  tar.write("ustar\u000000", 257)
  const forms = {
    "reserved space at the end": [withZerosFrom(lines, 5000), /zeros.*unfinished download/],
    "a hole in the middle": [withZerosFrom(lines, 100, 6030), /zeros.*unfinished download/],
    "more reserved space than a line may take": [Buffer.concat([lines], LIMITS.recordBytes + 9000), /zeros/],
    "nothing but reserved space": [Buffer.alloc(100), /zeros/],
    "an array that is cut short": [`[\n${A},\n${B}`, /record 2, which begins on line 3.*cut short/],
    "a bracket that is never closed": [`[\n${A},\n{"a": [1},\n${C}\n]`, /record 2, which begins on line 3/],
    "two lost quotes": [`[\n {"a": "x},\n {"a": "y"},\n {"a": "z},\n ${C}\n]`, /record 1, which begins on line 2/],
    "gzip that is cut short": [gzipSync(lines).subarray(0, -9), /gzipped JSONL.*cut short/],
    "gzip with a wrong checksum": [gzipSync(lines).fill(1, gzipSync(lines).length - 8), /damaged/],
    "gzip of gzip": [gzipSync(gzipSync(lines)), /Unpack it/],
    "UTF-16 from PowerShell": [Buffer.from(BOM + LINES, "utf16le"), /UTF-16.*Save it as UTF-8/],
    "UTF-16 with no mark": [utf16, /UTF-16/],
    "big-endian UTF-16": [Buffer.from(utf16).swap16(), /UTF-16/],
    "an array in UTF-16": [Buffer.from(`[${A}]`, "utf16le"), /UTF-16/],
    "a Git LFS pointer": ["version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", /git lfs pull/],
    "a link that became text": [`../../../blobs/${"a".repeat(64)}`, /link of the Hub's cache/],
    "a login page": ["\n  <!DOCTYPE html><html>", /web page/],
    "an error from S3": ['<?xml version="1.0"?>\n<Error><Code>AccessDenied', /error/],
    "a tarball": [gzipSync(tar), /tar archive/],
    zstd: [Buffer.from("28b52ffd2400", "hex"), /zstd/],
    "zstd from pzstd": [Buffer.from("502a4d18040000001200000028b52ffd", "hex"), /zstd/],
    xz: [Buffer.from("fd377a585a00", "hex"), /xz/],
    LZ4: [Buffer.from("04224d186440", "hex"), /LZ4/],
    ZIP: [Buffer.from("504b03040a00", "hex"), /ZIP/],
  }
  it.each(Object.keys(forms))("%s", async (name) => {
    const [content, cause] = forms[name]
    const error = await recordsIn(content).catch((error) => error)
    expect(error).toMatchObject({ _tag: "FileError", file: "the-file", message: expect.stringMatching(cause) })
  })
})
