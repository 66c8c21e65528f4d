import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { convert } from "@trajmill/pipeline/convert"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished } from "vitest"
import { findStored, storedPart } from "../src/data/stored.ts"

it("shows the text of an exception for as long as the folder has it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "trajmill-withheld-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const source = join(folder, "set.jsonl")
  const out = join(folder, "out")
  writeFileSync(source, '{"question": "Tide?", "response": "Low."}\n'.repeat(2))
  let calls = 0
  function failOnce(row) {
    if (++calls === 1) throw new Error("401 for hunter2")
    return row
  }
  const storages = new Storages()
  const options = { sources: [source], out, transform: [failOnce], maxRejects: { rows: 1 } }
  await Effect.runPromise(Effect.provide(convert(options), inline(storages)))
  const message = async () => (await storedPart(await findStored(storages, out))).findings[0].message

  expect(await message()).toContain("401 for hunter2")
  rmSync(join(out, ".trajmill"), { recursive: true })
  expect(await message()).toMatch(/: Error$/)
})
