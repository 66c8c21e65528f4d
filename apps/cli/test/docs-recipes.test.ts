import { cpSync } from "node:fs"
import { join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { convertAll } from "@trajmill/pipeline/convert"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import * as Effect from "effect/Effect"
import { beforeAll, expect, it } from "vitest"
import { enterRecipe } from "../src/commands/recipe.ts"
import { convertSummary } from "../src/terminal/summary.ts"
import { blocksIn, pageAt, sectionsIn } from "./docs-support.ts"
import { manifestOf, ROOT, rowsOf, scratch, stampsOf, trajmill, writeFile, writtenSince } from "./helpers.ts"

const demo = scratch("trajmill-demo")
const sections = [...sectionsIn(pageAt("docs/recipes.md")).values()]
const rowsIn = (name) => rowsOf(join(demo, "out", name))

beforeAll(async () => {
  cpSync(join(ROOT, "examples"), demo, { recursive: true })
  for (const name of ["openvistool", "vc-tooler", "onesearch"])
    await copySnapshot(name, join(demo, "invented-snapshots", name))
})

/** Runs a recipe on this thread, which is quicker than the executable, and gives its summaries. */
async function run(recipe) {
  const start = process.cwd()
  const running = Effect.flatMap(enterRecipe(join(demo, recipe), {}), ({ options, exports }) =>
    convertAll(options, exports),
  )
  try {
    const reports = await Effect.runPromise(Effect.provide(running, inline(new Storages())))
    return reports.map((report) => convertSummary(report, 0)).join("\n\n")
  } finally {
    process.chdir(start)
  }
}

/** The page must show the recipe as it is, and only lines that were printed. */
function expectOnPage(recipe, printed) {
  const section = sections.find((text) => text.includes(`trajmill run ${recipe}\n`))
  expect(blocksIn(section, "yaml")).toEqual([pageAt(`examples/${recipe}`)])
  const [shown] = blocksIn(section, "text")
  expect(printed.split("\n")).toEqual(expect.arrayContaining(shown.trimEnd().split("\n")))
}

const runAsOnPage = async (recipe) => expectOnPage(recipe, await run(recipe))

it.each([
  ["openvistool", 60],
  ["vc-tooler", 40],
  ["onesearch", 16],
])("exports all of %s", async (name, count) => {
  await runAsOnPage(`${name}.yaml`)
  expect(await rowsIn(name)).toHaveLength(count)
})

it("mixes a cold start with one prompt, and equal parts in train", async () => {
  await runAsOnPage("cold-start.yaml")
  const rows = await rowsIn("cold-start")
  expect(new Set(rows.map(({ messages }) => messages[0].content)).size).toBe(1)
  expect(manifestOf(join(demo, "out/cold-start")).selection.mix.parts.map(({ percent }) => percent)).toEqual([50, 50])
})

it("makes a row of each GUI action, with the last three screenshots and clicks on the model's scale", async () => {
  await runAsOnPage("gui-episodes.yaml")
  const rows = await rowsIn("gui")
  expect(rows.map(({ images }) => images.length)).toEqual([1, 2, 3, 3, 3, 1, 2])
  // The first click is at 566, 321 on a screen of 640 by 400.
  expect(JSON.parse(rows[0].messages.at(-1).content).arguments).toEqual({ point: [884, 803] })
})

it("sorts RL tasks by their pass rate, each once and with its right answer", async () => {
  await runAsOnPage("rl-by-difficulty.yaml")
  const tasksIn = async (name) =>
    (await rowsIn(name)).map(({ prompt, reward_model }) => [
      /most (.*)\?/.exec(prompt[0].content)[1],
      reward_model.ground_truth,
    ])
  expect(await tasksIn("rl-easy")).toEqual([
    ["public concerts in 2013", "Kyoto"],
    ["marathon teams in 2019", "Oslo"],
  ])
  expect(await tasksIn("rl-hard")).toEqual([["bike stations in 2013", "Oslo"]])
})

it("pairs a right rollout with a wrong one", async () => {
  await runAsOnPage("dpo-pairs.yaml")
  const answerIn = (messages) => /<answer>(.*)<\/answer>/.exec(messages.at(-1).content)[1]
  const pairs = (await rowsIn("dpo")).map((row) => [answerIn(row.messages), answerIn(row.rejected_messages)])
  expect(pairs).toEqual([
    ["Kyoto", "Oslo"],
    ["Oslo", "Lima"],
    ["Oslo", "Lima"],
  ])
})

it("exports nightly, and writes nothing on a second night with the same sources", async () => {
  await run("nightly.yaml")
  expect((await trajmill(["verify", "out/nightly", "--workers", "1"], { cwd: demo })).status).toBe(0)
  const compared = await trajmill(["diff", "last-night", "out/nightly", "--save"], { cwd: demo })
  expectOnPage("nightly.yaml", compared.stdout)
  const out = join(demo, "out/nightly")
  const stamps = stampsOf(out)
  await run("nightly.yaml")
  expect(writtenSince(stamps, out)).toEqual([])
})

it("makes an SFT set and RL tasks with the README's recipe", async () => {
  writeFile(join(demo, "trajmill.yaml"), blocksIn(pageAt("README.md"), "yaml")[0])
  await run("trajmill.yaml")
  expect(await rowsIn("sft")).toHaveLength(100)
  // The other 15 rows end on a click, and so have no answer.
  expect(await rowsIn("rl")).toHaveLength(85)
})
