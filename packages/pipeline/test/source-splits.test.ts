import * as fs from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { asLines, chat, edit, fresh, linesOf, numberedPicture, put, run, snapshot } from "./inputs-support.ts"

/** A folder named `set`. A list is a file's rows, and each row's id tells where it came from. */
function folderOf(files) {
  const folder = fresh("set")
  for (const [path, content] of Object.entries(files)) {
    const rows = Array.isArray(content) && content.map((keys, at) => chat({ id: `${path}#${at}`, ...keys }))
    put(join(folder, path), rows ? asLines(rows) : content)
  }
  return folder
}

const ROW = [{}]
const splitsOf = ({ rows }) => Object.fromEntries(rows.map(({ id, split }) => [id.replace(/^set\/|#0$/g, ""), split]))
const inOrder = ({ rows }) => rows.toSorted((a, b) => a.id.localeCompare(b.id)).map(({ split }) => split)
const sizesOf = ({ manifest }) => manifest.shards.map(({ split, rows }) => `${split} ${rows}`).sort()
const column = (...values) => values.map((split) => ({ split }))

describe("the names of a folder's files", () => {
  it.each([
    [{ "train.jsonl": "train", "test.jsonl": "test", "vqa_dev2.jsonl": "validation", "contest.jsonl": "train" }],
    [{ "train/test_cases.jsonl": "train", "Test/a.jsonl": "test", "val2017/b/a.jsonl": "validation" }],
    [{ "data/en/train/a.jsonl": "train", "data/en/eval/a.jsonl": "test", "data/train_val.jsonl": "validation" }],
    [{ "data/train_sft-00000-of-00001.jsonl": "train", "data/Hard-00000-of-00001-1f.jsonl": "hard" }],
    [{ "data/testmini-00000-of-00001.jsonl": "testmini" }],
    [{ "train.jsonl": undefined, "more.jsonl": undefined }],
    [{ "data/chart-00000-of-00001.jsonl": undefined, "data/table-00000-of-00001.jsonl": undefined }],
  ])("give %j", async (expected) => {
    const files = Object.fromEntries(Object.keys(expected).map((path) => [path, ROW]))
    expect(splitsOf(await run(folderOf(files)))).toEqual(expected)
  })

  it("say nothing of a lone file", async () => {
    const folder = folderOf({ "test.jsonl": ROW, "train.jsonl": ROW })
    expect(inOrder(await run(join(folder, "test.jsonl")))).toEqual([undefined])
  })

  it("lead past a file of settings, but never past rows, to the folders of splits", async () => {
    const splits = { "train/a.jsonl": ROW, "test/a.jsonl": ROW }
    expect(inOrder(await run(folderOf({ ...splits, "stats.json": '{"rows": 2}' })))).toEqual(["test", "train"])
    expect(splitsOf(await run(folderOf({ ...splits, "all.jsonl": ROW })))).toEqual({ "all.jsonl": undefined })
  })

  it("let each split's folder have its own media under the same paths", async () => {
    const rows = [{ images: ["0.jpg"] }]
    const pictures = { "train/0.jpg": numberedPicture(1), "test/0.jpg": numberedPicture(2) }
    const read = await run(folderOf({ "train/a.jsonl": rows, "test/a.jsonl": rows, ...pictures }))
    expect(new Set(read.rows.map(({ media }) => media[0].sha256)).size).toBe(2)
  })

  it("reject an id that starts again in a split, with a remedy that keeps both rows", async () => {
    const folder = folderOf({ "train.jsonl": [{ id: 0 }], "test.jsonl": [{ id: 0 }] })
    const { rejects } = await run(folder)
    expect(rejects).toMatchObject([{ code: "id-repeated", message: expect.stringContaining("id: null") }])
    expect(sizesOf(await run(folder, { read: { set: { id: null } } }))).toEqual(["test 1", "train 1"])
  })
})

describe("a card", () => {
  const card = (configs) => `---\nconfigs: ${JSON.stringify(configs)}\n---\n# Set\n`

  it("overrules names, and finds its default config's files in any folder", async () => {
    const files = [
      { split: "train", path: ["eval_notes.jsonl"] },
      { split: "test", path: "hard/**/*.jsonl" },
    ]
    const configs = [
      { config_name: "default", data_files: files },
      { config_name: "other", data_files: "other/*" },
    ]
    const folder = folderOf({
      "README.md": card(configs),
      "eval_notes.jsonl": ROW,
      "hard/x/a.jsonl": ROW,
      "other/a.jsonl": ROW,
    })
    expect(splitsOf(await run(folder))).toEqual({ "eval_notes.jsonl": "train", "hard/x/a.jsonl": "test" })
  })

  it("holds out a file that any config holds out", async () => {
    const configs = [
      { config_name: "all", data_files: "data/*" },
      { config_name: "judged", data_dir: "data", data_files: [{ split: "test", path: "b.*" }] },
    ]
    const folder = folderOf({ "README.md": card(configs), "data/a.jsonl": ROW, "data/b.jsonl": ROW })
    expect(inOrder(await run(folder))).toEqual(["train", "test"])
  })

  it("stops the run if its configs cannot be read", async () => {
    const folder = folderOf({ "README.md": "---\nconfigs: [\n---\n", "a.jsonl": ROW })
    expect((await run(folder)).error.message).toContain("may say which rows are held out")
  })
})

describe("a split column", () => {
  it.each([
    [column("train", "Val", "test", "rest val", null), ["train", "validation", "test", "rest_val", "train"]],
    [column("train", null), [undefined, undefined]],
    [column("chart", "table", 3), [undefined, undefined, undefined]],
  ])("of %j gives %j, and stays among the unknown keys", async (rows, expected) => {
    const read = await run(folderOf({ "a.jsonl": rows }))
    expect(inOrder(read)).toEqual(expected)
    expect(read.rows.every(({ extra }) => "split" in JSON.parse(extra))).toBe(true)
  })

  it("holds a row out if it or the file's name does", async () => {
    const folder = folderOf({ "test.jsonl": column("train"), "train.jsonl": column("dev", "train") })
    expect(inOrder(await run(folder))).toEqual(["test", "validation", "train"])
  })

  it("can be named by a mapping, which must find it", async () => {
    const folder = folderOf({ "a.jsonl": [{ info: { part: "b" }, split: "test" }, { split: "test" }] })
    expect(inOrder(await run(folder, { read: { set: { split: "info.part" } } }))).toEqual(["b", "train"])
    expect((await run(folder, { read: { set: { split: "part" } } })).error.message).toContain('"part" for "split"')
  })

  it("holds under a script that passes it by", async () => {
    const folder = folderOf({ "a.jsonl": column("train", "test") })
    const script = put(fresh("read.mjs"), "export default ({ id, messages }) => ({ id, messages })")
    expect(inOrder(await run(folder, { read: { set: script } }))).toEqual(["train", "test"])
  })
})

describe("our own export", () => {
  const source = () => folderOf({ "a.jsonl": column("train", "train", "test", "hard") })
  const SIZES = ["hard 1", "test 1", "train 2"]

  it.each(["canonical", "plain", "ms-swift", "openai"])("as %s keeps its splits, unless told not to", async (to) => {
    const { out } = await run(source(), { to })
    const read = await run(out)
    expect(sizesOf(read)).toEqual(SIZES)
    const name = to === "canonical" ? "set" : "out"
    expect(inOrder(await run(out, { read: { [name]: { split: null } } }))).toEqual(Array(4).fill(undefined))
  })

  it("has no splits if its manifest has none, whatever its folders and columns say", async () => {
    const task = (domain, split) => JSON.stringify({ prompt: chat().messages.slice(0, 1), answer: "1", domain, split })
    const folder = folderOf({ "a.jsonl": `${task("eval", "test")}\n${task("train", "train")}\n` })
    const { out } = await run(folder, { to: "verl", splitBy: ["domain"], read: { set: { split: null } } })
    expect(inOrder(await run(out))).toEqual([undefined, undefined])
  })

  it("takes the split that a plain row was edited to", async () => {
    const { out, manifest } = await run(source(), { to: "plain" })
    const { path } = manifest.shards.find(({ split }) => split === "train")
    edit(join(out, path), (text) => String(text).replace('"split":"train"', '"split":"test"'))
    expect(sizesOf(await run(out))).toEqual(["hard 1", "test 2", "train 1"])
  })

  it("takes no other mapping if it is canonical", async () => {
    const { out } = await run(source())
    expect((await run(out, { read: { set: { split: "x" } } })).error.message).toContain("takes no --read")
  })

  it.each(["ms-swift", "llama-factory", "trl", "verl", "openai", "webdataset"])(
    "as %s offers no training when all rows are held out",
    async (to) => {
      const { out } = await run(folderOf({ "test.jsonl": ROW }), { to })
      const use = /## Use\n([\s\S]*?)## Configs/.exec(fs.readFileSync(join(out, "README.md"), "utf8"))[1]
      expect(use).toContain("no train rows")
      expect(use).not.toContain("```")
    },
  )
})

describe("a dataset's own layout", () => {
  async function openVisTool(...paths) {
    const folder = await snapshot("openvistool")
    const rows = linesOf(join(folder, "data/chart.jsonl"))
    fs.rmSync(join(folder, "data"), { recursive: true })
    for (const [at, path] of paths.entries()) put(join(folder, path), asLines([rows[at]]))
    return folder
  }

  it("keeps the splits of its files' names", async () => {
    const { out } = await run(await openVisTool("data/train.jsonl", "data/test.jsonl"), { to: "openvistool" })
    expect(sizesOf(await run(out))).toEqual(["test 1", "train 1"])
  })

  it("refuses to join two splits in one file", async () => {
    const folder = await openVisTool("data/train/chart.jsonl", "data/test/chart.jsonl")
    expect((await run(folder, { to: "openvistool" })).error.message).toContain("--only-split")
    expect((await run(folder, { to: "openvistool", onlySplit: ["test"] })).manifest.rows.written).toBe(1)
  })
})

describe("a folder of save_to_disk", () => {
  // Files are told by their content, so lines of JSON can stand for Arrow.
  const DATA = "data-00000-of-00001.arrow"
  const state = (more = {}) => JSON.stringify({ _data_files: [{ filename: DATA }], ...more })

  it("gives the files that its state lists, and warns of any other but a cache", async () => {
    const others = { "cache-0123456789abcdef_00000_of_00002.arrow": ROW, "data-00000-of-00002.arrow": ROW }
    const { rows, warnings } = await run(folderOf({ "state.json": state(), [DATA]: ROW, ...others }))
    expect(rows.map(({ id }) => id)).toEqual([`set/${DATA}#0`])
    expect(warnings).toMatchObject([{ code: "file-skipped", file: "data-00000-of-00002.arrow" }])
  })

  it("has the splits of its DatasetDict", async () => {
    const splits = ["train", "unseen"]
    const files = splits.flatMap((split) => [
      [`${split}/state.json`, state()],
      [`${split}/${DATA}`, ROW],
    ])
    const folder = folderOf({ "dataset_dict.json": JSON.stringify({ splits }), ...Object.fromEntries(files) })
    expect(inOrder(await run(folder))).toEqual(splits)
    fs.rmSync(join(folder, "unseen"), { recursive: true })
    expect((await run(folder)).error.message).toMatch(/unseen.*is missing/)
  })

  it.each([
    [{ "state.json": state(), "other.arrow": ROW }, "is missing"],
    [{ "state.json": state({ _indices_data_files: [{ filename: "indices.arrow" }] }), [DATA]: ROW }, "save it again"],
  ])("stops the run where its rows cannot be told (%#)", async (files, message) => {
    expect((await run(folderOf(files))).error.message).toContain(message)
  })
})
