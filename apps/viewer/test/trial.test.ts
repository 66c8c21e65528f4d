import { writeFileSync } from "node:fs"
import { expect, it } from "vitest"
import { trialOf } from "../src/commands/trial.ts"
import { sampled } from "../src/data/sample.ts"
import { scratch } from "./helpers.ts"
import { withViewer } from "./in-process.ts"

const at = scratch()
const EXPORTS = [{ out: "out/a" }, { out: "out/b" }]
const MIX = { mix: { a: 1 }, mixTotal: 5000 }

it.each([
  ["a small source", MIX, { rows: 200 }, 200, undefined],
  ["all of a large one", MIX, { percent: 100 }, 9000, undefined],
  ["an export with a small limit", { limit: 50 }, { rows: 200 }, 9000, undefined],
  ["an export that is a small sample", { sample: { percent: 1 } }, { rows: 200 }, 9000, undefined],
  ["a large mix", { ...MIX, limit: 8000, seed: 3 }, { rows: 200 }, 9000, { seed: 3, sample: { rows: 200 } }],
])("samples only what is larger than the sample: %s", (_, options, sample, rows, expected) =>
  expect(sampled(options, sample, rows)).toEqual(expected),
)

it.each([
  [200, { rows: 2, filtered: 2 }, false],
  [3, { rows: 3, filtered: 0 }, true],
])("shows a recipe with best-of under a sample of %i rows", async (rows, counts, isSkipped) => {
  writeFileSync(at("set.jsonl"), '{"question": "Why?", "answer": "So."}\n'.repeat(4))
  const exports = [{ out: at("out"), bestOf: { group: "domain", by: "turns", keep: 2 } }]
  const status = await withViewer({ sources: [at("set.jsonl")], exports, sample: { rows } }, ({ api }) => api("status"))
  expect(status.counts).toMatchObject(counts)
  expect(status.notes.join().includes("best-of would need all rows")).toBe(isSkipped)
})

it("chooses a recipe's export, and refuses flags that would do nothing", () => {
  expect([trialOf({}, EXPORTS).out, trialOf({ export: "./out/b/" }, EXPORTS).out]).toEqual(["out/a", "out/b"])
  expect(() => trialOf({ export: "c" }, EXPORTS)).toThrow("It has out/a, out/b.")
  expect(() => trialOf({ transform: ["fix.py"] }, EXPORTS)).toThrow("Leave out --transform")
  expect(() => trialOf({ export: "out/a" })).toThrow("no SOURCE is a recipe")
  expect(() => trialOf({ sample: { rows: 5 } })).toThrow("--sample goes with")
})
