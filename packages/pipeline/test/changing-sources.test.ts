import * as fs from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { asLines, chat, edit, fresh, numberedPicture, pictured, put, snapshot, treeOf } from "./inputs-support.ts"
import { convertWith, hashesOf, watchedStorages } from "./watched-storage.ts"

const CHANGED = { _tag: "FileError", message: expect.stringMatching(/changed during the run/) }

/** Rows of one size whatever the word, in more than one slice. */
const rowsSaying = (word) => asLines(Array.from({ length: 100 }, (_, id) => chat({ id, note: word.repeat(40_000) })))

function replace(file, content) {
  const { atime, mtime } = fs.statSync(file)
  fs.utimesSync(put(`${file}.new`, content), atime, mtime)
  fs.renameSync(`${file}.new`, file)
}

/** Converts, and calls `change` once, at the first write or read that `isTime` accepts. */
function convertAmid(options, isTime, change) {
  let changed = false
  const watch = (...words) => {
    if (changed || !isTime(...words)) return
    changed = true
    change()
  }
  return convertWith(watchedStorages({ onWrite: watch, onRead: watch }), options)
}

const afterFirstSlice = (step, path) => step === "finish" && path.startsWith("fragments/")

it.each([
  ["replaced, with its size and time kept", (file) => replace(file, rowsSaying("NEW"))],
  ["written over", (file) => put(file, rowsSaying("NEW"))],
  ["added to", (file) => fs.appendFileSync(file, asLines([chat({ id: "late" })]))],
  ["cut short", (file) => put(file, asLines([chat()]))],
])("stops when a data file is %s, and a rerun has only its new rows", async (_, change) => {
  const file = put(fresh("a.jsonl"), rowsSaying("OLD"))
  fs.utimesSync(file, 1e9, 1e9)
  const [out, clean] = [fresh("out"), fresh("clean")]
  // The first slice has its receipt by then.
  let slices = 0
  const amidSecond = (step, path) => afterFirstSlice(step, path) && ++slices === 2
  expect(await convertAmid({ sources: [file], out }, amidSecond, () => change(file))).toMatchObject(CHANGED)
  expect(hashesOf(out)).toEqual({})
  for (const folder of [out, clean]) await convertWith(watchedStorages(), { sources: [file], out: folder })
  expect(hashesOf(out)).toEqual(hashesOf(clean))
})

it.each([
  ["once its rows are read", (_, path) => String(path).includes("staged/")],
  ["between its slices", afterFirstSlice],
])("stops when a data file is removed %s, and the last dataset stays", async (_, isTime) => {
  const [file, out] = [put(fresh("a.jsonl"), rowsSaying("OLD")), fresh("out")]
  await convertWith(watchedStorages(), { sources: [pictured(fresh())], out })
  const before = treeOf(out)
  expect(await convertAmid({ sources: [file], out }, isTime, () => fs.rmSync(file))).toMatchObject(CHANGED)
  expect(treeOf(out)).toEqual(before)
})

it.each([0, 3])("stops when image %i changes as the first is being read", async (number) => {
  const folder = fresh()
  const options = { sources: [pictured(folder)], out: fresh("out") }
  const image = join(folder, `img/${number}.jpg`)
  fs.utimesSync(image, 1e9, 1e9)
  const result = await convertAmid(
    options,
    (file) => file.endsWith("0.jpg"),
    () => put(image, numberedPicture(9)),
  )
  expect(result).toMatchObject({ ...CHANGED, file: image })
})

it.each([0, 100])(
  "names an archive that changes after its directory was read, with %i percent of rejects allowed",
  async (percent) => {
    const source = await snapshot("onesearch")
    const archive = Object.keys(treeOf(source)).findLast((path) => path.endsWith(".zip"))
    const options = { sources: [source], out: fresh("out"), maxRejects: { percent } }
    const shift = () => edit(archive, (bytes) => Buffer.concat([Buffer.from("PK"), bytes]))
    const result = await convertAmid(options, (_, path) => String(path).startsWith("media/"), shift)
    expect(result).toMatchObject({ ...CHANGED, file: archive })
  },
)
