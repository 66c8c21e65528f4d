import { cpSync, existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import { FileError, fileError } from "@trajmill/io/errors"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { expect, it } from "vitest"
import { taskNamed } from "../src/tasks.ts"
import { contains, sourceVersions } from "./versions.ts"
import { convertWith, hashesOf, scratch, watchedStorages } from "./watched-storage.ts"

it.each([{ media: "files" }, { media: "pack", format: "jsonl" }, { media: "embed" }, { to: "openvistool" }])(
  "ends with a clean run's bytes after a failure at each write in turn: %j",
  async (options) => {
    const { earlier, edited: later } = await sourceVersions()
    const run = (source, out, watch) => convertWith(watchedStorages(watch), { ...options, sources: [source], out })
    const [before, clean] = [scratch("before"), scratch("clean")]
    await run(earlier, before)
    await run(later, clean)
    const [old, expected] = [hashesOf(before), hashesOf(clean)]

    let failures = 0
    for (let failAt = 0; ; failAt++) {
      const out = scratch("out")
      cpSync(before, out, { recursive: true })
      let writes = 0
      // Once the disk has failed it stays so, as after a kill; only the lock's removal gets through.
      const onWrite = (step, path) => {
        if (step === "remove" && String(path).includes("/locks/")) return
        if (writes++ >= failAt) throw fileError(out, "the disk is full.")
      }
      const result = await run(later, out, { onWrite })
      if (writes <= failAt) break
      if (result instanceof FileError) failures++

      const left = hashesOf(out)
      // A layout's files have fixed names, so it has no manifest while they are replaced.
      const withdrawn = options.to && !existsSync(join(out, "manifest.json"))
      expect(withdrawn || contains(left, old) || contains(left, expected), `after write ${failAt}`).toBe(true)
      expect((await run(later, out)).rows?.written, `after write ${failAt}`).toBe(3)
      expect(hashesOf(out), `after write ${failAt}`).toEqual(expected)
      rmSync(out, { recursive: true })
    }
    expect(failures).toBeGreaterThan(20)
  },
)

it("refuses a run that cannot fit, before it copies any media", async () => {
  const [source, out] = [scratch("source"), scratch("out")]
  await writeSnapshot("onesearch", source, { scale: 4 })
  const storages = watchedStorages()
  const output = await storages.open(await storages.resolve(out))
  output.freeBytes = async () => 10_000
  const result = await convertWith(storages, { sources: [source], out })
  expect(result.message).toMatch(/not enough free space: the run will write at least .* the disk has 10 kB/)
  expect(existsSync(join(out, "media"))).toBe(false)
})

it("reads no media on a rerun, and none for a second export through the same cache", async () => {
  const [source, cacheDir] = [scratch("source"), scratch("cache")]
  await writeSnapshot("onesearch", source)
  const archiveReads = async (options) => {
    let reads = 0
    const onRead = (file) => {
      if (file.startsWith(source) && file.endsWith(".zip")) reads++
    }
    const report = await convertWith(watchedStorages({ onRead }), { sources: [source], cacheDir, ...options })
    expect(report.rows.written).toBe(16)
    return reads
  }
  const out = scratch("out")
  expect(await archiveReads({ out })).toBeGreaterThan(0)
  expect(await archiveReads({ out })).toBe(0)
  for (const media of ["files", "embed", "pack", "reference"])
    expect(await archiveReads({ out: scratch(media), media })).toBe(0)
})

it.each([
  ["rows", "rows"],
  ["media", "media"],
  ["shard", "write"],
])("redoes its work when the version of the %s task rises", async (name, step) => {
  const task = taskNamed(name)
  const { earlier: source } = await sourceVersions()
  const options = { sources: [source], out: scratch("out") }
  await convertWith(watchedStorages(), options)
  task.version++
  const { work } = await convertWith(watchedStorages(), options).finally(() => task.version--)
  expect(work.find((count) => count.step === step)).toMatchObject({ units: 1, cached: 0 })
})
