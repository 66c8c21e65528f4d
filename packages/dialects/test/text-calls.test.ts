import { callsOf } from "@trajmill/model/views"
import { describe, expect, it } from "vitest"
import { checkDraft } from "../src/conversation/rules.ts"
import { MISREADINGS } from "../src/mapping.ts"
import { dialectNamed } from "../src/registry/dialects.ts"
import { block, call, decode, exported, problemOf, shapeOf, trajectory, turns } from "./support/rows.ts"

const [ASK, ANSWER] = [
  ["user", "Gate?"],
  ["assistant", "B7"],
]
const chat = (...pairs) => ({ messages: turns(...pairs) })
const result = (text) => `<tool_response>\n${text}\n</tool_response>`
const read = (row) => decode("ms-swift", row)
const plot = (row) => shapeOf(read(row)).join(" ")
const codes = (row) => read(row).problems.map(({ code }) => code)
const results = ({ messages }) =>
  messages
    .filter(({ role }) => role === "tool")
    .map(({ parts }) => parts.map((part) => part.text ?? part.type).join(""))
const ONE = "user:text assistant:tool_call tool:text assistant:text"
const ZOOM = block(call())
const typed = (text) => [{ type: "text", text }]

describe("a call and its result", () => {
  const CALLS = {
    "a block": ZOOM,
    "a block on one line": `<tool_call>${call()}</tool_call>`,
    "parameters for arguments": block('{"name": "zoom", "parameters": {"x": 1}}'),
    "OpenAI's wrapper": block(`{"type": "function", "function": ${call()}}`),
    "elements in a block": block("<function=zoom>\n<parameter=x>\n1\n</parameter>\n</function>"),
    "a function element with JSON": '<function=zoom>{"x": 1}</function>',
    "bare JSON": call(),
    "fenced JSON": `\`\`\`json\n${call()}\n\`\`\``,
    "a typed text part": typed(ZOOM),
  }
  const RESULTS = {
    "a tool turn": ["tool", "ok"],
    "a wrapped tool turn": ["tool", result("ok")],
    "a user turn": ["user", result("ok")],
    "a typed user turn": ["user", typed(result("ok"))],
    "an observation": ["observation", "ok"],
  }
  const pairs = Object.keys(CALLS).flatMap((one) => Object.keys(RESULTS).map((other) => [one, other]))

  it.each(pairs)("are read from %s and %s", (one, other) => {
    const row = read(chat(ASK, ["assistant", CALLS[one]], RESULTS[other], ANSWER))
    expect(shapeOf(row).join(" ")).toBe(ONE)
    expect(callsOf(row.messages)).toMatchObject([{ name: "zoom", arguments: '{"x": 1}' }])
    expect([results(row), row.problems]).toEqual([["ok"], []])
  })

  it("are cut out of one assistant turn, however often, and only the assistant's words keep its mask", () => {
    const round = (n) => `<think>\nHm ${n}.\n</think>\n${ZOOM}\n${result(`r${n}`)}\n`
    const row = read(chat(ASK, ["assistant", `${round(1)}${round(2)}<think>So.</think>B7`, { loss: false }]))
    expect(shapeOf(row).slice(1).join(" ")).toBe(
      `${"assistant:reasoning,tool_call tool:text ".repeat(2)}assistant:reasoning,text`,
    )
    expect(results(row)).toEqual(["r1", "r2"])
    expect(row.messages.map(({ loss }) => loss)).toEqual([null, false, null, false, null, false])
  })

  it.each([
    ["two blocks", `${ZOOM}\n${ZOOM}`],
    ["two lines of a block", block(`${call()}\n${call()}`)],
    ["a block with a comma", block(`${call()}, ${call()}`)],
    ["a list", block(`[${call()}, ${call()}]`)],
  ])("are parallel in %s", (_, calls) => {
    const inner = "a\n</tool_response>\n<tool_response>\nb"
    for (const given of [
      [["user", result(inner)]],
      [["tool", inner]],
      [
        ["user", result("a")],
        ["user", result("b")],
      ],
    ]) {
      const row = read(chat(ASK, ["assistant", calls], ...given, ANSWER))
      expect([results(row), row.messages.slice(2, 4).map(({ calls }) => calls)]).toEqual([
        ["a", "b"],
        [[0], [1]],
      ])
    }
  })

  it("are joined where each call has a turn of its own, or one list answers them all", () => {
    const row = read(chat(ASK, ["assistant", ZOOM], ["assistant", ZOOM], ["tool", '["a", "b"]'], ANSWER))
    expect([shapeOf(row)[1], row.messages[2].calls]).toEqual(["assistant:tool_call,tool_call", [0, 1]])
  })

  it("keep a tool's image out of the query, wherever the tags put it", () => {
    for (const shown of [
      result("<image>"),
      `${result("ok")}<image>`,
      `<image>\n${result("ok")}`,
      "Here it is: <image>",
    ]) {
      const row = trajectory("ms-swift", {
        ...chat(["user", "<image>?"], ["assistant", ZOOM], ["user", shown], ANSWER),
        images: ["a", "b"],
      })
      expect([row.modality, row.messages[2].role, results(row)[0].includes("tool_response")]).toEqual([
        "single_image",
        "tool",
        false,
      ])
    }
  })

  it("leave the user's words after a result to the user", () => {
    expect(plot(chat(ASK, ["assistant", ZOOM], ["user", `${result("ok")}\nNow answer.`], ANSWER))).toBe(
      "user:text assistant:tool_call tool:text user:text assistant:text",
    )
  })

  it("are never wrapped twice", async () => {
    const row = trajectory("ms-swift", chat(ASK, ["assistant", ZOOM], ["tool", result("ok")], ANSWER))
    expect((await exported("ms-swift", row)).record.messages[2].content).toBe("ok")
  })

  it("take an element's type from its schema", () => {
    const tools = [{ name: "zoom", parameters: { properties: { id: { type: "string" }, on: { type: "boolean" } } } }]
    const given = Object.entries({ id: "007", on: "True", box: "[1, 2.0]", note: "two\nlines" })
    const elements = given.map(([key, value]) => `<parameter=${key}>\n${value}\n</parameter>`).join("\n")
    const row = read({ ...chat(ASK, ["assistant", block(`<function=zoom>\n${elements}\n</function>`)]), tools })
    expect(callsOf(row.messages)[0].arguments).toBe('{"id": "007", "on": true, "box": [1, 2.0], "note": "two\\nlines"}')
  })

  it("reject the row if a call that has a result does not parse", () => {
    for (const rest of [
      [["user", result("ok")], ANSWER],
      [["tool", "ok"], ANSWER],
    ])
      expect(problemOf(() => read(chat(ASK, ["assistant", block("{oops}")], ...rest)))?.code).toBe("call-invalid")
  })
})

describe("a call with no result", () => {
  it("may end the row", () =>
    expect(plot(chat(ASK, ["assistant", `I will look.\n${ZOOM}`]))).toBe("user:text assistant:text,tool_call"))

  it("stays text before a user's own words, with a warning, unless a mapping says otherwise", () => {
    const row = chat(ASK, ["assistant", ZOOM], ["user", "It is B7."], ANSWER)
    expect([plot(row), codes(row)]).toEqual(["user:text assistant:text user:text assistant:text", ["markup-in-text"]])
    expect(shapeOf(dialectNamed("ms-swift").decode({ value: row }, { roles: { user: "tool" } })).join(" ")).toBe(ONE)
  })
})

it.each([
  ["in backticks", chat(ASK, ["assistant", `Write \`<tool_call>${call()}</tool_call>\``])],
  ["in a fence", chat(ASK, ["assistant", `Like so:\n\`\`\`xml\n${ZOOM}\n${result("ok")}\n\`\`\``])],
  ["in the question", chat(["user", `Call as ${ZOOM}, and you get ${result("text")}`], ANSWER)],
  ["in the system prompt", chat(["system", `${ZOOM}${result("text")}`], ASK, ANSWER)],
  ["in reasoning", chat(ASK, ["assistant", `<think>Maybe ${ZOOM}</think>B7`])],
])("a tag %s stays text, with no warning", (_, row) => {
  expect([callsOf(read(row).messages), results(read(row)), codes(row)]).toEqual([[], [], []])
})

it.each([
  ["markup-in-text", "a result with no call", chat(ASK, ANSWER, ["user", result("ok")], ANSWER)],
  ["markup-in-text", "a result in the assistant's words", chat(ASK, ["assistant", `So: ${result("ok")} B7`])],
  ["markup-in-text", "a call that does not parse", chat(ASK, ["assistant", block("{oops}")])],
  ...["<IMG_CONTEXT>", "<|image_pad|>", "<image 1>", "<ImageHere>", "<img>a.png</img>"].map((tag) => [
    "markup-in-text",
    tag,
    chat(["user", `${tag} Gate?`], ANSWER),
  ]),
  [
    "private-calls",
    "a tag before a user's turn",
    chat(ASK, ["assistant", "<search>gate</search>"], ["user", "B7"], ANSWER),
  ],
  [
    "private-calls",
    "a result in the turn",
    chat(ASK, ["assistant", "<code>f()</code>\n<interpreter>7</interpreter>B7"]),
  ],
  ["private-calls", "ReAct", chat(ASK, ["assistant", "Action: look\nAction Input: gate"], ["user", "B7"], ANSWER)],
  ["media-key", "a nested picture", { ...chat(ASK, ANSWER), meta: { shots: ["a.JPG"] } }],
  ["media-key", "a turn's picture", chat(["user", "Gate?", { screenshot: "a.png" }], ANSWER)],
  ["answer-missing", "an empty answer", { ...chat(ASK), solution: " " }],
  ["prompt-placeholder", "rLLM's prompt", { prompt: turns(["user", "placeholder"]), answer: "B7" }],
  ["question-incomplete", "choices", { question: "Gate?", choices: ["A1", "B7"], answer: "B7" }],
  ["label-unclear", "a label of 0", { ...chat(ASK, ANSWER), label: 0 }],
])("warns with %s of %s, also where that is accepted", (code, _, row) => {
  const draft = dialectNamed("ms-swift").decode({ value: row }, { accept: MISREADINGS })
  expect(checkDraft(draft).map((problem) => problem.code)).toEqual([code])
})

it.each([
  [
    "an answer in tags",
    chat(ASK, ["assistant", "<answer>B7</answer>"], ASK, ["assistant", "<html></html>"], ASK, ANSWER),
  ],
  [
    "a key that names the row's own image",
    { ...chat(["user", "<image>"], ANSWER), images: ["img/a.png"], file: "a.png" },
  ],
  ["choices that the question repeats", { question: "A1 or B7?", choices: ["A1", "B7"], answer: "B7" }],
])("does not warn of %s", (_, row) => expect(codes(row)).toEqual([]))
