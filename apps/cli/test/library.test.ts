import { existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import { Effect, Stream } from "effect"
import { expect, it } from "vitest"
import * as library from "../../../dist/library.js"
import { convertedOn, hashesOf, scratch, sha256, snapshot } from "./helpers.ts"
import { converted } from "./in-process.ts"

const { convert, effects, read, stages, validate } = library

async function collect(dataset) {
  const rows = []
  for await (const row of dataset) rows.push(row)
  return rows
}

it("exports what it has promised", () => {
  const names = [
    "FileError",
    "GateFailed",
    "Trajectory",
    "UsageError",
    "convert",
    "effects",
    "read",
    "stages",
    "validate",
  ]
  expect(Object.keys(library).sort()).toEqual(names)
})

it("converts as the command does, and fails with its own errors", async () => {
  const [source, out] = [await snapshot("openvistool"), scratch()]
  await convert({ sources: [source], out, splitBy: ["domain"], shardSize: "200kB" })
  expect(hashesOf(out)).toEqual(hashesOf(await convertedOn(1, source, "--split-by", "domain", "--shard-size", "200kB")))
  await expect(convert({ sources: [source], out, formt: "jsonl" })).rejects.toBeInstanceOf(library.UsageError)
  await expect(convert({ sources: [scratch()], out })).rejects.toBeInstanceOf(library.FileError)
  await expect(convert({ sources: [source], out, expectRows: { openvistool: 1 } })).rejects.toBeInstanceOf(
    library.GateFailed,
  )
  expect(await validate({ sources: [source], expectRows: { openvistool: 1 } })).toMatchObject({
    ok: false,
    rows: { read: 60 },
  })
})

it("stops on a signal, and leaves no lock", async () => {
  const [source, out, stop] = [await snapshot("onesearch"), scratch(), new AbortController()]
  const running = convert({ sources: [source], out }, { signal: stop.signal })
  const watch = setInterval(() => existsSync(join(out, ".trajmill/locks")) && stop.abort(new Error("enough")), 1)
  await expect(running.finally(() => clearInterval(watch))).rejects.toThrow("enough")
  expect(existsSync(join(out, ".trajmill/locks"))).toBe(false)
  expect((await convert({ sources: [source], out })).rows.written).toBe(16)
})

it.each(["files", "embed", "pack", "reference"])("reads rows, and media by hash, from --media %s", async (media) => {
  const [tasks, moved] = [await snapshot("onesearch"), scratch("moved")]
  const out = await converted([tasks, await snapshot("vc-tooler")], "--media", media)
  renameSync(tasks, moved)
  const options = { mediaRoot: { onesearch: moved } }
  const dataset = read(out, options)
  const hashes = []
  for await (const row of dataset) {
    for (const item of row.media) expect(sha256(await dataset.media(item.sha256))).toBe(item.sha256)
    hashes.push(row.media[0]?.sha256)
  }
  expect(hashes).toHaveLength(56)
  expect(sha256(await read(out, options).media(hashes[20]))).toBe(hashes[20])
  await expect(dataset.media("0".repeat(64))).rejects.toThrow("has no media")
})

it("serves Effect's callers, with streams and stages", async () => {
  const out = await converted(await snapshot("onesearch"), "--format", "arrow")
  const first = await Effect.runPromise(effects.read(out).pipe(Stream.take(2), Stream.runCollect))
  expect([...first]).toEqual((await collect(read(out))).slice(0, 2))

  const turns = (...roles) => ({ messages: roles.map((role) => ({ role, content: "Text." })) })
  const records = Stream.make(turns("user", "assistant"), turns("user", "tool_response", "assistant"), 7)
  const checked = await Effect.runPromise(records.pipe(stages.decode("ms-swift"), stages.validate, Stream.runCollect))
  expect([...checked].map(({ row, problems }) => row?.messages.length ?? problems[0].code)).toEqual([
    2,
    "result-without-call",
    "row-shape",
  ])
})
