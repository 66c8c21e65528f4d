import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { asLines, chat, fresh, pictured, put } from "./inputs-support.ts"
import { convertWith, hashesOf, watchedStorages } from "./watched-storage.ts"

const convert = (options, watch) => convertWith(watchedStorages(watch), options)

/** Starts a run, and holds it at the first write that `isTime` accepts. Gives a function that lets it end. */
async function heldRun(options, isTime) {
  let release
  const released = new Promise((resolve) => (release = resolve))
  let running
  await new Promise((held) => {
    const onWrite = (step, path) => {
      if (!isTime(step, String(path))) return undefined
      held()
      return released
    }
    running = convert(options, { onWrite })
  })
  return () => {
    release()
    return running
  }
}

it("keeps a run's orders while another, with the same rows, begins and ends", async () => {
  // So many that their shard is written in parts, which wait among the orders.
  const rows = Array.from({ length: 5000 }, () => chat())
  const shared = { sources: [put(fresh("set.jsonl"), asLines(rows))], cacheDir: fresh("cache") }
  const [slow, quick] = [fresh("slow"), fresh("quick")]
  const storages = watchedStorages()
  const cache = await storages.open(await storages.resolve(join(shared.cacheDir, "trajmill-cache")))
  const { open } = cache
  cache.open = async (path) => {
    if (path.startsWith("orders/") && !existsSync(quick)) await convert({ ...shared, out: quick })
    return open(path)
  }
  expect(await convertWith(storages, { ...shared, out: slow })).toHaveProperty("rows")
  expect(hashesOf(slow)).toEqual(hashesOf(quick))
})

it("keeps rows that one run has done with while another reads them, and drops them when none does", async () => {
  const [cacheDir, first, second] = [fresh("cache"), fresh("first"), fresh("second")]
  const [old, current] = [[pictured(fresh())], [pictured(fresh(), 2, 10)]]
  const kept = (folder) =>
    readdirSync(join(cacheDir, "trajmill-cache"), { recursive: true }).filter((path) => path.startsWith(`${folder}/`))
  await convert({ sources: old, cacheDir, out: first })
  const finish = await heldRun({ sources: old, cacheDir, out: second }, (_, path) => path.startsWith("media/"))
  await convert({ sources: current, cacheDir, out: first })
  expect(await finish()).toMatchObject({ rows: { written: 4 } })
  expect(kept("fragments")).toHaveLength(2)

  await convert({ sources: current, cacheDir, out: second })
  expect([kept("fragments").length, kept("orders").length]).toEqual([1, 0])
})

it("waits for a run that is pruning", async () => {
  const [cacheDir, first] = [fresh("cache"), fresh("first")]
  const old = [pictured(fresh())]
  await convert({ sources: old, cacheDir, out: first })
  const isPruning = (step, path) => step === "remove" && path.includes("fragments/")
  const finish = await heldRun({ sources: [pictured(fresh(), 2, 10)], cacheDir, out: first }, isPruning)
  // The prune goes on as soon as the newcomer looks at its lease or, if it does not wait, has chosen its fragments.
  const onRead = (file) => file.includes("/pruning/") && void finish()
  const onWrite = (_, path) => String(path).startsWith("media/") && finish()
  expect(await convert({ sources: old, cacheDir, out: fresh("second") }, { onRead, onWrite })).toHaveProperty("rows")
  await finish()
})
