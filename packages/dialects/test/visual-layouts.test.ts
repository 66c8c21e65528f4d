import { describe, expect, it } from "vitest"
import { answerJson } from "../src/conversation/accepted-answers.ts"
import { exporterNamed } from "../src/registry/exporters.ts"
import { codesOf, linesOf, read } from "./support/reading.ts"
import { exported, settingsFor, trajectory, turns } from "./support/rows.ts"

const chat = (...texts) => ({ messages: turns(...texts.map((text, at) => [at % 2 ? "assistant" : "user", text])) })
const asking = (question, keys) => ({ ...chat(question, "Yes."), ...keys })
const IMAGES = { images: ["a.png", "b.png"] }

describe("several questions", () => {
  const EXCHANGES = [
    { user: "Colour?", assistant: "Teal." },
    { user: "Blue?", assistant: "No." },
  ]
  const questionsOf = (row) => linesOf(row).filter((line) => line.startsWith("user"))

  it("of FineVision are all about the images, which open the first", () => {
    expect(questionsOf({ ...IMAGES, texts: EXCHANGES })).toEqual(["user: [a.png] [b.png] Colour?", "user: Blue?"])
  })

  it("may each have images of their own", () => {
    const conversation = EXCHANGES.map((exchange, at) => ({ ...exchange, images: [IMAGES.images[at]] }))
    expect(questionsOf({ conversation, images: [] })).toEqual(["user: [a.png] Colour?", "user: [b.png] Blue?"])
  })
})

describe("a placeholder that names its image", () => {
  it.each([
    ["<image2>or<image1>", IMAGES],
    ["<image 2>or<image 1>", { image_1: "a.png", image_2: "b.png", image_3: null }],
    ["<|image_2|>or<|image_1|>", IMAGES],
    ["<image_01>or<image_00>", { image: { "<image_01>": "b.png", "<image_00>": "a.png" } }],
    ["<img>b.png</img>or<img>a.png</img>", {}],
    ["<img>b.png</img>or<img>a.png</img>", { image: {} }],
    ["<img>b.png</img>or<img>a.png</img>", IMAGES],
    [[{ type: "text", text: "<image2>or<image1>" }], IMAGES],
  ])("shows it in %j with %j", (question, keys) => {
    const row = asking(question, keys)
    expect([linesOf(row)[0], codesOf(row)]).toEqual(["user: [b.png] or [a.png]", []])
  })

  it("keeps its number under a mapping that lists it", () => {
    const mapping = { placeholder: ["<image1>", "<image2>"] }
    expect(linesOf(asking("<image2>or<image1>", IMAGES), mapping)[0]).toBe("user: [b.png] or [a.png]")
  })

  it("is only a label beside a plain tag, and only text in backticks", () => {
    expect(linesOf(asking("<image1>:<image>", { image: "a.png" }))[0]).toBe("user: <image1>: [a.png]")
    expect(read(asking("Is `<img>a.png</img>` valid?")).media).toEqual([])
  })

  it.each(["<image1> or <image3>", "<image2>", "<img>c.png</img>"])(
    "rejects the row if %j does not fit",
    (question) => {
      expect(codesOf(asking(question, IMAGES))).toContain("media-unshown")
      expect(linesOf(asking(question, IMAGES), { accept: ["media-unshown"] })[0]).toBe(
        `user: [a.png] [b.png] ${question}`,
      )
    },
  )
})

describe("a lone </think>", () => {
  it.each([
    "Ebb.\n</think>\n\nLow.",
    "Ebb.</think>Low.",
    "Ebb. </think> Low.",
    [{ type: "text", text: "Ebb.</think>Low." }],
  ])("ends the reasoning in %j", (reply) => expect(linesOf(chat("Tide?", reply))[1]).toBe("assistant: (Ebb.) Low."))

  it.each([
    "Write `</think>` last.",
    "It ends with </think>, and then replies.",
    "So:\n```\n</think>\n```",
    '{"tag": "</think>"}',
    "The tag **</think>** ends it.",
    "Tags:\n- </think> (closing)",
    "</think> is the closing tag.",
    "模型用</think>结束思考。",
    "Use <code></think></code> there.",
    "x = s.split(/</think>/)[1]",
    'Say <tool_call>{"name": "say", "arguments": {"text": "a.</think>"}}</tool_call> for that.',
  ])("is text in %j", (reply) => expect(linesOf(chat("How?", reply))[1]).toBe(`assistant: ${reply}`))
})

describe("a call in Python's syntax", () => {
  const tools = [{ name: "tide" }]
  it.each(['[tide(port="Elm")]', 'I will look.\ntide(port="Elm")', "```python\nprint(default_api.tide())\n```"])(
    "is pointed out in %j",
    (reply) => expect(codesOf({ ...chat("Tide?", reply), tools })).toEqual(["private-calls"]),
  )

  it.each(['wind(port="Elm")', "Low (as the tide(s) go)"])("is not seen in %j", (reply) =>
    expect(codesOf({ ...chat("Tide?", reply), tools })).toEqual([]),
  )
})

describe("an episode that ends on the user", () => {
  const episode = chat("Tide?", "Low.", "Thanks, bye.")

  it("is a trajectory that keeps its last turn", () => {
    expect([read(episode).kind, linesOf(episode)[2], codesOf(episode)]).toEqual([
      "trajectory",
      "user: Thanks, bye.",
      ["ends-on-user"],
    ])
  })

  it.each(["ms-swift", "llama-factory", "trl", "verl", "openai"])("loses that turn for %s", async (target) => {
    const { lines, changes } = await exported(target, trajectory("ms-swift", episode))
    expect([lines[0].includes("Low."), lines[0].includes("bye")]).toEqual([true, false])
    expect(changes).toContain("last-user-turn-dropped")
  })

  it("is rejected if that turn still waits for an answer, unless the episode has its reward", () => {
    const asks = chat("Tide?", "Low.", "And at Oak?")
    expect([asks, { ...episode, response: "Bye." }].map((row) => codesOf(row))).toEqual([
      ["turn-order"],
      ["turn-order"],
    ])
    expect(codesOf({ ...asks, reward: 0 })).toEqual(["ends-on-user"])
  })
})

describe("an episode that opens on the assistant", () => {
  const opening = (content) => ({ messages: [{ role: "assistant", content }, ...chat("Tide?", "Low.").messages] })

  it("has its offer of help set aside", () => {
    const row = opening("Hi! How can I help you today?")
    expect([linesOf(row), read(row).extra]).toEqual([
      ["user: Tide?", "assistant: Low."],
      '{"opening_turn":"Hi! How can I help you today?"}',
    ])
  })

  it("is rejected for any other words, unless that is accepted", () => {
    const row = opening("Which port?")
    expect([codesOf(row), codesOf(row, { accept: ["turn-order"] })]).toEqual([["turn-order"], []])
  })
})

it("shows a turn's own images beside typed parts", () => {
  const asked = { role: "user", content: [{ type: "text", text: "Colour?" }], images: ["a.png"] }
  expect(linesOf({ messages: [asked, { role: "assistant", content: "Teal." }] })[0]).toBe("user: [a.png] Colour?")
})

describe("a list of accepted answers", () => {
  const LIST = ["3", "three"]
  /** The answer as each trainer's reward gets it. */
  function answersOf(row) {
    const context = (name) => ({ settings: settingsFor(name), pathOf: String, changed() {} })
    const columnsOf = (name) => exporterNamed(name).ownColumns.task.of(trajectory("flat", row), context(name))
    const solutions = ["ms-swift", "trl"].map((name) => JSON.parse(columnsOf(name).get("solution")))
    return [...solutions, JSON.parse(columnsOf("verl").get("reward_model")).ground_truth]
  }

  it.each(["answer", "answers", "golden_answers"])("stays a list under %s", (key) => {
    expect(answersOf({ question: "How many?", [key]: LIST })).toEqual([LIST, LIST, LIST])
  })

  it("stays a list in a plain row, as a script returns it", () => {
    const row = { plain: 1, messages: [{ role: "user", content: "How many?" }], targets: { answer: LIST } }
    expect(JSON.parse(answerJson(read(row).targets))).toEqual(LIST)
  })

  it("is not made of a string that spells one", () => {
    const answer = JSON.stringify(LIST)
    expect(answersOf({ question: "As JSON?", answer, level: 1 })).toEqual([answer, answer, answer])
  })
})
