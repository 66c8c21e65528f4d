import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { afterAll, expect, it } from "vitest"
import { commit, planCommit, straysInData } from "../src/commit.ts"
import { contentNamed } from "../src/layout.ts"
import { lockOutput } from "../src/lock.ts"
import { readManifest } from "../src/manifest.ts"
import { Output, requireOwnFolder } from "../src/output.ts"
import { stage, stageCover, stageIndex } from "../src/staging.ts"

const top = mkdtempSync(join(tmpdir(), "trajmill-store-"))
afterAll(() => rmSync(top, { recursive: true }))

async function emptyFolder() {
  const folder = mkdtempSync(join(top, "t"))
  const storages = new Storages()
  return { folder, storage: await storages.open(await storages.resolve(folder)) }
}

const listed = ({ path, bytes, sha256 }) => ({ path, bytes, sha256 })

/** Stages a dataset of one shard, and gives the function that commits it. */
async function prepare(storage, text) {
  const output = await Output.inspect(storage)
  const write = (sink) => sink.write(text)
  const shard = await stage(output, (sha256) => contentNamed("data/train", sha256, "jsonl"), write)
  const indexes = await Promise.all(
    ["rows", "media", "summary"].map((name) => stageIndex(output, name, async () => {})),
  )
  const [rows, media, summary] = indexes.map(listed)
  const manifest = {
    formatVersion: 1,
    generator: "trajmill 0.0.0",
    target: "canonical",
    format: "jsonl",
    options: {},
    rows: { read: 1, written: 1, rejected: 0, filtered: 0 },
    sources: [],
    findings: {},
    filtered: {},
    changes: {},
    media: {
      mode: "files",
      named: false,
      references: 0,
      referencedBytes: 0,
      distinct: 0,
      distinctBytes: 0,
      savedBytes: 0,
    },
    tables: {},
    shards: [{ ...listed(shard), rows: 1, partition: "all", split: "train" }],
    archives: [],
    index: { rows, media, summary },
    covers: ["README.md"],
  }
  const covers = [await stageCover(output, "README.md", `About ${text}`)]
  const publication = { manifest, arrivals: [shard, ...indexes], covers, looseMedia: [], usesMedia: () => false }
  const plan = await planCommit(output, publication)
  return () => commit(output, plan)
}

const publish = async (storage, text) => (await prepare(storage, text))()
const shardIn = async ({ folder, storage }) =>
  readFileSync(join(folder, (await readManifest(storage)).shards[0].path), "utf8")

it("leaves the old dataset whole until the commit, and then removes only its files", async () => {
  const place = await emptyFolder()
  const { folder, storage } = place
  await publish(storage, "old")
  writeFileSync(join(folder, "data/notes.txt"), "mine")
  const finish = await prepare(storage, "new")
  expect([await shardIn(place), readFileSync(join(folder, "README.md"), "utf8")]).toEqual(["old", "About old"])
  await finish()
  expect([await shardIn(place), readFileSync(join(folder, "README.md"), "utf8")]).toEqual(["new", "About new"])
  const named = (await readManifest(storage)).shards.map(({ path }) => path)
  expect(readdirSync(join(folder, "data"))).toHaveLength(2)
  expect(await straysInData(storage, named)).toEqual(["data/notes.txt"])
})

it("replaces no file that it did not write", async () => {
  const { folder, storage } = await emptyFolder()
  writeFileSync(join(folder, "README.md"), "mine")
  await expect(requireOwnFolder(storage)).rejects.toThrow(/holds other files \(README\.md\)/)
  await expect(prepare(storage, "new")).rejects.toThrow(/README\.md that trajmill did not write/)
  expect([readFileSync(join(folder, "README.md"), "utf8"), existsSync(join(folder, "manifest.json"))]).toEqual([
    "mine",
    false,
  ])
})

it("publishes nothing if another run has replaced the manifest meanwhile", async () => {
  const place = await emptyFolder()
  await publish(place.storage, "old")
  const finish = await prepare(place.storage, "slow")
  // As a run replaces it. A plain write can keep the file's time, which advances in ticks.
  const { version } = await place.storage.stat("manifest.json")
  await place.storage.replace("manifest.json", readFileSync(join(place.folder, "manifest.json")), version)
  await expect(finish()).rejects.toThrow(/another run replaced manifest\.json/)
  expect(await shardIn(place)).toBe("old")
})

it("takes another program's manifest for none, and refuses one of a later format", async () => {
  const { folder, storage } = await emptyFolder()
  await publish(storage, "rows")
  const ours = await readManifest(storage)
  writeFileSync(join(folder, "manifest.json"), JSON.stringify({ ...ours, formatVersion: 99 }))
  await expect(readManifest(storage)).rejects.toThrow(/99/)
  const other = await emptyFolder()
  mkdirSync(join(other.folder, "data"))
  writeFileSync(join(other.folder, "manifest.json"), '{"name": "an extension"}')
  expect(await readManifest(other.storage)).toBeUndefined()
})

it("lets one run hold a folder at a time", async () => {
  const { storage } = await emptyFolder()
  const locking = Effect.scoped(lockOutput(storage))
  const second = Effect.scoped(Effect.zipRight(lockOutput(storage), Effect.flip(locking)))
  expect((await Effect.runPromise(second)).message).toMatch(/is locked: another run is writing it/)
  expect(await Effect.runPromise(locking)).toMatch(/locks/)
})
