import { cpSync } from "node:fs"
import { dirname, join } from "node:path"
import sharp from "sharp"
import { beforeAll, describe, expect, it } from "vitest"
import { manifestOf, ROOT, readLines, rowsOf, scratch, succeed, trajmill, writeFile } from "./helpers.ts"
import { converted, refusal, reportOf } from "./in-process.ts"
import { allThree, chart, chat, idsOf, many, plain, queryOf, sidesOf, source } from "./select-helpers.ts"

const HALF = ["--holdout", "test=50%"]

describe("on ten times the small snapshots", () => {
  let sources
  let whole
  beforeAll(async () => {
    sources = await allThree({ scale: 10 })
    whole = await converted(sources, "--holdout", "test=20%")
  })

  it("leaks no query media, and holds out about its share", async () => {
    const rows = await rowsOf(whole)
    const shown = (split) => rows.filter((row) => row.split === split).flatMap(queryOf)
    const trained = new Set(shown("train"))
    expect(trained.size).toBeLessThan(shown("train").length)
    expect(shown("test").filter((hash) => trained.has(hash))).toEqual([])
    const held = rows.filter(({ split }) => split === "test").length
    expect(held / rows.length).toBeGreaterThan(0.14)
    expect(held / rows.length).toBeLessThan(0.26)
    const { selection, shards } = manifestOf(whole)
    expect(selection.holdout.splits[1]).toMatchObject({ name: "test", asked: 20, rows: held })
    for (const { path, split } of shards) expect(dirname(path).split("/").at(-1)).toBe(split)
  })

  it("gives the same sides whatever is filtered, seeded or also held out", async () => {
    const flags = "--holdout dev=10%,test=20% --sample 150 --seed 3 --frames none --media reference".split(" ")
    const sides = Object.entries(sidesOf(await converted(sources, ...flags)))
    const expected = sidesOf(whole)
    expect(sides.map(([, side]) => side)).toContain("dev")
    expect(sides.filter(([id, side]) => (side === "test") !== (expected[id] === "test"))).toEqual([])
  })

  it("reads little more than the media of a few rows", async () => {
    const { work } = await reportOf(["convert", sources[2], "--out", scratch(), "--limit", "5", ...HALF])
    const read = work.filter(({ step }) => step === "media").reduce((sum, { bytes }) => sum + bytes, 0)
    expect(read).toBeLessThan(manifestOf(await converted(sources[2], "--media", "reference")).media.distinctBytes / 4)
  })

  it("runs the worked recipe", async () => {
    const folder = scratch()
    for (const path of sources)
      cpSync(path, join(folder, "invented-snapshots", path.split("/").at(-1)), { recursive: true })
    cpSync(join(ROOT, "examples/training-mix.yaml"), join(folder, "trajmill.yaml"))
    const [sft, rl] = (await succeed(["run", folder])).exports
    expect(sft.selection.tokens.longest).toBeLessThanOrEqual(8192)
    expect(sft.selection.mix.parts[0].percent).toBeCloseTo(66.67, 0)
    expect(rl.selection.holdout.splits[1]).toMatchObject({ name: "test", written: 0 })
    expect(rl.selection.holdout.splits[1].rows).toBe(rl.filtered.split)
    expect(rl.rows.written).toBeGreaterThan(100)
    const trained = new Set(["sft", "rl"].flatMap((name) => idsOf(join(folder, "out", name))))
    const seen = new Set((await rowsOf(whole)).filter(({ id }) => trained.has(id)).flatMap(queryOf))
    const tests = await rowsOf(join(folder, "out/test"))
    expect(new Set(tests.map((row) => row.source)).size).toBe(3)
    expect(tests.flatMap(queryOf).filter((hash) => seen.has(hash))).toEqual([])
  })
})

describe("groups", () => {
  it("follow a chain through another source's rows, even if those are filtered out", async () => {
    const ends = await source(
      "ends",
      many(12, (at) => [chat(`a${at}`, [`a${at}.png`]), chat(`b${at}`, [`b${at}.png`])]).flat(),
    )
    const chain = (at) => [`a${at}.png`, ...many(at, (link) => `${at}-${link}.png`), `b${at}.png`]
    const linksOf = (at) => many(at + 1, (link) => chat(`${at}-${link}`, chain(at).slice(link, link + 2)))
    const links = await source("links", many(12, linksOf).flat())
    const sides = sidesOf(await converted([ends, links], "--source", "ends", ...HALF))
    expect(many(12, (at) => sides[`ends/a${at}`])).toEqual(many(12, (at) => sides[`ends/b${at}`]))
    expect(new Set(Object.values(sides)).size).toBe(2)
    expect(sidesOf(await converted([links, ends], ...HALF))).toMatchObject(sides)
  })

  it("keep their sides when rows are added that bring them no image", async () => {
    const rows = many(20, (at) => chat(`r${at}`, [`${at}.png`]))
    const before = sidesOf(await converted(await source("s", rows), ...HALF))
    const added = many(30, (at) => chat(`new${at}`, [`${at}.png`]))
    expect(sidesOf(await converted(await source("s", [...added, ...rows]), ...HALF))).toMatchObject(before)
  })

  it("are not joined by flat images, and a large one is warned of", async () => {
    const files = {
      "black.png": await plain(640, 360).png().toBuffer(),
      "white.jpg": await plain(64, 64, "white").jpeg().toBuffer(),
    }
    const rowsWith = (shared) =>
      many(24, (at) => chat(`r${at}`, at % 2 ? shared : [...shared, `${at}.png`], "Tell me what is here."))
    const flat = manifestOf(await converted(await source("s", rowsWith(Object.keys(files)), files), ...HALF)).selection
    expect(flat).toEqual({ holdout: expect.objectContaining({ groups: 24, largestGroup: 1 }) })
    const joined = manifestOf(await converted(await source("s", rowsWith(["logo.png"])), ...HALF)).selection
    expect(joined.holdout.largestGroup).toBe(24)
    expect(joined.warnings[0]).toMatch(/24 rows \(100%\).*spoil the shares/)
  })

  it("are counted, and the warning names a row of the largest and its side", async () => {
    const rows = [
      ...many(3, (at) => chat(`small${at}`, ["icon.png"])),
      ...many(9, (at) => chat(`large${at}`, ["logo.png"])),
      ...many(8, (at) => chat(`alone${at}`, [`${at}.png`])),
    ]
    const out = await converted(await source("s", rows), ...HALF)
    const { holdout, warnings } = manifestOf(out).selection
    expect(holdout).toMatchObject({ groups: 10, largestGroup: 9 })
    expect(warnings[0]).toContain("9 rows (45%), such as s/large8,")
    expect(warnings[0]).toContain(`all lie in ${sidesOf(out)["s/large8"]},`)
  })

  it("take in resized copies with --near-duplicates, whose bytes stay", async () => {
    const files = {}
    for (let at = 0; at < 12; at++)
      files[`${at}.jpg`] = await sharp(await chart(`${at}.png`))
        .resize(400)
        .jpeg()
        .toBuffer()
    const file = await source(
      "s",
      many(12, (at) => [chat(`a${at}`, [`${at}.png`]), chat(`b${at}`, [`${at}.jpg`])]).flat(),
      files,
    )
    expect(manifestOf(await converted(file, ...HALF)).selection.holdout.groups).toBe(24)
    const out = await converted(file, ...HALF, "--near-duplicates")
    const sides = sidesOf(out)
    expect(many(12, (at) => sides[`s/a${at}`])).toEqual(many(12, (at) => sides[`s/b${at}`]))
    const groups = readLines(join(out, "near-duplicates.jsonl")).map(({ images }) =>
      images.flatMap(({ rows }) => rows).sort(),
    )
    expect(groups).toEqual(many(12, (at) => [`s/a${at}`, `s/b${at}`]))
    expect(manifestOf(out).media.distinct).toBe(24)
    const { work } = await reportOf(["convert", file, "--out", out, "--near-duplicates"])
    expect(work.find(({ step }) => step === "look")).toMatchObject({ cached: 1, bytes: 0 })
  })
})

describe("options", () => {
  it.each([
    ["--holdout test=0.2", /a share above 0, such as 20%/],
    ["--holdout test=60%,dev=50%", /add up to 110%/],
    ["--holdout train=80%", /train is whatever is not held out/],
    ["--holdout a/b=5%", /cannot name a split/],
    ["--holdout test=5% --only-split tset", /Did you mean "test"/],
    ["--holdout test=5% --to openvistool", /no place for splits/],
    ["--shuffle --to vc-tooler", /leave out --shuffle/],
  ])("refuses %s", async (flags, message) => {
    expect(await refusal(await source("s", [chat("a")]), ...flags.split(" "))).toMatch(message)
  })

  it("warns when the exports of a recipe hold out differently", async () => {
    const exports = [{ out: "a", holdout: { test: "50%" } }, { out: "b" }]
    const recipe = writeFile(
      scratch("trajmill.yaml"),
      JSON.stringify({ sources: [await source("s", [chat("a")])], exports }),
    )
    expect((await trajmill(["run", recipe])).stderr).toContain("the exports hold out differently")
  })
})
