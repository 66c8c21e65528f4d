import { existsSync } from "node:fs"
import { join } from "node:path"
import sharp from "sharp"
import { describe, expect, it } from "vitest"
import { manifestOf, readLines, scratch, sha256, snapshot, writeFile } from "./helpers.ts"
import { converted, failureOf, reportOf } from "./in-process.ts"
import { chart, chat, idsOf, many, plain, source } from "./select-helpers.ts"

describe("--dedup-rows", () => {
  it("keeps VC-Tooler's retellings", async () => {
    expect(idsOf(await converted(await snapshot("vc-tooler"), "--dedup-rows"))).toHaveLength(40)
  })

  it("keeps the first of equal rows, whatever their ids, paths and dialects", async () => {
    const question = "Which bar is the tallest?"
    const first = await source("first", [
      chat("a", ["x.png"], question),
      chat("other-answer", ["x.png"], question, "None."),
      chat("other-image", ["y.png"], question),
    ])
    const conversations = [
      { from: "human", value: `<image>\n${question}` },
      { from: "gpt", value: "A chart." },
    ]
    const second = await source("second", [{ conversations, images: ["copy.png"] }], {
      "copy.png": await chart("x.png"),
    })
    const out = await converted([first, second], "--dedup-rows")
    expect(idsOf(out)).toEqual(["first/a", "first/other-answer", "first/other-image"])
    expect(readLines(join(out, "duplicates.jsonl"))).toEqual([{ id: "second/1", duplicateOf: "first/a" }])
    expect(manifestOf(out).filtered).toEqual({ duplicate: 1 })
    await reportOf(["convert", first, second, "--out", out])
    expect(existsSync(join(out, "duplicates.jsonl"))).toBe(false)
  })

  it("ignores how calls are spaced, and not what they say", async () => {
    const calling = (id, args, tool = "zoom") => ({
      id,
      tools: JSON.stringify([{ name: "crop" }, { name: tool }]),
      messages: [
        { role: "user", content: "Look closer." },
        { role: "tool_call", content: `{"name": "crop", "arguments": ${args}}` },
      ],
    })
    const rows = [
      calling("a", '{"n": 9007199254740993, "s": "é x"}'),
      calling("spaced", '{"n":9007199254740993,"s":"\\u00e9 x"}'),
      calling("number", '{"n": 9007199254740992, "s": "é x"}'),
      calling("text", '{"n": 9007199254740993, "s": "éx"}'),
      calling("tools", '{"n": 9007199254740993, "s": "é x"}', "flip"),
    ]
    expect(idsOf(await converted(await source("s", rows), "--dedup-rows"))).toEqual([
      "s/a",
      "s/number",
      "s/text",
      "s/tools",
    ])
  })

  it("leaves no duplicate among the rows that make up a limit", async () => {
    const rows = many(9, (at) => chat(`r${at}`, [], `Question ${Math.floor(at / 3)}?`))
    expect(idsOf(await converted(await source("s", rows), "--dedup-rows", "--limit", "3"))).toEqual([
      "s/r0",
      "s/r3",
      "s/r6",
    ])
  })
})

describe("--decontaminate", () => {
  const black = () => plain(64, 64).png().toBuffer()
  const training = async () => {
    const rows = [
      chat("same", ["seen.png"]),
      chat("resized", ["resized.jpg"]),
      chat("asked", ["own.png"], "how many bars  are RED"),
      chat("short", ["black.png"], "What is it?"),
    ]
    const resized = await sharp(await chart("also.png"))
      .resize(320)
      .jpeg()
      .toBuffer()
    return source("s", rows, { "resized.jpg": resized, "black.png": await black() })
  }
  const benchmark = async () =>
    source(
      "bench",
      [
        chat("1", ["seen.png", "also.png"]),
        chat("2", [], "How many bars are red?"),
        chat("3", ["black.png"], "What is it?"),
      ],
      {
        "black.png": await black(),
      },
    )

  it("drops rows that match a source, and says what each matched", async () => {
    const out = await converted(await training(), "--decontaminate", await benchmark())
    expect(idsOf(out)).toEqual(["s/resized", "s/short"])
    expect(readLines(join(out, "contaminated.jsonl"))).toEqual([
      { id: "s/same", benchmark: "bench", by: "image", matched: "bench/1", sha256: sha256(await chart("seen.png")) },
      { id: "s/asked", benchmark: "bench", by: "question", matched: "bench/2" },
    ])
  })

  it("only lists them, or compares only images, on request", async () => {
    const flags = ["--decontaminate", await benchmark(), "--contaminated", "list", "--match-by", "image"]
    const { rows, contaminated } = await reportOf(["validate", await training(), ...flags])
    expect([rows.written, contaminated.map(({ id }) => id)]).toEqual([4, ["s/same"]])
  })

  it("takes a folder of images, finds resized copies, and tells of files that it cannot read", async () => {
    const folder = scratch("pictures, v2")
    writeFile(join(folder, "deep/1.PNG"), await chart("also.png"))
    writeFile(join(folder, "broken.png"), "not a picture, not at all")
    writeFile(join(folder, "metadata.jsonl"), '{"file_name": "deep/1.PNG"}\n')
    const { contaminated, selection } = await reportOf([
      "validate",
      await training(),
      "--decontaminate",
      folder,
      "--near-duplicates",
    ])
    expect(contaminated).toMatchObject([{ id: "s/resized", by: "near-image", matched: "pictures, v2/1" }])
    expect(selection.warnings).toEqual([expect.stringContaining("1 item of the 2")])
  })

  it("stops at a benchmark that is not there, or holds nothing", async () => {
    for (const path of [scratch("absent"), join(writeFile(scratch("notes.txt"), "hello"), "..")]) {
      const { _tag, message: said } = await failureOf(["validate", await training(), "--decontaminate", path])
      expect([_tag, said]).toEqual(["FileError", expect.stringContaining(path)])
    }
  })
})
