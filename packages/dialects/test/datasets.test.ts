import { describe, expect, it } from "vitest"
import { readCanonical } from "../src/canonical/dialect.ts"
import { joinTasks, TARGET } from "../src/onesearch/join.ts"
import { identityOf } from "../src/onesearch/task.ts"
import {
  block,
  call,
  decode,
  exported,
  IMAGE_TASK,
  IMAGES_TASK,
  problemOf,
  trajectory,
  turns,
  VIDEO_TASK,
} from "./support/rows.ts"

const codeOf = (dialect, row) => problemOf(() => decode(dialect, row))?.code
const at = (file) => [{ file, row: 1 }]

describe("openvistool", () => {
  const CALL = ["tool_call", call()]
  const row = (...rest) => ({
    id: "chart-1",
    domain: "Chart",
    tools: '[{"name": "zoom"}]',
    messages: turns(["system", "Solve."], ["user", "<image>\nGate?"], ...rest),
    images: ["images/a.png"],
  })

  it("takes a last call as the answer", () => {
    expect(decode("openvistool", row(["assistant", "<think>\nThere.\n</think>"], CALL)).problems).toEqual([])
  })

  it("warns of an unknown domain", () => {
    expect(decode("openvistool", { ...row(CALL), domain: "Maps" }).problems).toMatchObject([{ code: "domain-unknown" }])
  })

  it.each([
    ["row-shape", { ...row(CALL), images: "a.png" }],
    ["role-unknown", row(["tool", "x"])],
    ["turn-order", row(["assistant", "a"], ["user", "b"], ["assistant", "c"])],
    ["call-unanswered", row(CALL, CALL)],
  ])("rejects with %s", (code, given) => {
    expect(codeOf("openvistool", given)).toBe(code)
  })

  it("writes back odd spelling and unknown keys", async () => {
    const given = {
      ...row(
        ["assistant", " <think>a</think>b ", { note: [1] }],
        ["tool_call", '{ "arguments" : {"x":1.0}, "name":"zoom", "why": 2 }\n'],
        ["tool_response", ""],
        ["assistant", "<think>\n\n</think>\n\n<video>"],
      ),
      tools: [{ name: "zoom" }],
      score: 0.5,
    }
    const { record } = await exported(
      "openvistool",
      trajectory("openvistool", JSON.stringify(given)),
      {},
      at("data/chart.jsonl"),
    )
    expect(record).toEqual(given)
  })
})

describe("vc-tooler", () => {
  const row = (...pairs) => ({
    id: 9007199254740993n,
    messages: { role: pairs.map(([role]) => role), content: pairs.map(([, content]) => content) },
    images: [{ bytes: Buffer.from("a.png"), path: "a.png" }],
    tools: "",
  })
  const [ASK, ANSWER] = [
    ["user", "<image>Gate?"],
    ["assistant", "<answer>B7</answer>"],
  ]

  it.each([
    ["turn-lengths-differ", { ...row(), messages: { role: ["user"], content: [] } }],
    ["turn-order", row(ASK, ["function_call", call()], ANSWER)],
    ["media-missing", { ...row(ASK, ANSWER), images: [{ bytes: null, path: "/etc/hostname" }] }],
    ["row-shape", { ...row(ASK, ANSWER), id: "7" }],
  ])("rejects with %s", (code, given) => {
    expect(codeOf("vc-tooler", given)).toBe(code)
  })

  it.each([
    [
      "blocks",
      `Look.\n${block(call("a"))}  ${block(call("b"))}\nThen.`,
      "<tool_response>1</tool_response>\n<tool_response>\n2\n</tool_response>\n",
    ],
    ["an array", `<think>x</think><tool_call>[${call("a")},${call("b")}]</tool_call>`, "both"],
    ["bare JSON", call(), " <tool_response>\nok\n</tool_response>"],
  ])("writes back calls as %s, and an id beyond 2^53", async (_, calls, results) => {
    const given = row(ASK, ["function_call", calls], ["observation", results], ANSWER)
    const { raw } = await exported("vc-tooler", trajectory("vc-tooler", given), {}, at("data/train.parquet"))
    expect(raw).toEqual([given])
  })
})

describe("onesearch", () => {
  const judged = (task, target) => ({ ...task, [TARGET]: { id: task.id, claim_facts: ["A fact."], ...target } })
  const frames = (...indices) => ({ grounding_annotations: indices.map((frame_index) => ({ frame_index })) })
  const BOXED = { gt_bboxes: [[1, 2, 3, 4]] }

  it.each([
    ["task-keys", { ...IMAGE_TASK, question: " " }],
    ["task-keys", { ...IMAGE_TASK, video_grid: null }],
    ["task-keys", { ...IMAGE_TASK, modality: "audio" }],
    ["task-media", { ...IMAGE_TASK, images: ["a", "b"] }],
    ["task-media", { ...IMAGES_TASK, images: ["a"] }],
    ["task-media", { ...VIDEO_TASK, video_grid: { video_url: "v", frame_urls: [] } }],
    ["task-media", { ...VIDEO_TASK, video_grid: { video_url: "v", frame_urls: ["a.png", "a.png"] } }],
    ["task-media", { ...VIDEO_TASK, video_grid: { video_url: "v", frame_urls: ["a.jpg"] } }],
    ["frame-index-invalid", { ...IMAGES_TASK, image_frame_indices: [4, 4] }],
    ["frame-index-invalid", { ...IMAGES_TASK, image_frame_indices: [4, -1] }],
    ["frame-index-invalid", judged(IMAGES_TASK, frames(0))],
    ["frame-index-invalid", judged(VIDEO_TASK, frames(3))],
    ["frame-index-invalid", judged(VIDEO_TASK, frames(1, 1))],
    ["target-invalid", judged(IMAGE_TASK, {})],
    ["target-invalid", judged(IMAGE_TASK, { ...BOXED, grounding_contract: "source_only" })],
    ["target-invalid", judged(IMAGE_TASK, { ...BOXED, claim_facts: [] })],
    ["target-invalid", judged(VIDEO_TASK, { ...frames(1), ...BOXED })],
    ["box-invalid", judged(IMAGE_TASK, { gt_bboxes: [[3, 2, 1, 4]] })],
    ["box-invalid", judged(IMAGE_TASK, { gt_bboxes: [[1, 2, 3, 1051]] })],
    ["box-invalid", judged(IMAGE_TASK, { gt_bboxes: [] })],
  ])("rejects with %s (%#)", (code, given) => {
    expect(codeOf("onesearch", given)).toBe(code)
  })

  it.each([
    [IMAGE_TASK, BOXED],
    [IMAGE_TASK, { grounding_contract: "source_only" }],
    [IMAGES_TASK, { grounding_annotations: [{ frame_index: 33, object_description: "a tower" }] }],
    [VIDEO_TASK, frames(2, 0)],
  ])("writes back a task and its target (%#)", async (task, target) => {
    const given = judged(task, target)
    const places = [...at(`data/${task.modality}.jsonl`), ...at(`evgr_gt/${task.modality}.jsonl`)]
    const { records } = await exported("onesearch", trajectory("onesearch", given), {}, places)
    expect(records).toEqual([task, given[TARGET]])
  })

  it("takes the id line off a question only as upstream does", () => {
    const identity = (question) => identityOf({ ...IMAGE_TASK, question })
    expect(identity("Image_ID: 7\n question: Which? ")).toBe(identity("Which?"))
    expect(identity("image_id: 7 Which?")).not.toBe(identity("image_id: 8 Which?"))
  })

  const [A, B] = [IMAGE_TASK, { ...IMAGE_TASK, id: "s2", question: "Where?" }]
  const [forA, forB] = [A, B].map(({ id }) => ({ id }))

  it.each([
    [[], [A, B], [forA, forB], [B, A]],
    [["target-order"], [A, B], [forB, forA], [A, B]],
    [["target-missing"], [A, B], [forA], [A, B]],
    [["target-invalid"], [A], [forA, forA], [A]],
    [["target-without-task"], [A], [forA, forB], [A]],
    [["task-unpaired"], [A, B], [forA, forB], [A]],
    [["task-unpaired"], [A], [forA, forB], [A, B]],
    [["task-copies-differ"], [A], [forA], [{ ...A, answer: "Other" }]],
    [["task-repeated"], [A, { ...A, id: "s2" }], [forA, forB], [A, { ...A, id: "s2" }]],
    [["id-repeated"], [A, A], [forA, forA], [A, A]],
  ])("joins the three files, and finds %j (%#)", async (codes, tasks, targets, train) => {
    const files = { "data/single_image.jsonl": tasks, "evgr_gt/single_image.jsonl": targets, "train.jsonl": train }
    const [data, ...joined] = Object.keys(files)
    const read = async function* (file) {
      for (const value of files[file]) yield { value }
    }
    const found = []
    for await (const { problems = [] } of joinTasks([data], joined, read))
      found.push(...problems.map(({ code }) => code))
    expect(found).toEqual(codes)
  })
})

describe("canonical", () => {
  const row = trajectory("ms-swift", {
    messages: turns(["user", "<image>?"], ["assistant", "<think>a</think>"], ["tool_call", call()]),
    images: ["a.png"],
  })

  it("reads back the row that was written", async () => {
    expect(readCanonical((await exported("canonical", row)).record).row).toEqual(row)
  })

  it.each([
    ["an id outside its source", { id: "other/1" }],
    ["a part that points nowhere", { media: [] }],
    ["an unknown kind", { kind: "preference" }],
  ])("rejects %s", (_, damage) => {
    expect(codeOf("canonical", { ...row, ...damage })).toBe("row-shape")
  })
})
