import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { DIALECTS } from "@trajmill/dialects/registry/dialects"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { convert } from "@trajmill/pipeline/convert"
import { STEP_KINDS } from "@trajmill/pipeline/steps/steps"
import * as Effect from "effect/Effect"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { idsIn, reasonsIn, tableOf } from "../../../packages/pipeline/test/table-support.ts"
import { manifestOf, ROOT, rowsOf, scratch, trajmill, writeFile } from "./helpers.ts"
import { chart, chat, source } from "./select-helpers.ts"

// Beside this file, so that the examples find the packages that they import.
const folder = mkdtempSync(join(import.meta.dirname, ".examples-"))
afterAll(() => rmSync(folder, { recursive: true }))

/** What the page's example of that file exports. */
async function example(name) {
  const page = readFileSync(join(ROOT, "docs/architecture.md"), "utf8")
  const [, path, code] = page.match(new RegExp(`\`\`\`ts\n// (packages/\\S+/${name})\n(.*?)\`\`\``, "s"))
  const file = join(folder, name.replace("/", "-"))
  writeFileSync(
    file,
    code.replace(/from "(\.[^"]+)"/g, (_, from) => `from ${JSON.stringify(join(ROOT, dirname(path), from))}`),
  )
  return Object.values(await import(file))[0]
}

function register(list, entry) {
  list.push(entry)
  onTestFinished(() => list.pop())
}

async function written(file, options) {
  const out = scratch()
  const all = { sources: [file], out, format: "jsonl", minRows: 0, ...options }
  await Effect.runPromise(Effect.provide(convert(all), inline(new Storages())))
  return out
}

it("adds a step whose effect --max-tokens and diff see", async () => {
  register(STEP_KINDS, await example("sign.ts"))
  const file = await source("set", [chat("a")])
  const transform = [{ sign: " (checked)".repeat(100) }]
  const [before, after] = [await written(file, { maxTokens: 100 }), await written(file, { transform })]
  expect((await rowsOf(after))[0].messages[1].parts[0].text).toMatch(/^A chart\. \(checked\)/)
  expect(manifestOf(before).filtered).toEqual({})
  expect(manifestOf(await written(file, { transform, maxTokens: 100 })).filtered).toEqual({ "too-long": 1 })
  const { rows } = JSON.parse((await trajmill(["diff", before, after, "--json"])).stdout)
  expect(rows.changed).toEqual([{ id: "set/a", fields: ["messages"] }])
})

it("adds a filter and a table operation, which account for each row", async () => {
  const table = tableOf([
    { id: "two", calls: ["crop", "zoom"], turns: 6 },
    { id: "short", calls: [], turns: 2 },
    { id: "one", calls: ["crop", "crop"], turns: 8 },
  ])
  const filtered = (await example("one-tool.ts")).run(table)
  expect([idsIn(filtered.table), reasonsIn(filtered)]).toEqual([["short", "one"], { two: "several-tools" }])
  const chosen = (await example("longest.ts"))(2).run(table)
  expect([idsIn(chosen.table), reasonsIn(chosen)]).toEqual([["two", "one"], { short: "not-longest" }])
})

it("adds a dialect that damages nothing", async () => {
  register(DIALECTS, await example("picture-qa/dialect.ts"))
  const region = '{"zoom": 2.0, "node": 12345678901234567890}'
  const record = `{"qid": "q", "picture": "p.png", "ask": "Is <image> a tag?", "region": ${region}, "reply": "Yes.", "score": 1.0}`
  const file = writeFile(scratch("set.jsonl"), record)
  writeFile(join(dirname(file), "p.png"), await chart("p"))
  const [row] = await rowsOf(await written(file))
  expect(row.messages[0].parts.map(({ type, text }) => text ?? type)).toEqual(["image", "Is <image> a tag?"])
  expect([row.id, row.messages[1].parts[0].arguments]).toEqual(["set/q", region])
  expect(row.extra).toMatch(/^\{"score": ?1\.0\}$/)
})

it("adds a target", async () => {
  register(EXPORTERS, await example("captions/exporter.ts"))
  const out = await written(await source("set", [chat("a", ["a.png"]), chat("b")]), { to: "captions" })
  expect(await rowsOf(out)).toEqual([{ image: expect.stringMatching(/^media\/.*\.png$/), caption: "A chart." }])
  expect(manifestOf(out).filtered).toEqual({ "no-caption": 1 })
})
