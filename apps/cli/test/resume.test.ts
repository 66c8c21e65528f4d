import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { beforeAll, expect, it } from "vitest"
import {
  CLI,
  filesOf,
  hashesOf,
  scratch,
  snapshot,
  stampsOf,
  start,
  succeed,
  trajmill,
  writeFile,
  writtenSince,
} from "./helpers.ts"
import { converted } from "./in-process.ts"

let large
let expected
beforeAll(async () => {
  large = await snapshot("onesearch", { preset: "bench", scale: 0.25 })
  expected = hashesOf(await converted(large))
})

const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : [])

/** Starts a conversion, and freezes it once it has stored more media. */
async function caughtWriting(out, flags = []) {
  const folders = namesIn(join(out, "media")).length
  const run = start(process.execPath, [CLI, "convert", large, "--out", out, ...flags])
  while (namesIn(join(out, "media")).length <= folders + 10 && run.child.exitCode === null) await setTimeout(1)
  run.child.kill("SIGSTOP")
  return run
}

it.each([
  ["SIGKILL", null],
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("goes on after %s, and the previous dataset stays whole until then", async (signal, status) => {
  const out = await converted(await snapshot("onesearch"))
  const previous = hashesOf(out)
  const run = await caughtWriting(out)
  run.child.kill(signal)
  run.child.kill("SIGCONT")
  expect((await run.done).status).toBe(status)
  expect(hashesOf(out)).toMatchObject(previous)
  await succeed(["verify", out, "--full"])

  const stamps = stampsOf(out)
  await succeed(["convert", large, "--out", out])
  expect(hashesOf(out)).toEqual(expected)
  expect(writtenSince(stamps, out).filter((path) => path.startsWith("media/") && path in stamps)).toEqual([])
})

it("refuses a second run into the same folder, and the first is unharmed", async () => {
  const out = scratch()
  const first = await caughtWriting(out)
  const second = await trajmill(["convert", large, "--out", out])
  first.child.kill("SIGCONT")
  expect(second).toMatchObject({
    status: 3,
    stderr: expect.stringContaining(`another run is writing it (process ${first.child.pid}`),
  })
  expect((await first.done).status).toBe(0)
  expect(hashesOf(out)).toEqual(expected)
})

it("takes over from a run that died on another machine, and from a torn lock", async () => {
  const out = scratch()
  writeFile(join(out, ".trajmill/locks/a"), JSON.stringify({ host: "elsewhere", pid: 1, started: "1", beat: 0 }))
  writeFile(join(out, ".trajmill/locks/b"), '{"host":')
  await succeed(["convert", await snapshot("vc-tooler"), "--out", out])
  expect(namesIn(join(out, ".trajmill/locks"))).toEqual([])
})

it("never cleans other people's files", async () => {
  const source = await snapshot("vc-tooler")
  const foreign = scratch()
  writeFile(join(foreign, "data/thesis.parquet"), "mine")
  expect(await trajmill(["convert", source, "--out", foreign])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("thesis"),
  })
  expect(readdirSync(foreign)).toEqual(["data"])

  const out = await converted(source)
  const added = ["notes.txt", "data/vc-tooler/mine.parquet", "media/00/cat.png", "train.jsonl"]
  for (const path of added) writeFile(join(out, path), "mine")
  const tasks = await snapshot("onesearch")
  await succeed(["convert", tasks, "--out", out, "--media", "pack"])
  expect(filesOf(out)).toEqual([...filesOf(await converted(tasks, "--media", "pack")), ...added].sort())
  expect((await trajmill(["convert", tasks, "--out", out, "--to", "onesearch"])).stderr).toContain("train.jsonl")
  expect(readFileSync(join(out, "train.jsonl"), "utf8")).toBe("mine")
})
