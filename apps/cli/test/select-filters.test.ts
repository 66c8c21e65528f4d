import { readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, describe, expect, it } from "vitest"
import { hashesOf, manifestOf, ROOT, rowsOf, scratch, sha256, trajmill, writeFile } from "./helpers.ts"
import { converted, failureOf, refusal, reportOf } from "./in-process.ts"
import { allThree, chat, idsOf, many, plain, source } from "./select-helpers.ts"

let sources
let all
beforeAll(async () => {
  sources = await allThree()
  all = await rowsOf(await converted(sources))
})

const callsOf = (row) => row.messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "tool_call"))
const library = () => import(pathToFileURL(join(ROOT, "dist/library.js")).href)

describe("filters", () => {
  it.each([
    ["--source onesearch,vc-tooler", "source", (row) => row.source !== "openvistool"],
    ["--domain gui_grounding --domain chart", "domain", (row) => ["GUI Grounding", "Chart"].includes(row.domain)],
    ["--exclude modality=video,multi_image", "modality", (row) => !["video", "multi_image"].includes(row.modality)],
    ["--kind task", "kind", (row) => row.kind === "task"],
    ["--tool crop", "tool", (row) => callsOf(row).some(({ name }) => name === "crop")],
    ["--calls 2..", "calls", (row) => callsOf(row).length >= 2],
    ["--turns ..3", "turns", (row) => row.messages.length <= 3],
    ["--images 2", "images", (row) => row.media.filter(({ kind }) => kind === "image").length === 2],
    ["--only-licence cc-by-nc-4.0", "licence", (row) => row.source === "vc-tooler"],
  ])("%s", async (flags, reason, passes) => {
    const out = await converted(sources, ...flags.split(" "))
    const expected = all.filter(passes).map(({ id }) => id)
    expect(expected.length).toBeGreaterThan(0)
    expect(idsOf(out).sort()).toEqual(expected.sort())
    expect(manifestOf(out).filtered).toEqual({ [reason]: all.length - expected.length })
  })

  it("filters by a warning, even one that only the media shows", async () => {
    const turned = await plain(40, 30, "red").withMetadata({ orientation: 6 }).jpeg().toBuffer()
    const file = await source("s", [chat("a", ["a.jpg"]), chat("b", ["b.png"]), chat("c", [], "Well?", "")], {
      "a.jpg": turned,
    })
    expect(idsOf(await converted(file, "--exclude", "finding=image-rotated"))).toEqual(["s/b", "s/c"])
    expect(idsOf(await converted(file, "--finding", "turn-empty"))).toEqual(["s/c"])
  })

  it.each([
    ["--domain chrt", /no row has "chrt"\. The rows have "Chart", .*Did you mean "Chart"/],
    ["--exclude tool=crop,corp", /no row has "corp"/],
    ["--exclude colour=red", /"colour" is not one of source, domain/],
    ["--calls 90..", /have from 0 to \d+/],
    ["--calls 3..1", /not a number, or a range/],
    ["--finding media-missing", /is an error/],
    ["--domain ,", /--domain is empty/],
    ["--mix-total 5", /does nothing without --mix/],
    ["--licence openvistool=apache2", /not an SPDX licence/],
    ["--licence openvistool/charts=MIT", /Did you mean "openvistool\/Chart"/],
  ])("refuses %s", async (flags, message) => expect(await refusal(sources, ...flags.split(" "))).toMatch(message))

  it("only warns of a real value that these rows lack", async () => {
    const { selection, rows } = await reportOf(["validate", sources[0], "--exclude", "modality=video"])
    expect(rows.written).toBe(60)
    expect(selection.warnings).toEqual([expect.stringContaining('no row has "video"')])
  })

  it("gives the library's predicate whole rows", async () => {
    const where = async (row) => row.media.some(({ mime }) => mime === "video/mp4") && row.targets.answer !== null
    const out = scratch()
    const report = await (await library()).convert({ sources, out, where })
    expect(idsOf(out).sort()).toEqual(all.flatMap((row) => (row.modality === "video" ? row.id : [])).sort())
    expect(report.filtered).toEqual({ where: all.length - 5 })
    const failing = () => Promise.reject(new RangeError("mine"))
    await expect((await library()).validate({ sources, where: failing })).rejects.toThrow("mine")
  })
})

describe("a fixed number of rows", () => {
  it("reads only their media", async () => {
    const { work, media } = await reportOf(["convert", sources[2], "--out", scratch(), "--limit", "2"])
    expect(work.find(({ step }) => step === "media").bytes).toBeLessThanOrEqual(media.referencedBytes)
  })

  it("is made up when media is damaged, or the target refuses a row", async () => {
    const rows = many(8, (at) =>
      chat(`r${at}`, [`${at}.png`], "What is it?", at === 2 ? "Write <audio> here." : "Fine."),
    )
    const file = await source("s", rows, { "0.png": "this is no picture at all" })
    const out = await converted(
      file,
      "--limit",
      "3",
      "--max-rejects",
      "5",
      "--to",
      "ms-swift",
      "--literal-tags",
      "reject",
    )
    expect(idsOf(out)).toEqual(["s/r1", "s/r3", "s/r4"])
    expect(manifestOf(out).rows).toEqual({ read: 8, written: 3, rejected: 2, filtered: 3 })
  })

  it("is a sample that follows its seed, and grows by keeping its rows", async () => {
    const sample = async (...flags) => idsOf(await converted(sources, "--sample", ...flags))
    const [ten, quarter, other] = [await sample("10"), await sample("25%"), await sample("10", "--seed", "1")]
    expect([ten.length, quarter.length]).toEqual([10, 29])
    expect(quarter).toEqual(expect.arrayContaining(ten))
    expect(other).not.toEqual(ten)
  })
})

describe("length", () => {
  const words = { type: "WordPiece", unk_token: "?", vocab: { "?": 0 } }
  const empty = { normalizer: null, post_processor: null, decoder: null, added_tokens: [] }
  const byWords = JSON.stringify({ ...empty, pre_tokenizer: { type: "WhitespaceSplit" }, model: words })

  it("counts text with the tokenizer and images by their size, and drops whole rows", async () => {
    const files = {
      "small.png": await plain(320, 320).png().toBuffer(),
      "large.png": await plain(640, 320).png().toBuffer(),
    }
    const file = await source(
      "s",
      [chat("a", ["small.png"], "one two three", "four"), chat("b", ["large.png"], "one", "two")],
      files,
    )
    const tokenizer = writeFile(scratch("tokenizer.json"), byWords)
    // Four words, a token that opens each message, and 10 × 10 for the image between its two markers.
    const out = await converted(file, "--tokenizer", join(tokenizer, ".."), "--max-tokens", "108")
    expect(idsOf(out)).toEqual(["s/a"])
    expect(manifestOf(out).selection.tokens).toEqual({
      ...{
        estimated: false,
        tokenizerSha256: sha256(byWords),
        visionModel: "qwen3-vl",
        text: 6,
        vision: 102,
        longest: 108,
      },
      tooLong: [{ domain: "s/unspecified", rows: 1, of: 2 }],
      parts: [{ source: "s", domain: "unspecified", rows: 1, loss: 1, otherText: 5, toolLists: 0, vision: 102 }],
    })
    expect(idsOf(await converted(file, "--tokenizer", tokenizer, "--min-tokens", "109"))).toEqual(["s/b"])
    expect(
      idsOf(await converted(file, "--tokenizer", tokenizer, "--max-tokens", "108", "--max-pixels", "64*32*32")),
    ).toHaveLength(2)
  })

  it("calls an estimate an estimate, and shows the loss by domain", async () => {
    const { stdout } = await trajmill(["validate", ...sources, "--max-tokens", "1000"])
    expect(stdout).toContain("an estimate")
    expect(stdout).toMatch(/openvistool\/Chart +(\d+) +\1 +100\.0%/)
  })

  it.each([
    ['{"model_max_length": 5}', /holds no vocabulary/],
    ['{"model": {"vocab": ', /is not a tokenizer\.json/],
  ])("names a file that is no tokenizer: %s", async (text, message) => {
    const { _tag, message: said } = await failureOf([
      "validate",
      sources[0],
      "--tokenizer",
      writeFile(scratch("t.json"), text),
    ])
    expect([_tag, said]).toEqual(["FileError", expect.stringMatching(message)])
  })
})

describe("licences", () => {
  it("records the narrowest declaration, and counts what commercial use leaves out", async () => {
    const declared = ["--licence", "openvistool=apache-2.0,openvistool/table=MIT AND CC-BY-NC-SA-4.0", "--commercial"]
    const out = await converted(sources, ...declared)
    const tables = all.filter(({ domain }) => domain === "Table").length
    expect(manifestOf(out).filtered).toEqual({ "licence-non-commercial": 40 + tables, "licence-unknown": 16 })
    expect(new Set((await rowsOf(out)).map(({ licence }) => licence))).toEqual(new Set(["Apache-2.0"]))
    expect(readFileSync(join(out, "README.md"), "utf8")).toContain(`| openvistool | Apache-2.0 | ${60 - tables} |`)
  })
})

it("repeats a selection from its manifest", async () => {
  const flags =
    "--calls ..4 --sample 90% --holdout test=20% --mix openvistool=2,vc-tooler=1 --shuffle --seed 7 --max-tokens 6k"
  const first = await converted(sources, ...flags.split(" "), "--exclude", "domain=table")
  const { options } = manifestOf(first)
  const out = scratch()
  await (await library()).convert({ ...options, sources, out, workers: 1 })
  expect(hashesOf(out)).toEqual(hashesOf(first))
})
