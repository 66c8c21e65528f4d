import { createHash, randomUUID } from "node:crypto"
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { describe, expect, it } from "vitest"
import { scratch } from "./helpers.ts"
import { failureOf, withViewer } from "./in-process.ts"

const at = scratch()
const JPEG = readFileSync(new URL("../../../packages/io/test/fixtures/media/plain.jpg", import.meta.url))
const STEPS = [{ system: "Be brief." }]
const BAD = { id: "set/2", mark: "bad" }
const MOVED = /marked bad as "set\/2" is now "(?:out\/)?set\/3"/

const chat = (question, more) => ({
  messages: [
    { role: "user", content: question },
    { role: "assistant", content: "Yes." },
  ],
  ...more,
})

/** All have the same size. */
const pictureOf = (letter) =>
  Buffer.concat([JPEG.subarray(0, 2), Buffer.from(`\xff\xfe\x00\x03${letter}`, "latin1"), JPEG.subarray(2)])

const ROWS = {
  text: (letter) => chat(`Is it ${letter}?`),
  path: (letter) => chat("<image>Is it?", { images: [`${letter}.jpg`] }),
  bytes: (letter) =>
    chat("<image>Is it?", { images: [`data:image/jpeg;base64,${pictureOf(letter).toString("base64")}`] }),
}

/** A source with the rows a, b and c, which have no ids. */
function project(rowOf = ROWS.text) {
  const folder = at(randomUUID())
  const source = join(folder, "set.jsonl")
  const out = join(folder, "out")
  const marks = join(folder, "marks.jsonl")
  mkdirSync(folder)
  for (const letter of "abcx") writeFileSync(join(folder, `${letter}.jpg`), pictureOf(letter))
  const write = (letters) =>
    writeFileSync(source, [...letters].map((one) => `${JSON.stringify(rowOf(one))}\n`).join(""))
  write("abc")
  const viewing = (options, use) => withViewer({ sources: [source], marks, ...options }, use)
  const run = (options) => failureOf({ sources: [source], out: join(folder, randomUUID()), ...options })
  return {
    folder,
    source,
    out,
    marks,
    write,
    viewing,
    run,
    mark: (options, mark = BAD) => viewing(options, async ({ save }) => expect(await save(mark)).toBe(200)),
    convert: async (options) => expect(await run({ out, ...options })).toBe(null),
    exclude: (options) => run({ excludeIds: [marks], ...options }),
  }
}

/** Leaves the row index as releases without source digests wrote it. */
function withoutDigests(out) {
  const manifest = JSON.parse(readFileSync(join(out, "manifest.json"), "utf8"))
  const index = manifest.index.rows
  const text = readFileSync(join(out, index.path), "utf8").replace(/,"digest":"[^"]*"/g, "")
  writeFileSync(join(out, index.path), text)
  Object.assign(index, { bytes: text.length, sha256: createHash("sha256").update(text).digest("hex") })
  writeFileSync(join(out, "manifest.json"), JSON.stringify(manifest))
}

describe("a mark on a source's row", () => {
  it.each(Object.keys(ROWS))("stops a run after an insertion among rows that differ in their %s", async (kind) => {
    const { mark, write, exclude } = project(ROWS[kind])
    await mark()
    write("abcx")
    expect([await exclude(), await exclude({ limit: 1 })]).toEqual([null, null])
    write("xabc")
    expect(await exclude()).toMatch(MOVED)
    expect(await exclude({ limit: 1 })).toMatch(MOVED)
  })

  it("stops a run when its row is gone, or its id is", async () => {
    const { mark, write, exclude } = project((letter) => (letter === "!" ? { messages: [] } : ROWS.text(letter)))
    await mark()
    write("ac")
    expect(await exclude()).toMatch(/"set\/2" has changed or is gone.*mark=stale/s)
    write("a!bc")
    expect(await exclude()).toMatch(MOVED)
    write("b")
    expect(await exclude()).toMatch(/is now "set\/1"/)
    write("a")
    expect(await exclude()).toBe(null)
  })

  it("stops nothing if it is taken back, unused, or without a digest", async () => {
    const { mark, write, run, exclude, marks } = project()
    await mark({}, { id: "set/2", mark: "good" })
    await mark({}, { id: "set/1", mark: "bad" })
    appendFileSync(marks, '{"id": "set/1", "mark": null}\n{"id": "set/3", "mark": "bad"}\n')
    write("xabc")
    expect(await exclude()).toBe(null)
    expect(await run({ onlyIds: [marks] })).toMatch(/^--only-ids: .* marked good as "set\/2" is now "set\/3"/s)
  })

  it("outlasts another mapping, and a reading script that never gives the same row", async () => {
    const { mark, exclude, folder } = project((letter) => ({ ask: `Is it ${letter}?`, short: "Y", long: "Yes." }))
    await mark({ read: { set: { question: "ask", response: "short" } } })
    expect(await exclude({ read: { set: { question: "ask", response: "long" } } })).toBe(null)

    const read = { set: join(folder, "read.mjs") }
    const row = JSON.stringify(chat("ASK")).replace('"ASK"', "record.ask + Math.random()")
    writeFileSync(read.set, `export default (record) => (${row})`)
    await mark({ read }, { id: "set/1", mark: "bad" })
    expect(await exclude({ read })).toBe(null)
  })

  it("outlasts an output that has only a duplicate of its row", async () => {
    const { mark, write, convert, exclude, marks, out } = project()
    write("abb")
    await mark()
    await convert({ excludeIds: [marks] })
    expect(await exclude({ sources: [out] })).toBe(null)
  })
})

describe("a mark on a changed row stands for the source's row", () => {
  const MIX = { mix: { set: 1 }, mixTotal: 6, mixRepeat: 2 }

  it.each([
    ["canonical", BAD, {}],
    ["plain", BAD, {}],
    ["ms-swift", BAD, {}],
    ["canonical", { ...BAD, id: "set/2#1" }, MIX],
  ])("in an output for %s, as %j", async (to, marked, more) => {
    const { mark, write, convert, exclude, out } = project(ROWS.bytes)
    await convert({ to, transform: STEPS, ...more })
    await mark({ sources: [out] }, marked)
    expect([await exclude(), await exclude({ sources: [out] })]).toEqual([null, null])
    await convert({ to, transform: [{ system: "Be thorough." }] })
    expect(await exclude({ sources: [out] })).toBe(null)

    write("xabc")
    await convert({ to, transform: STEPS })
    for (const options of [{}, { sources: [out] }]) expect(await exclude(options)).toMatch(/ is now ".*set\/3"/)
  })

  it("in an output of an output", async () => {
    const { mark, write, convert, exclude, out } = project()
    await convert({ to: "plain", transform: STEPS })
    await convert({ sources: [out], out: `${out}2` })
    await mark({ sources: [`${out}2`] })
    expect(await exclude()).toBe(null)
    write("ac")
    expect(await exclude()).toMatch(/has changed or is gone/)
  })

  it.each([
    ["changes", { transform: STEPS }],
    ["filters out", { where: ["id != 'set/2'"] }],
  ])("in the view of a recipe that %s the row", async (_, more) => {
    const { mark, write, exclude, out } = project(ROWS.bytes)
    await mark({ exports: [{ out, ...more }] })
    expect(await exclude({ transform: STEPS })).toBe(null)
    write("xabc")
    expect(await exclude()).toMatch(MOVED)
  })

  it("in an output without its frames", async () => {
    const { viewing, convert, exclude, folder, out } = project()
    const sources = [join(folder, "onesearch")]
    await writeSnapshot("onesearch", sources[0], { scale: 0.2 })
    await convert({ sources, frames: "none" })
    await viewing({ sources: [out] }, async ({ api, save }) => {
      const { rows } = await api("rows", { modality: "video" })
      expect(await save({ id: rows[0].id, mark: "bad" })).toBe(200)
    })
    expect([await exclude({ sources }), await exclude({ sources: [out] })]).toEqual([null, null])
  })

  it.each([
    [undefined, MOVED],
    [STEPS, /^$/],
  ])("as far as an earlier release's output with the steps %j tells", async (transform, afterInsertion) => {
    const { mark, write, convert, exclude, out } = project(ROWS.bytes)
    await convert({ transform })
    withoutDigests(out)
    await mark({ sources: [out] })
    expect([await exclude(), await exclude({ sources: [out] })]).toEqual([null, null])
    write("xabc")
    expect((await exclude()) ?? "").toMatch(afterInsertion)
  })
})

describe("the viewer", () => {
  it("shows a stale mark apart, and replaces it only with a new verdict", async () => {
    const { mark, write, viewing, exclude, marks } = project()
    const noted = { ...BAD, note: "blurred" }
    await mark({}, noted)
    await mark({}, { id: "set/3", mark: "bad" })
    const saved = readFileSync(marks, "utf8")
    write("xabc")
    await viewing({}, async ({ api, save }) => {
      const idsOf = async (query) => (await api("rows", query)).rows.map(({ id }) => id)
      expect(await api("place", { id: "set/2" })).toMatchObject({
        mark: null,
        stale: { mark: noted, movedTo: "set/3" },
      })
      expect([await idsOf({ mark: "bad" }), await idsOf({ q: "blurred" })]).toEqual([[], []])
      expect(await idsOf({ mark: "stale" })).toEqual(["set/2", "set/3"])

      expect(await save({ ...BAD, note: "very blurred" }, noted)).toBe(409)
      // As a browser sends a mark that it has kept since before the insertion.
      expect(await save(JSON.parse(saved.split("\n")[0]))).toBe(410)
      expect(readFileSync(marks, "utf8")).toBe(saved)

      expect([await save({ id: "set/2", mark: null }), await save({ id: "set/3", mark: "bad" })]).toEqual([200, 200])
      expect([await idsOf({ mark: "bad" }), await idsOf({ mark: "stale" })]).toEqual([["set/3"], []])
    })
    expect(await exclude()).toBe(null)
  })

  it("gives an old mark a digest when its row is marked again", async () => {
    const { mark, write, exclude, marks } = project()
    writeFileSync(marks, `${JSON.stringify(BAD)}\n`)
    await mark()
    write("xabc")
    expect(await exclude()).toMatch(MOVED)
  })
})
