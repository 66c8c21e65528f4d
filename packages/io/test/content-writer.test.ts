import { mkdtempSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it } from "vitest"
import { Storages } from "../src/open/storages.ts"
import { ContentWriter, RUN_BEGAN } from "../src/storage/content-writer.ts"

const BEGAN = 1_000_000_000_000

/** Stores "right" where a file of the same size lies already, and gives what the file holds afterwards. */
async function storedOverFileFrom(time) {
  const folder = mkdtempSync(join(tmpdir(), "t"))
  const file = join(folder, "ab")
  writeFileSync(file, "wrong")
  utimesSync(file, new Date(time), new Date(time))
  expect(statSync(file).mtimeMs).toBe(time)

  const storages = new Storages()
  const disk = await storages.open(await storages.resolve(folder))
  const storage = Object.create(disk)
  // No program can set the time at which a file last changed.
  storage.stat = async (path) => (path === RUN_BEGAN ? { changed: BEGAN } : disk.stat(path))
  const writer = new ContentWriter(storage)
  await writer.put("ab", Buffer.from("right"))
  await writer.finish()
  return readFileSync(file, "utf8")
}

it("mends a file that is older than the run", async () => {
  expect(await storedOverFileFrom(BEGAN - 1000)).toBe("right")
})

it("mends a file from the clock's tick in which the run began, since it may be older", async () => {
  expect(await storedOverFileFrom(BEGAN)).toBe("right")
})

it("trusts a file that is younger than the run", async () => {
  expect(await storedOverFileFrom(BEGAN + 1000)).toBe("wrong")
})
