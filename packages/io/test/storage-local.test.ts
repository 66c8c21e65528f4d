import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import { nameOfUri, parentUri, Storages } from "../src/open/storages.ts"
import { filled, readsAsStorage, writesAsStorage } from "./storage-suite.ts"

const scratch = mkdtempSync(join(tmpdir(), "trajmill-storage-"))
afterAll(() => rmSync(scratch, { recursive: true }))

const storages = new Storages()
const at = async (folder: string) => storages.open(await storages.resolve(folder))
const fresh = () => mkdtempSync(join(scratch, "a b%"))

describe("local storage", () => {
  readsAsStorage(async (files) => {
    const folder = fresh()
    const storage = await filled(await at(folder), files)
    rmSync(join(folder, ".trajmill"), { recursive: true })
    return storage
  })
  writesAsStorage(() => at(fresh()))

  it("lets links in the Hub's cache lead to its blobs, and nowhere else", async () => {
    const cache = fresh()
    const snapshot = join(cache, "datasets--lab--set/snapshots", "a".repeat(40))
    mkdirSync(snapshot, { recursive: true })
    for (const [name, target] of [
      ["own", "datasets--lab--set/blobs/1"],
      ["shared", "blobs/ab/2"],
      ["stray", "token"],
    ]) {
      mkdirSync(dirname(join(cache, target)), { recursive: true })
      writeFileSync(join(cache, target), name)
      symlinkSync(join(cache, target), join(snapshot, name))
    }
    const storage = await at(snapshot)
    expect([await storage.escapes("own"), await storage.escapes("shared")]).toEqual([undefined, undefined])
    expect(await storage.escapes("stray")).toMatch(/token$/)
  })
})

it("knows the name in a URI, and where each kind of storage ends", () => {
  const repository = `hf://datasets/lab/set@${"a".repeat(40)}`
  const tops = [repository, "s3://bucket", "file:///"]
  expect(tops.map(parentUri)).toEqual([undefined, undefined, undefined])
  expect(tops.map(nameOfUri)).toEqual(["set", "bucket", undefined])
  expect(parentUri(`${repository}/a%20b`)).toEqual({ uri: repository, name: "a b" })
  expect(nameOfUri("s3://bucket/a/b")).toBe("b")
})
