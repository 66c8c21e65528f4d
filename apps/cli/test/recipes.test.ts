import { existsSync, readFileSync, renameSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { hashesOf, ROOT, scratch, snapshot, stampsOf, succeed, trajmill, writeFile } from "./helpers.ts"
import { converted } from "./in-process.ts"

const RECIPE = `sources:
  tasks: snapshots/onesearch
expect-rows: { tasks: 16 }
exports:
  - out: out/packed
    media: pack
    split-by: [modality]
  - out: out/plain
    format: jsonl
`

async function project(recipe = RECIPE) {
  const file = writeFile(scratch("trajmill.yaml"), recipe)
  const source = dirname(writeFile(join(dirname(file), "snapshots/.keep"), ""))
  renameSync(await snapshot("onesearch"), join(source, "onesearch"))
  return dirname(file)
}

it("writes what the same flags write, from one reading, with paths from the recipe's folder", async () => {
  const folder = await project(`\uFEFF${RECIPE.replaceAll("\n", "\r\n")}`)
  const { exports } = await succeed(["run", join(folder, "trajmill.yaml"), "--workers", "1"])
  const source = `tasks=${join(folder, "snapshots/onesearch")}`
  expect(hashesOf(join(folder, "out/packed"))).toEqual(
    hashesOf(await converted(source, "--media", "pack", "--split-by", "modality")),
  )
  expect(hashesOf(join(folder, "out/plain"))).toEqual(hashesOf(await converted(source, "--format", "jsonl")))
  expect(exports.map(({ work }) => work.map(({ step }) => step))).toEqual([
    ["write", "pack", "index"],
    ["rows", "media", "write", "index"],
  ])
})

it("plans a dry run without writing, and then finds all of it cached", async () => {
  const cwd = await project()
  const { steps } = await succeed(["run", "--dry-run"], { cwd })
  expect(existsSync(join(cwd, "out"))).toBe(false)
  const { exports } = await succeed(["run"], { cwd })
  const planned = steps.find(({ step }) => step === "media")
  const done = exports[1].work.find(({ step }) => step === "media")
  expect(planned).toMatchObject({ units: done.units, cached: 0, readBytes: done.bytes, writeBytes: done.bytes })

  const stamps = stampsOf(cwd)
  const { steps: again } = await succeed(["run", "--dry-run"], { cwd })
  expect(again.map(({ step }) => step)).toEqual(expect.arrayContaining(["rows", "media", "write"]))
  for (const step of again) expect(step).toMatchObject({ cached: step.units, writeBytes: 0 })
  expect(stampsOf(cwd)).toEqual(stamps)
})

it.each([
  ["split-by", "splitby", 2, 'exports[0].splitby is not a known key. Did you mean "split-by"?'],
  ["exports:", "join: { judge: a.csv }\nexports:", 2, "join belongs in an export"],
  ["expect-rows", "expectRows", 2, 'Did you mean "expect-rows"?'],
  ["jsonl", "json", 2, 'exports[1].format: "json" is not one of'],
  ["- out: out/plain", "- to: verl", 2, "exports[1].out is required"],
  ["  tasks: snap", "\ttasks: snap", 2, "line 2"],
  ["out/plain", "out/packed/inner", 2, "one lies in the other"],
  ["16", "17", 1, "tasks has 16 rows, and 17 were expected"],
])("explains %j changed to %j", async (right, wrong, status, said) => {
  const cwd = await project(RECIPE.replace(right, wrong))
  expect(await trajmill(["run"], { cwd })).toMatchObject({ status, stderr: expect.stringContaining(said) })
})

it("publishes a schema that has a key for each flag of convert", async () => {
  const schema = await succeed(["run", "--schema"])
  expect(JSON.parse(readFileSync(join(ROOT, "docs/recipe.schema.json"), "utf8"))).toEqual(schema)
  const keys = Object.keys({ ...schema.properties, ...schema.properties.exports.items.properties })
  const flags = [...(await trajmill(["convert", "--help"])).stdout.matchAll(/^ {2}--([a-z-]+)/gm)].map(
    ([, name]) => name,
  )
  expect(flags.filter((name) => !keys.includes(name)).sort()).toEqual(["dry-run", "json"])
})
