import { join } from "node:path"
import { expect, it } from "vitest"
import { asLines, linesOf, put, run, snapshot } from "./inputs-support.ts"

const endOnResult = ({ messages }) =>
  messages.splice(messages.findLastIndex(({ role }) => role === "tool_response") + 1)
const overshoot = (target) =>
  Object.assign(target, { gt_bboxes: [[-2, 200, 700, 1003]], grounding_contract: undefined })

it.each([
  ["openvistool", "data/chart.jsonl", endOnResult, "ends-on-result"],
  ["onesearch", "evgr_gt/single_image.jsonl", overshoot, "box-outside"],
])("keeps a quirk of %s in %s with a warning, and writes it back", async (name, file, change, code) => {
  const folder = await snapshot(name)
  const rows = linesOf(join(folder, file))
  change(rows[0])
  put(join(folder, file), asLines(rows))
  const { out, rejects, warnings } = await run(folder)
  expect(rejects).toEqual([])
  expect(warnings).toContainEqual(expect.objectContaining({ code, file, row: 1, id: `${name}/${rows[0].id}` }))
  const back = await run(out, { to: name })
  expect(linesOf(join(back.out, file))).toEqual(linesOf(join(folder, file)))
})
