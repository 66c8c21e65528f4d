import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { loadFormat } from "@trajmill/io/open/formats"
import { Storages } from "@trajmill/io/open/storages"
import { writeMeasured } from "@trajmill/io/storage/writing"
import { ZipWriter } from "@trajmill/io/zip/write"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { convert } from "../src/convert.ts"

/** A folder that does not exist yet, alone in its parent. */
export const fresh = (name = "in") => join(fs.mkdtempSync(join(tmpdir(), "t")), name)

export function put(file, content) {
  fs.mkdirSync(dirname(file), { recursive: true })
  fs.writeFileSync(file, content)
  return file
}

export const edit = (file, change) => put(file, change(fs.readFileSync(file)))
export const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("")
export const linesOf = (file) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))

export const picture = (name = "plain.jpg") =>
  fs.readFileSync(new URL(`../../io/test/fixtures/media/${name}`, import.meta.url))

export const chat = (more = {}) => ({
  messages: [
    { role: "user", content: `${"<image>".repeat(more.images?.length ?? 0)}What is it?` },
    { role: "assistant", content: "A circle." },
  ],
  ...more,
})

/** A distinct small image for each number. */
export const numberedPicture = (number) => {
  const jpeg = picture()
  const comment = Buffer.from(`\xff\xfe\x00\x0a${String(number).padStart(8)}`, "latin1")
  return Buffer.concat([jpeg.subarray(0, 2), comment, jpeg.subarray(2)])
}

export const embedded = (number) => `data:image/jpeg;base64,${numberedPicture(number).toString("base64")}`

/** Writes rows with an image each, and gives their file. */
export function pictured(folder, count = 4, first = 0) {
  const numbers = Array.from({ length: count }, (_, at) => first + at)
  for (const number of numbers) put(join(folder, `img/${number}.jpg`), numberedPicture(number))
  return put(
    join(folder, "a.jsonl"),
    asLines(numbers.map((number) => chat({ id: `r${number}`, images: [`img/${number}.jpg`] }))),
  )
}

/** Each file's bytes and each link's target below a folder, outside `.trajmill/`. No link is followed. */
export function treeOf(folder, tree = {}) {
  for (const entry of fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : []) {
    const path = join(folder, entry.name)
    if (entry.isSymbolicLink()) tree[path] = `-> ${fs.readlinkSync(path)}`
    else if (entry.isFile()) tree[path] = fs.readFileSync(path, "base64")
    else if (entry.name !== ".trajmill") treeOf(path, tree)
  }
  return tree
}

/** The bytes that a writer puts into a file. */
async function writtenBy(write) {
  const [storages, file] = [new Storages(), put(fresh("file"), "")]
  const storage = await storages.open(await storages.resolve(dirname(file)))
  await writeMeasured(storage, "file", write)
  return fs.readFileSync(file)
}

export const tableOf = (columns, records) =>
  writtenBy(async (sink) => {
    const writer = await (await loadFormat("parquet")).open(sink, columns)
    for (const record of records) await writer.add(record, 1)
    await writer.end()
  })

export const zipOf = (entries) =>
  writtenBy(async (sink) => {
    const zip = new ZipWriter(sink)
    for (const [name, bytes] of Object.entries(entries)) await zip.add(name, bytes)
    await zip.end()
  })

export function link(path, target) {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.symlinkSync(target, path)
  return path
}

/** A copy of an invented snapshot, which the test may alter. */
export async function snapshot(name) {
  const copy = fresh()
  await copySnapshot(name, copy, { scale: name === "onesearch" ? 0.5 : 0.2 })
  return copy
}

/** Converts on this thread. A foreseeable failure is a result; a crash is thrown. */
export async function run(source, options = {}) {
  const { out = fresh("out") } = options
  const format = options.to ? {} : { format: "jsonl" }
  const all = { sources: [source].flat(), out, maxRejects: { percent: 100 }, minRows: 0, ...format, ...options }
  const exit = await Effect.runPromiseExit(Effect.provide(convert(all), inline(new Storages())))
  if (Exit.isFailure(exit)) {
    if (!Cause.isFailure(exit.cause)) throw Cause.squash(exit.cause)
    return { out, error: Cause.squash(exit.cause) }
  }
  const manifest = JSON.parse(fs.readFileSync(join(out, "manifest.json"), "utf8"))
  const listed = (name) => (fs.existsSync(join(out, name)) ? linesOf(join(out, name)) : [])
  const rows = options.to ? [] : manifest.shards.flatMap(({ path }) => listed(path))
  return { out, manifest, rows, rejects: listed("rejects.jsonl"), warnings: listed("warnings.jsonl") }
}
