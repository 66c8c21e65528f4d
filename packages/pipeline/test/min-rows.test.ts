import { join } from "node:path"
import { expect, it } from "vitest"
import { asLines, chat, fresh, linesOf, put, run, treeOf } from "./inputs-support.ts"

const scored = (file, ...scores) => put(file, asLines(scores.map((score) => chat({ score }))))
const good = { where: ["extra.score > 0.5"], minRows: undefined }

it("an empty result fails, says why, and leaves the old dataset whole", async () => {
  const source = scored(join(fresh(), "set.jsonl"), 1, 1)
  const { out } = await run(source, good)
  const before = treeOf(out)
  const { error } = await run(scored(source, 0, 0.25), { ...good, out })
  expect(error).toMatchObject({ _tag: "GateFailed", message: expect.stringMatching(/none .*--min-rows is 1.*where 2/) })
  expect(treeOf(out)).toEqual(before)
  expect(linesOf(join(out, ".trajmill/filtered.jsonl")).map(({ id }) => id)).toEqual(["set/1", "set/2"])
})

it.each([
  [0, [0], undefined],
  [2, [1, 1, 0], undefined],
  [3, [1, 1, 0], "GateFailed"],
])("--min-rows %i with the scores %j", async (minRows, scores, failure) => {
  const { error } = await run(scored(join(fresh(), "set.jsonl"), ...scores), { ...good, minRows })
  expect(error?._tag).toBe(failure)
})

it("counts the rows that a step leaves out", async () => {
  const source = scored(join(fresh(), "set.jsonl"), 1)
  const { error } = await run(source, { minRows: undefined, transform: [() => "judge-down"] })
  expect(error.message).toContain("judge-down 1")
})
