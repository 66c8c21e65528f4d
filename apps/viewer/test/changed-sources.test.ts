import { appendFileSync, readFileSync, writeFileSync } from "node:fs"
import { expect, it } from "vitest"
import { scratch } from "./helpers.ts"
import { failureOf, withViewer } from "./in-process.ts"

const at = scratch()
const line = (answer) => `${JSON.stringify({ question: "What is it?", answer })}\n`

it.each(["a raw source", "a lone shard"])("says that the rows of %s are old once it has changed", async (kind) => {
  const exportRows = async () => expect(await failureOf({ sources: [at("rows.jsonl")], out: at("out") })).toBeNull()
  writeFileSync(at("rows.jsonl"), line("A circle."))
  await exportRows()
  const [shard] = JSON.parse(readFileSync(at("out", "manifest.json"), "utf8")).shards
  const source = kind === "a raw source" ? at("rows.jsonl") : at("out", shard.path)
  await withViewer({ sources: [source] }, async ({ api }) => {
    expect((await api("status")).renewal).toBeNull()
    appendFileSync(at("rows.jsonl"), line("A square."))
    await exportRows()
    await expect.poll(async () => (await api("status")).renewal, { timeout: 30_000 }).toContain(`${source} has changed`)
  })
})
