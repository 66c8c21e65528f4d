import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { Storages } from "@trajmill/io/storage/storages"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { afterAll } from "vitest"
import { convert } from "../src/convert.ts"
import { inline } from "../src/execution/inline.ts"

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "trajmill-inputs-")))
afterAll(() => fs.rmSync(top, { recursive: true, force: true }))

/** A folder that does not exist yet, alone in its parent. */
export const fresh = (name = "in") => join(fs.mkdtempSync(join(top, "t")), name)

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

const originals = new Map()

/** A copy of an invented snapshot, which the test may alter. */
export async function snapshot(name) {
  if (!originals.has(name)) {
    const folder = fresh()
    await writeSnapshot(name, folder, { scale: name === "onesearch" ? 0.5 : 0.2 })
    originals.set(name, folder)
  }
  const copy = fresh()
  fs.cpSync(originals.get(name), copy, { recursive: true })
  return copy
}

/** Converts on this thread. A foreseeable failure is a result; a crash is thrown. */
export async function run(source, options = {}) {
  const out = fresh("out")
  const format = options.to ? {} : { format: "jsonl" }
  const all = { sources: [source].flat(), out, maxRejects: { percent: 100 }, ...format, ...options }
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
