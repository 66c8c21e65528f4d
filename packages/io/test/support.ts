import { readdirSync, readFileSync } from "node:fs"
import { fileError } from "../src/errors.ts"
import { recordsOf } from "../src/open/containers.ts"
import { Scratch } from "../src/storage/reading.ts"
import { entriesOf } from "../src/zip/directory.ts"
import { EntryReader } from "../src/zip/entries.ts"

// fixtures/make.py wrote these files with other people's tools.
const FIXTURES = new URL("./fixtures/", import.meta.url)

export const fixture = (path) => readFileSync(new URL(path, FIXTURES))

export const fixturesIn = (folder) => readdirSync(new URL(folder, FIXTURES)).map((name) => `${folder}/${name}`)

export function sourceOf(content) {
  const bytes = typeof content === "string" ? Buffer.from(content) : content
  return {
    name: "the-file",
    size: bytes.length,
    requestCost: 4096,
    async read(start, length) {
      if (!(start >= 0 && length >= 0 && start + length <= bytes.length)) throw fileError("the-file", "ends too early.")
      return bytes.subarray(start, start + length)
    },
    close: async () => {},
  }
}

export async function recordsIn(content) {
  const records = []
  for await (const record of recordsOf(sourceOf(content))) records.push(record)
  return records
}

/** Each record's value, or the code of its damage. */
export const valuesIn = async (content) => (await recordsIn(content)).map(({ value, damage }) => damage?.code ?? value)

/** Each entry's text, or what was thrown in its place. */
export async function unzipped(bytes) {
  const source = sourceOf(bytes)
  const reader = new EntryReader(source, new Scratch())
  const entries = {}
  for await (const entry of entriesOf(source)) entries[entry.name] = await reader.read(entry).then(String, (bad) => bad)
  return entries
}

export const withZerosFrom = (bytes, start, end = bytes.length) => Buffer.from(bytes).fill(0, start, end)
