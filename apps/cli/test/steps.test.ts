import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import {
  editLines,
  filesOf,
  manifestOf,
  readLines,
  rowsOf,
  scratch,
  sha256,
  snapshot,
  succeed,
  writeFile,
} from "./helpers.ts"
import { converted, failureOf, refusal, reportOf } from "./in-process.ts"
import { chart, chat, idsOf, many, sidesOf, source } from "./select-helpers.ts"
import { MARK_IMAGE, script } from "./step-helpers.ts"

const LENIENT = ["--max-rejects", "100%"]
const listed = (out, name) => readLines(join(out, `${name}.jsonl`))
const mediaIn = (out) => filesOf(out).filter((path) => path.startsWith("media/"))
const texts = (count) =>
  source(
    "set",
    many(count, (at) => chat(`${at}`)),
  )
const pictured = (count) =>
  source(
    "set",
    many(count, (at) => chat(`${at}`, [`${at}.png`])),
  )

describe("accounts", () => {
  it("counts what each step did, and names each row that was left out", async () => {
    const first = script(`if (row.id === "set/0") return "dull"
      if (row.id === "set/1") throw new Error("no")
      if (row.id === "set/2") row.messages.pop()
      if (row.id === "set/3") row.domain = "New"
      return row`)
    const idle = script("return row", "idle.py")
    const out = await converted(await texts(6), ...first.flags, ...idle.flags, "--exclude", "domain=New", ...LENIENT)
    expect(manifestOf(out)).toMatchObject({
      rows: { read: 6, written: 2, rejected: 2, filtered: 2 },
      steps: [
        { step: "fix.mjs", rows: 6, changed: 1, filtered: 1, rejected: 2 },
        { step: "idle.py", rows: 3, changed: 0, filtered: 0, rejected: 0 },
      ],
    })
    expect(listed(out, "filtered")).toEqual([
      { id: "set/0", reason: "dull", step: "fix.mjs" },
      { id: "set/3", reason: "domain", detail: "--exclude domain names New" },
    ])
    expect(listed(out, "rejects")).toMatchObject([
      { id: "set/1", code: "step-failed", message: "fix.mjs:4: Error" },
      { id: "set/2", code: "turn-order", message: expect.stringContaining("After fix.mjs") },
    ])
    expect(listed(out, "warnings")).toMatchObject([{ code: "step-unused", file: "idle.py" }])
  })

  it("lists the rows that any option left out", async () => {
    const out = await converted(await texts(9), "--sample", "3")
    const ids = [...idsOf(out), ...listed(out, "filtered").map(({ id }) => id)]
    expect(ids.sort()).toEqual(many(9, (at) => `set/${at}`))
  })

  it("finds a changed row's warnings anew", async () => {
    const file = await source("set", [chat("mended", [], "Why?", ""), chat("spoilt"), chat("kept", [], "Why?", "")])
    const swap = script(`if (row.id !== "set/kept") row.messages[1].content = row.id === "set/mended" ? "So." : []
      return row`)
    const out = await converted(file, ...swap.flags)
    expect(listed(out, "warnings").map(({ id, code }) => `${id} ${code}`)).toEqual([
      "set/spoilt turn-empty",
      "set/kept turn-empty",
    ])
    expect(idsOf(await converted(file, ...swap.flags, "--exclude", "finding=turn-empty"))).toEqual(["set/mended"])
  })
})

describe("the cache", () => {
  it("asks again only for rows that threw, and for all once the script or what it depends on has changed", async () => {
    const [file, out, note] = [await texts(4), scratch(), writeFile(scratch("note.txt"), "one")]
    const gate = join(dirname(note), "open")
    // A subprocess looks at the gate, so that it counts as no file of the script's.
    const flaky = script(`return import("node:child_process").then(({ execFileSync }) => {
      if (row.id < "set/2") execFileSync("test", ["-e", ${JSON.stringify(gate)} + row.id.at(-1)])
      return { ...row, domain: "Seen" } })`)
    const list = writeFile(scratch("steps.yaml"), JSON.stringify([{ script: flaky.file, depends: note }]))
    const run = async () => [
      (await reportOf(["convert", file, "--out", out, "--transform", list, ...LENIENT])).rows.written,
      flaky.asked(),
    ]
    const all = many(4, (at) => `set/${at}`)
    expect(await run()).toEqual([2, all])
    writeFile(`${gate}0`, "")
    expect(await run()).toEqual([3, ["set/0", "set/1"]])
    writeFile(`${gate}1`, "")
    expect(await run()).toEqual([4, ["set/1"]])
    expect(await run()).toEqual([4, []])
    writeFile(note, "two")
    expect(await run()).toEqual([4, all])
  })

  it("knows of a module that Python finds through sys.path", async () => {
    const [file, out, module] = [await texts(1), scratch(), scratch("words.py")]
    const lookUp = script(
      `import sys\nsys.path.append(${JSON.stringify(dirname(module))})\nimport words\nreturn {**row, "domain": words.WORD}`,
      "fix.py",
    )
    for (const [word, asked] of [
      ["One", 1],
      ["One", 0],
      ["Two", 1],
    ]) {
      writeFile(module, `WORD = "${word}"\n`)
      await succeed(["convert", file, "--out", out, ...lookUp.flags])
      expect([(await rowsOf(out))[0].domain, lookUp.asked().length]).toEqual([word, asked])
    }
  })

  it("gives a sample's script only the rows that it needs", async () => {
    const odd = script(`return Number(row.id.slice(4)) % 2 ? row : "even"`)
    const out = await converted(await texts(400), "--sample", "5", ...odd.flags)
    expect(idsOf(out).map((id) => Number(id.slice(4)) % 2)).toEqual([1, 1, 1, 1, 1])
    expect(odd.asked().length).toBeLessThan(30)
  })
})

describe("what comes after a step", () => {
  it("knows the labels that a step makes, and still refuses a mistyped one", async () => {
    const [file, label] = [await texts(4), script(`return row.id < "set/2" ? { ...row, domain: "Low" } : row`)]
    const out = await converted(file, ...label.flags, "--licence", "Low=MIT", "--only-licence", "MIT", "--mix", "low=1")
    expect(idsOf(out)).toEqual(["set/0", "set/1"])
    expect(await refusal(file, ...label.flags, "--domain", "Lov")).toContain('Did you mean "Low"?')
    expect(await refusal(file, ...label.flags, "--domain", "Lov", "--sample", "2")).toContain('Did you mean "Low"?')
  })

  it("applies --source first", async () => {
    const same = script("return row")
    await converted([await texts(2), await source("other", [chat("x")])], "--source", "other", ...same.flags)
    expect(same.asked()).toEqual(["other/x"])
  })

  it("keeps the holdout's sides, though images and questions change", async () => {
    const file = await source(
      "set",
      many(30, (at) => chat(`${at}`, at < 20 ? [`${at % 10}.png`] : [])),
    )
    const all = script(`row.messages[0].content.at(-1).text = "One question for all of the rows?"\n${MARK_IMAGE}`)
    const holdout = ["--holdout", "test=50%", "--near-duplicates"]
    expect(sidesOf(await converted(file, ...holdout, ...all.flags))).toEqual(sidesOf(await converted(file, ...holdout)))
  })

  it("matches a benchmark both before and after", async () => {
    const benchmark = await source("bench", [chat("q", ["0.png"], "Which pier is the longest here?")])
    const hide = script(
      `if (row.id === "set/1") row.messages[0].content.at(-1).text = "Which pier is the longest here?"\n${MARK_IMAGE}`,
    )
    const out = await converted(await pictured(3), ...hide.flags, "--decontaminate", benchmark)
    expect(listed(out, "contaminated").map(({ id, by }) => `${id} ${by}`)).toEqual(["set/0 image", "set/1 question"])
  })

  it("takes no two rows for duplicates if they differ in the loss of a part", async () => {
    const mask = script(`row.messages[0].content = "The same."
      row.messages[1].content.unshift({ type: "reasoning", text: "So.", loss: row.id === "set/0" })
      return row`)
    expect(idsOf(await converted(await texts(3), ...mask.flags, "--dedup-rows"))).toEqual(["set/0", "set/1"])
  })

  it("finds the duplicates that a step makes", async () => {
    const alike = script(`row.messages[0].content = "The same."\nreturn row`)
    expect(manifestOf(await converted(await texts(3), ...alike.flags, "--dedup-rows")).filtered).toEqual({
      duplicate: 2,
    })
  })
})

describe("media", () => {
  it("takes a few rows' embedded images from the source only once they are drawn, and gives the same rows", async () => {
    const [embedding, out] = [await snapshot("vc-tooler"), scratch()]
    const { work } = await reportOf(["convert", embedding, "--out", out, "--limit", "3", "--format", "jsonl"])
    expect(work.map(({ step }) => step)).toContain("media")
    expect(await rowsOf(out)).toEqual((await rowsOf(await converted(embedding, "--format", "jsonl"))).slice(0, 3))
  })
  it.each(["files", "pack", "embed"])(
    "stores what a step makes, and not what it replaced, with --media %s",
    async (mode) => {
      const [file, mark] = [await pictured(2), script(MARK_IMAGE)]
      const out = await converted(file, ...mark.flags, ...mark.flags, "--media", mode)
      const twice = async (at) => sha256(Buffer.concat([await chart(`${at}.png`), Buffer.from(`set/${at}set/${at}`)]))
      const back = await converted(out)
      expect((await rowsOf(back)).map(({ media }) => media[0].sha256)).toEqual([await twice(0), await twice(1)])
      expect(mediaIn(out)).toHaveLength(mode === "files" ? 2 : 0)
    },
  )

  it("finds a new path as the source's others, and rejects a row whose new media is bad", async () => {
    const file = await texts(4)
    writeFile(join(dirname(file), "new.png"), await chart("new"))
    const add =
      script(`const added = [{ path: "new.png" }, { path: "gone.png" }, { path: "../new.png" }, { bytes: Buffer.from("This is no picture at all, but only some text.") }]
      row.messages[0].content.push({ type: "image", ...added[row.id.slice(4)] })
      return row`)
    const out = await converted(file, ...add.flags, ...LENIENT)
    expect(await rowsOf(out)).toMatchObject([
      { modality: "single_image", media: [{ sha256: sha256(await chart("new")) }] },
    ])
    expect(listed(out, "rejects").map(({ code }) => code)).toEqual([
      "media-missing",
      "media-outside",
      "media-unsupported",
    ])
  })

  it("does not give the old bytes for a part that has a new path", async () => {
    const moved = script(`media.read({ ...row.messages[0].content[0], path: "other.png" })\nreturn row`)
    const [reject] = listed(
      await converted(await pictured(1), ...moved.flags, ...LENIENT, "--min-rows", "0"),
      ".trajmill/withheld",
    )
    expect(reject.message).toContain("Read it before you change its path")
  })

  it("changes only what was asked in a video task, whichever frames are kept", async () => {
    const [tasks, label] = [await snapshot("onesearch"), script(`return { ...row, domain: "All" }`)]
    for (const frames of ["all", "targets"]) {
      const rowsWith = async (...flags) =>
        rowsOf(await converted(tasks, "--frames", frames, "--format", "jsonl", ...flags))
      expect(await rowsWith(...label.flags)).toEqual((await rowsWith()).map((row) => ({ ...row, domain: "All" })))
    }
  })

  it("refuses new images by reference, a layout, and a new path in the output", async () => {
    const [file, mark] = [await pictured(1), script(MARK_IMAGE)]
    expect(await refusal(file, ...mark.flags, "--media", "reference")).toContain("fix.mjs makes images")
    expect(await refusal(file, ...mark.flags, "--to", "openvistool")).toContain("takes no --transform")

    const out = join(dirname(file), "out")
    await reportOf(["convert", file, "--out", out])
    const [own] = mediaIn(out)
    const inward = script(`row.messages[0].content[0].path = "out/${own}"\nreturn row`)
    expect((await failureOf(["convert", file, "--out", out, ...inward.flags])).message).toContain(
      "which this run writes",
    )
    expect(existsSync(join(out, own))).toBe(true)
  })
})

describe("lists of steps", () => {
  it("reads a prompt beside the list, as an editor on Windows saves it", async () => {
    const list = writeFile(scratch("steps.yml"), "\ufeff- system: { file: prompt.txt }\r\n")
    writeFile(join(dirname(list), "prompt.txt"), "\ufeffBe brief.\r\nZoom.\r\n")
    const [row] = await rowsOf(await converted(await texts(1), "--transform", list))
    expect(row.messages[0]).toMatchObject({ role: "system", parts: [{ text: "Be brief.\nZoom." }] })
  })

  it.each([
    ["- sytem: Hi.", 'Did you mean "system"?'],
    ["- system: Hi.\n  script: fix.py", "has both script and system"],
    ["- script: gone.py", "gone.py: this script does not exist"],
    ["- script: gone.py\n  timout: 3", 'Did you mean "timeout"?'],
    ["- system: { file: gone.txt }", "gone.txt: there is no such file"],
    ["- steps.yaml", "lists itself"],
    ["- [", "is not valid YAML"],
    ["# none", "lists no steps"],
  ])("names the mistake in %j", async (text, message) => {
    expect(await refusal("unread.jsonl", "--transform", writeFile(scratch("steps.yaml"), text))).toContain(message)
  })
})

describe("edited plain rows", () => {
  const plainRow = (source, id, more) => ({
    plain: 1,
    id: `${source}/${id}`,
    source,
    messages: chat(id).messages,
    ...more,
  })

  it("keep their sources, splits and licences", async () => {
    const rows = [
      { ...plainRow("one", "a", { split: "test", licence: "MIT" }) },
      plainRow("two", "a", { split: "train" }),
    ]
    const out = await converted(await source("edits", rows), "--expect-rows", "two=1")
    expect(sidesOf(out)).toEqual({ "one/a": "test", "two/a": "train" })
    expect(manifestOf(out).sources.map(({ name, licences }) => [name, licences])).toEqual([
      ["one", { MIT: 1 }],
      ["two", { unknown: 1 }],
    ])
  })

  it("are not replaced where they were edited, and can be read from there", async () => {
    const file = await texts(1)
    const out = await converted(file, "--to", "plain")
    editLines(join(out, manifestOf(out).shards[0].path), ([row]) => Object.assign(row, { domain: "Edited" }))
    expect((await failureOf(["convert", file, "--out", out])).message).toContain("has been edited")
    expect((await rowsOf(await converted(out)))[0].domain).toBe("Edited")
  })

  it("cannot take the name of another source", async () => {
    expect(await refusal([await texts(1), await source("edits", [plainRow("set", "a")])])).toContain(
      'both have rows of the source "set"',
    )
  })
})
