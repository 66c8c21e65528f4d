import * as fs from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { chosen } from "./choosing-support.ts"
import { linesOf, numberedPicture, picture } from "./inputs-support.ts"
import { call, image, result, says, text, user } from "./steps-support.ts"

const TAGGED = [{ "as-tasks": { answer: "<answer>(.*?)</answer>" } }]

const rollout = (id, last, { number = 1, zooms = 1, ...more } = {}) => ({
  plain: 1,
  id,
  messages: [
    user(image(numberedPicture(number)), text("Which pier is it?")),
    ...Array.from({ length: zooms }, (_, at) => [
      says(call("zoom", { at })),
      result(image(numberedPicture(900 + at))),
    ]).flat(),
    ...[last].flat().map((turn) => (typeof turn === "string" ? says(text(turn)) : turn)),
  ],
  ...more,
})

test("a task has the prompt, its own media, and the last turn's answer", async () => {
  const reasoned = says(
    { type: "reasoning", text: "<answer>no</answer>" },
    text("Like <answer>this</answer>: <answer>\nPier\n4 </answer>"),
  )
  const { records, manifest } = await chosen([rollout("a", reasoned, { extra: { score: 1 } })], {
    transform: TAGGED,
    to: "plain",
  })
  expect(records).toMatchObject([
    { kind: "task", messages: [{ role: "user" }], targets: { answer: "Pier\n4" }, extra: { score: 1 } },
  ])
  expect(manifest.media.distinct).toBe(1)
  const whole = await chosen([rollout("a", " Pier 4. ")], { transform: [{ "as-tasks": null }, ...TAGGED], to: "plain" })
  expect(whole.records[0].targets.answer).toBe("Pier 4.")
})

test("a row with no answer to its first question is left out, with the reason", async () => {
  const right = "<answer>4</answer>"
  const rows = [
    rollout("call", says(text(right), call("zoom", {}))),
    rollout("result", []),
    rollout("untagged", "No idea."),
    rollout("empty", "<answer> </answer>"),
    rollout("masked", { ...says(text(right)), loss: false }),
    rollout("unwanted", right, { extra: { label: false } }),
    rollout("wrong", right, { extra: { correct: false } }),
    rollout("again", ["Pier 3.", user(text("And the next one?")), right]),
    rollout("image", ["Pier 3.", user(image(numberedPicture(2))), right]),
    rollout("after", [user(text("Forget that. And the next one?")), right]),
    rollout("screens", [user(image(numberedPicture(2))), right]),
  ]
  const { ids, reasons } = await chosen(rows, { transform: TAGGED })
  expect(ids).toEqual(["screens"])
  expect(reasons).toEqual({
    ...{ call: "no-answer", result: "no-answer", untagged: "no-answer", empty: "no-answer" },
    ...{ masked: "unwanted-answer", unwanted: "unwanted-answer", again: "several-questions" },
    wrong: "unwanted-answer",
    image: "several-questions",
    after: "several-questions",
  })
})

const tasksOf = async (rows, options) => {
  const { records, out } = await chosen(rows, { transform: [{ "as-tasks": options }], to: "plain" })
  const warnings = linesOf(join(out, "warnings.jsonl")).filter(({ message }) => message.includes("as-tasks"))
  return {
    answers: records.map(({ targets }) => targets.answer),
    warned: warnings.map(({ id, code }) => `${id} ${code}`),
  }
}

test("a row's own reference goes before its reply, even a masked one", async () => {
  const rows = [
    rollout("a", "5", { extra: { answer: 7 } }),
    rollout("b", { ...says(text("5")), loss: false }, { extra: { reward_model: { ground_truth: "7" } } }),
    rollout("c", [], { extra: { solution: "Add them: \\boxed{7}." } }),
    rollout("d", "7", { extra: { answer: [], extra_info: { answer: "7" } } }),
  ]
  expect(await tasksOf(rows, null)).toEqual({
    answers: ["7", "7", "7", "7"],
    warned: ["set/a reply-differs", "set/b reply-differs"],
  })
})

test.each([
  [null, "So it is $\\boxed{\\frac{1}{2}}$.", "\\frac{1}{2}"],
  [null, "\\boxed{3} and \\boxed{4}", "\\boxed{3} and \\boxed{4}"],
  [null, "<answer>It is <|begin_of_box|>4<|end_of_box|></answer>", "It is 4"],
  [{ answer: "<answer>(.*?)</answer>" }, "<answer>4</answer> (as <answer>your answer</answer>)", "4"],
  [null, "Well. <answer>4</answer>", "4"],
  [{ answer: "\\\\boxed\\{(.*?)\\}" }, "It is \\boxed{\\frac{1}{2}}.", "\\frac{1}{2}"],
  [{ answer: "<answer>(.*?)</answer>" }, "In <answer> tags: <answer>4</answer>", "4"],
  [{ answer: "<answer>(.*?)</answer>" }, "<answer>Thus \\boxed{4}.</answer>", "4"],
])("with %j, the answer in %j is %j", async (options, reply, expected) => {
  expect(await tasksOf([rollout("a", reply)], options)).toEqual({ answers: [expected], warned: [] })
})

test("an answer in prose is too long for the card's reward", async () => {
  const prose = "Based on the table, the survey in that year was run by the county."
  expect((await tasksOf([rollout("a", prose)], null)).warned).toEqual(["set/a reference-long"])
})

test("retellings of one question become one task, unless their answers differ", async () => {
  const told = (id, last, zooms) => rollout(id, last, { zooms, extra: { score: zooms } })
  const rows = [
    told("a", "<answer>4</answer>", 1),
    told("b", "So: <answer>4</answer>", 2),
    told("c", "<answer>5</answer>", 0),
  ]
  const done = await chosen(rows, { transform: TAGGED, dedupRows: true })
  expect(done.reasons).toEqual({ b: "duplicate" })
  expect(done.told).toMatch(/2 tasks, such as set\/a and set\/c, .* differ in what the judge expects/)
})

test("a task keeps its row's side of the holdout", async () => {
  const rows = Array.from({ length: 12 }, (_, number) => rollout(`r${number}`, "<answer>4</answer>", { number }))
  const sides = async (more) =>
    (await chosen(rows, { holdout: { test: "50%" }, ...more })).records.map(({ id, split }) => [id, split])
  const before = await sides({})
  expect(new Set(before.map(([, split]) => split)).size).toBe(2)
  expect(await sides({ transform: TAGGED })).toEqual(before)
})

test("verl gets its tool's columns beside its own, and a video task has no image to give", async () => {
  const film = { type: "video", bytes: picture("h264.mp4").toString("base64") }
  const rows = [
    rollout("a", "<answer>4</answer>"),
    { plain: 1, id: "film", messages: [user(film, text("What?")), says(text("<answer>5</answer>"))] },
  ]
  const columns = {
    agent_name: "tool_agent",
    "extra_info.tools_kwargs.zoom.create_kwargs.image": "${image_paths[0]}",
    "reward_model.style": "model",
  }
  const { records, reasons, out } = await chosen(rows, { transform: TAGGED, to: "verl", columns })
  expect(reasons).toEqual({ film: "where-missing" })
  expect(records).toMatchObject([
    { agent_name: "tool_agent", reward_model: { style: "model", ground_truth: "4" }, extra_info: { id: "set/a" } },
  ])
  expect(fs.readFileSync(join(out, records[0].extra_info.tools_kwargs.zoom.create_kwargs.image))).toEqual(
    numberedPicture(1),
  )
  expect((await chosen(rows, { transform: TAGGED, to: "verl", columns: { extra_info: "x" } })).refusal).toMatch(
    /Set its members/,
  )
})
