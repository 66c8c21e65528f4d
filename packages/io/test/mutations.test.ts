import { setImmediate } from "node:timers/promises"
import { gzipSync } from "node:zlib"
import * as fc from "effect/FastCheck"
import { afterEach, expect, it } from "vitest"
import { Damage, FileError } from "../src/errors.ts"
import { elementTexts, memberTexts } from "../src/json/text.ts"
import { printJson } from "../src/json/values.ts"
import { probeMedia } from "../src/media/probe.ts"
import { fixture, fixturesIn, recordsIn, unzipped, valuesIn } from "./support.ts"

// For a longer search: MUTATIONS=5000 MUTATION_SEED=2 npx vitest run test/mutations.test.ts
const SETTINGS = {
  numRuns: Number(process.env.MUTATIONS ?? 100),
  seed: Number(process.env.MUTATION_SEED ?? 1),
  endOnFailure: true,
}

// These tests never wait for I/O, and the runner gives up on a worker that does not answer.
afterEach(() => setImmediate())

// Huge counts and lengths, as integers and as varints, are what make a parser spin or allocate.
const EXTREMES = ["ffffff7f", "ffffffff0f", "feffffff0f", "feffffff07", "7fffffff", "00000010", "0000000000000000"]

const patch = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 1 }),
  fc.uint8Array({ minLength: 2, maxLength: 24 }),
  fc.constantFrom(
    ...EXTREMES.map((hex) => Buffer.from(hex, "hex")),
    ...[...'{}[]",\\\n\r'].map((sign) => Buffer.from(sign)),
  ),
)

/** One to three changes, most of which leave every offset where it was. */
function mutantsOf(original) {
  const how = fc.constantFrom(...Array(12).fill("overwrite"), "insert", "delete", "cut")
  const change = fc.tuple(fc.noBias(how), fc.noBias(fc.nat(original.length - 1)), patch)
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) =>
    changes.reduce((bytes, [kind, at, added]) => {
      const rest = bytes.subarray(kind === "cut" ? bytes.length : kind === "insert" ? at : at + added.length)
      return Buffer.concat([bytes.subarray(0, at), kind === "delete" ? Buffer.alloc(0) : added, rest])
    }, original),
  )
}

const [WHOLE, BAD_PART, REFUSED] = ["read whole", "read but for a row or an entry", "refused"]

/**
 * `read` may give a verdict, or throw `Expected`. The original must not be refused, and each of `verdicts` must fall on
 * some mutant, so that neither a reader that notices nothing nor one that refuses everything passes.
 */
async function survives(original, Expected, read, verdicts = [REFUSED]) {
  await read(original)
  const seen = new Set()
  const property = fc.asyncProperty(mutantsOf(original), async (bytes) => {
    seen.add(await read(bytes).catch((error) => (error instanceof Expected ? REFUSED : Promise.reject(error))))
  })
  await fc.assert(property, SETTINGS)
  expect([...seen]).toEqual(expect.arrayContaining(verdicts))
}

function verdictOn(records) {
  for (const { value, damage } of records) {
    if (damage) expect(damage).toBeInstanceOf(Damage)
    else JSON.parse(printJson(value))
  }
  return records.some(({ damage }) => damage) ? BAD_PART : WHOLE
}

const TYPED = [
  "types/odd.parquet",
  "types/odd.arrow",
  "arrow/all-plain.arrow",
  "arrow/all-lz4.arrow",
  "arrow/deltas.arrow",
]

it.each([...fixturesIn("tables"), ...TYPED])("%s gives rows or a named error", (name) =>
  survives(fixture(name), FileError, async (bytes) => verdictOn(await recordsIn(bytes))),
)

const ROWS = [{ a: 'x"}\\', b: [1, { c: null }] }, { a: "图表" }, { a: [[]], b: 1e21 }]
const LINES = ROWS.map((row) => `${JSON.stringify(row)}\n`).join("")

it.each([
  // Each line stands alone, so damage costs rows and not the file.
  ["JSONL", Buffer.from(LINES), [BAD_PART]],
  ["an array", Buffer.from(JSON.stringify(ROWS, null, 1)), [BAD_PART, REFUSED]],
])("%s gives rows or a named error, and passes over no text", async (_, original, verdicts) => {
  async function read(bytes) {
    const records = await recordsIn(bytes)
    if (verdictOn(records) === BAD_PART) return BAD_PART
    expect(records.map(({ value }) => value)).toEqual(records.map(({ text }) => JSON.parse(text)))
    expect(records.reduce((rest, { text }) => rest.replace(text, ""), String(bytes))).toMatch(/^[\s[\],]*$/)
    return WHOLE
  }
  expect(await read(original)).toBe(WHOLE)
  await survives(original, FileError, read, verdicts)
})

it("gzipped JSONL gives its true rows or a named error", () =>
  survives(gzipSync(LINES), FileError, async (bytes) => {
    const records = await recordsIn(bytes)
    // Without its first two bytes, it is not taken for gzip.
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) expect(records.map(({ value }) => value)).toEqual(ROWS)
    return verdictOn(records)
  }))

it.each(fixturesIn("media"))("%s gives facts or a finding", (name) =>
  survives(fixture(name), Damage, async (bytes) => {
    const { width = 1, height = 1, frames = 0, fps = 0 } = await probeMedia(bytes, "structure")
    expect([width, height, frames].every(Number.isSafeInteger) && Number.isFinite(fps)).toBe(true)
    return WHOLE
  }),
)

it.each(fixturesIn("archives"))("%s gives true entries, findings or a named error", (name) =>
  survives(
    fixture(name),
    FileError,
    async (bytes) => {
      const entries = Object.values(await unzipped(bytes))
      for (const entry of entries) {
        if (typeof entry === "string") expect(["a".repeat(300), "b", ""]).toContain(entry)
        else expect(entry).toBeInstanceOf(Damage)
      }
      return entries.some((entry) => entry instanceof Damage) ? BAD_PART : WHOLE
    },
    [BAD_PART, REFUSED],
  ),
)

it("finds the values of any JSON where JSON.parse does", async () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { minLength: 1, maxLength: 4 })
  const property = fc.asyncProperty(objects, fc.nat(2), async (rows, indent) => {
    const text = JSON.stringify(rows, null, indent)
    const parsed = JSON.parse(text)
    expect(await valuesIn(text)).toEqual(parsed)
    const members = elementTexts(text).map((row) => [...memberTexts(row)].map(([key, json]) => [key, JSON.parse(json)]))
    expect(members).toEqual(parsed.map(Object.entries))
  })
  await fc.assert(property, SETTINGS)
})
