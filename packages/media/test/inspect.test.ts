import { createHash } from "node:crypto"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { Storages } from "@trajmill/io/open/storages"
import { afterAll, expect, it } from "vitest"
import { factsOf, inspect, probedOf } from "../src/inspect.ts"
import { nearMiss } from "../src/near-miss.ts"
import { keyOfEntry } from "../src/paths.ts"

const JPEG = readFileSync(new URL("../../io/test/fixtures/media/plain.jpg", import.meta.url))

async function inspected(bytes) {
  const stored = []
  const result = await inspect(
    () => bytes,
    "structure",
    async (path) => void stored.push(path),
  )
  return { result, stored }
}

it("stores a sound image under its hash, and knows its facts", async () => {
  const { result, stored } = await inspected(JPEG)
  const sha256 = createHash("sha256").update(JPEG).digest("hex")
  expect(factsOf(result)).toMatchObject({ sha256, mime: "image/jpeg", bytes: JPEG.length })
  expect(probedOf(factsOf(result))).toEqual(result)
  expect(stored).toEqual([expect.stringMatching(new RegExp(`^media/.*${sha256}\\.jpg$`))])
})

it("stores nothing of a damaged one, and takes a failed read for no fault of the image", async () => {
  expect(await inspected(JPEG.subarray(0, JPEG.length >> 1))).toMatchObject({
    result: { code: "media-truncated" },
    stored: [],
  })
  await expect(inspect(() => Promise.reject(new Error("no disk")), "structure")).rejects.toThrow("no disk")
})

it("gives the spellings of one archive entry one key", () => {
  const spellings = ["é/a.png", "./é/a.png", "/é//a.png", "é\\a.png", "e\u0301/b/../a.png"]
  expect(new Set(spellings.map(keyOfEntry))).toEqual(new Set(["é/a.png"]))
})

const top = mkdtempSync(join(tmpdir(), "trajmill-media-"))
afterAll(() => rmSync(top, { recursive: true }))

it.each([
  ["set/pictures/a.png", /folder "pictures\/" has it: add --media-root set=PATH/],
  ["a.png", /The folder above has it/],
  ["set/a.png/frame.png", /It is a folder/],
])("says what to do when a.png is at %s", async (path, advice) => {
  const folder = mkdtempSync(join(top, "t"))
  for (const made of [join(folder, "set"), dirname(join(folder, path))]) mkdirSync(made, { recursive: true })
  writeFileSync(join(folder, path), "")
  const storages = new Storages()
  expect(await nearMiss(storages, [await storages.resolve(join(folder, "set"))], "a.png", "set")).toMatch(advice)
})
