import { expect, it } from "vitest"
import { call, result, row, says, schema, text, transformed, user } from "./steps-support.ts"

const episode = (id, reply) =>
  row(id, [user(text("Tide?")), says(call("look", { at: 1 })), result(text(reply))], { tools: [schema("look")] })
const ROWS = [episode("good", "High."), episode("failed", "Error"), row("bare", [user(text("Tide? 🌊"))])]
const STEPS = [
  { system: "Look first." },
  { "mask-calls": { result: "^Error" } },
  { "rename-tool": { from: "look", to: "zoom", arguments: { at: "hour" } } },
  { tools: { keep: "used", always: "zoom" } },
  { answer: "<answer>{answer}</answer>" },
]

const countsIn = ({ manifest }) => manifest.steps.map(({ rows, changed, rejected }) => [rows, changed, rejected])

it("gives the rows and counts in one pass that a pass for each step gives", async () => {
  const same = (given) => given
  const fused = await transformed(ROWS, STEPS)
  const apart = await transformed(
    ROWS,
    STEPS.flatMap((step) => [step, same]),
  )
  expect(fused.rows).toEqual(apart.rows)
  expect(countsIn(fused)).toEqual(countsIn(apart).filter((_, at) => at % 2 === 0))
  expect(countsIn(fused).map(([, changed]) => changed)).toEqual([3, 1, 2, 0, 3])
})

it("blames no step for a warning that the row may have had all along", async () => {
  const unlisted = row("odd", [user(text("Tide?")), says(call("peek", {})), result(text("High."))], {
    tools: [schema("look")],
  })
  const done = await transformed([unlisted], [STEPS[0]])
  expect(done.warnings.find(({ code }) => code === "tool-unknown").message).toMatch(/^After the steps: /)
})

it("names the step that broke a row, though others follow it in the pass", async () => {
  const halving = { replace: { find: "\\udf0a", with: "" } }
  const done = await transformed(ROWS, [STEPS[0], halving, STEPS[4]])
  expect(done.rejects).toMatchObject([{ id: "set/bare", message: expect.stringMatching(/^After replace/) }])
  expect(countsIn(done)).toEqual([
    [3, 3, 0],
    [3, 0, 1],
    [2, 2, 0],
  ])
})
