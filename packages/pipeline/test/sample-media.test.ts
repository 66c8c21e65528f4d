import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { asLines, fresh, numberedPicture, put, run } from "./inputs-support.ts"

/** A folder named `set`. A number stands for a picture, and an object for a row. */
function folderOf(files) {
  const folder = fresh("set")
  for (const [path, content] of Object.entries(files))
    put(join(folder, path), typeof content === "number" ? numberedPicture(content) : asLines([content].flat()))
  return folder
}

const ROW = { question: "Colour?", response: "Teal." }
const pathsOf = ({ rows }) => rows.map(({ media }) => media.map(({ path }) => path))

it.each([
  [{ "a.json": ROW, "a.jpg": 0, "a.v2.json": ROW, "a.v2.jpg": 1, "b.json": ROW }, [["a.jpg"], ["a.v2.jpg"], []]],
  [{ "data/a.jpg.json": ROW, "data/a.jpg": 0 }, [["data/a.jpg"]]],
  [{ "a.json": { ...ROW, question: "<image> or <image>?" }, "a.10.jpg": 0, "a.2.jpg": 1 }, [["a.2.jpg", "a.10.jpg"]]],
  [{ "a.json": { ...ROW, image: "b.jpg" }, "a.jpg": 0, "b.jpg": 1 }, [["b.jpg"]]],
  [{ "a.json": [ROW, ROW], "a.jpg": 0 }, [[], []]],
  [{ "train/metadata.jsonl": { ...ROW, file_name: "a.jpg" }, "train/a.jpg": 0, "a.jpg": 1 }, [["train/a.jpg"]]],
])("gives rows the media that their folder's layout does (%#)", async (files, paths) => {
  expect(pathsOf(await run(folderOf(files)))).toEqual(paths)
})

it("reads a row again when a picture appears beside it", async () => {
  const file = join(folderOf({ "a.json": ROW }), "a.json")
  const options = { cacheDir: fresh("cache") }
  expect(pathsOf(await run(file, options))).toEqual([[]])
  put(file.replace(/json$/, "jpg"), numberedPicture(0))
  expect(pathsOf(await run(file, options))).toEqual([["a.jpg"]])
})

it("rejects a row with several files in no order, unless it is to show none", async () => {
  const folder = folderOf({ "a.json": ROW, "a.jpg": 0, "a.mask.jpg": 1 })
  expect((await run(folder)).rejects).toMatchObject([{ code: "media-unshown" }])
  expect(pathsOf(await run(folder, { read: { set: { images: null } } }))).toEqual([[]])
})

it("rejects a row whose script leaves its picture out", async () => {
  const body = 'export default (row) => ({ messages: [{ role: "user", content: row.question }] })'
  const read = { set: put(fresh("read.mjs"), body) }
  expect((await run(folderOf({ "a.json": ROW, "a.jpg": 0 }), { read })).rejects).toMatchObject([
    { code: "media-unshown" },
  ])
})

it("reads results in a reply with the example that their reject names", async () => {
  const step = "<code>\n```python\ncrop()\n```\n</code>\n<sandbox_output><image></sandbox_output>"
  const row = { image: ["0.jpg", "1.jpg"], question: "<image>Plate?", response: `<think>Small.${step}Clear.</think>B7` }
  const folder = folderOf({ "rows.jsonl": row, "0.jpg": 0, "1.jpg": 1 })
  const [script] = /examples\/\S+\.py/.exec((await run(folder)).rejects[0].message)
  const { rows } = await run(folder, { read: { set: fileURLToPath(new URL(`../../../${script}`, import.meta.url)) } })
  const plot = rows[0].messages.map(({ role, parts }) => `${role}:${parts.map(({ type }) => type)}`)
  expect(plot).toEqual(["user:image,text", "assistant:reasoning,tool_call", "tool:image", "assistant:reasoning,text"])
})

it("matches a benchmark's rows even if they could not be trained on", async () => {
  const turns = (reply) => [
    { role: "user", content: "<image>Plate?" },
    { role: "assistant", content: reply },
  ]
  const rowWith = (reply) => ({ "rows.jsonl": { messages: turns(reply), images: ["0.jpg"] }, "0.jpg": 0 })
  const benchmark = folderOf(rowWith("<code>f()</code><interpreter>7</interpreter>"))
  expect((await run(folderOf(rowWith("B7")), { decontaminate: [benchmark] })).manifest.rows.filtered).toBe(1)
})
