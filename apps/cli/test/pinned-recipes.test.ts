// After a change that is meant to alter rows, run this file with UPDATE_PINS=1, and review the fixture's diff.

import * as fs from "node:fs"
import { join } from "node:path"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { afterAll, expect, it } from "vitest"
import { convert } from "../../../dist/library.js"
import { manifestOf, readLines, scratch, snapshot, writeFile } from "./helpers.ts"
import { differences, pinOf, tablesOf } from "./pins.ts"

const FIXTURE = new URL("./fixtures/pinned-recipes.json", import.meta.url)
const updating = process.env.UPDATE_PINS === "1"
const pins = JSON.parse(fs.readFileSync(FIXTURE, "utf8"))
afterAll(() => updating && fs.writeFileSync(FIXTURE, `${JSON.stringify(pins, null, 2)}\n`))

const sources = await Promise.all(DATASETS.map((name) => snapshot(name)))

const script = scratch("shout.py")
writeFile(
  script,
  `def transform(row):
    if len(row["messages"]) > 9:
        return "long"
    row["messages"][-1]["content"].append({"type": "text", "text": " Over."})
    row["extra"]["turns"] = len(row["messages"])
    return row
`,
)

const system = { system: "You answer questions, and use tools when they help." }
const masks = { "mask-calls": { result: "^Error" } }
const pixels = { coordinates: { to: "pixels" } }
const zoom = { "rename-tool": { from: ["crop"], to: "zoom", arguments: { crop: "bbox_2d" } } }
const trimmed = { tools: { keep: "used", always: ["zoom"] } }
const ending = { answer: "<answer>{answer}</answer>" }
const holdout = { test: "20%" }

const RECIPES = {
  "six steps for a trainer": {
    to: "ms-swift",
    transform: [system, masks, pixels, zoom, trimmed, ending],
    holdout,
    dedupRows: true,
  },
  "six steps, kept whole": { transform: [system, masks, pixels, zoom, trimmed, ending] },
  "a prompt that comes last": { to: "plain", transform: [zoom, pixels, trimmed, system] },
  "steps with conditions": {
    to: "plain",
    transform: [
      { ...system, where: "calls > 1" },
      { replace: { find: "\\bthe\\b", with: "a" }, where: "tokens > 2500" },
      { "drop-loops": { repeats: 2 } },
      { ...ending, where: 'question.contains("?")' },
    ],
  },
  "smaller images between steps": {
    transform: [pixels, { resize: { "max-pixels": 100000, stale: "keep" } }, zoom],
    holdout,
  },
  "a script between steps": { to: "plain", transform: [system, script, ending], where: "extra.turns > 3" },
  "tasks with columns": {
    to: "verl",
    transform: [ending, { "as-tasks": null }],
    columns: { "extra_info.length": "${tokens}", "extra_info.pictures": "${image_paths}" },
  },
  "a sample of what steps leave": { to: "trl", transform: [masks, ending], sample: 12, seed: 3, maxTokens: 6000 },
  "a limit, held out": { to: "llama-factory", transform: [system], limit: 15, holdout, exclude: { domain: "Chart" } },
  "the best of each domain": { bestOf: { group: "domain", by: "loss_tokens", keep: 2 }, where: "images > 0" },
  "a shuffled mix": {
    to: "ms-swift",
    mix: { openvistool: 3, "vc-tooler": 1 },
    mixBy: "loss-tokens",
    mixRepeat: 3,
    shuffle: true,
    holdout,
    splitBy: ["none"],
  },
  "checked crops for a model": { to: "ms-swift", visionModel: "qwen2.5-vl", checkCrops: true, frames: "none" },
}

/** The shards' rows, and all that the dataset says about them. */
async function accountsOf(out) {
  const { rows, steps, selection, changes, index } = manifestOf(out)
  const linesIn = (path) => readLines(join(out, path))
  const byContent = (a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)
  const summaries = linesIn(index.summary.path).flatMap(({ profiles, rows }) =>
    rows.id.map((id, at) => [id, profiles[rows.profile[at]], rows.tokens[at], rows.preview[at], rows.items[at]]),
  )
  const parts = Object.entries({ rows, steps, changes, ...selection }).filter(([, part]) => part !== undefined)
  return {
    ...(await tablesOf(out)),
    "(filtered)": linesIn("filtered.jsonl"),
    "(warnings)": linesIn("warnings.jsonl").sort(byContent),
    "(index)": linesIn(index.rows.path),
    "(summary)": summaries.map(([id, ...summary]) => ({ id, summary })),
    "(manifest)": parts.map(([id, part]) => ({ id, part })).sort(byContent),
  }
}

it.each(Object.entries(RECIPES))("writes the pinned rows and accounts for %s", async (name, options) => {
  const out = scratch()
  await convert({ sources, out, ...options })
  const tables = await accountsOf(out)
  if (updating) pins[name] = pinOf(tables)
  expect(differences(tables, pins[name])).toEqual([])
})
