import { describe, expect, it } from "vitest"
import { codesOf, linesOf, read } from "./support/reading.ts"

const turn = (role, content, more = {}) => ({ role, content, ...more })
const ASK = turn("user", "Tide?")
const LOW = turn("assistant", "Low.")
const TIDE = { name: "tide", description: "The tide.", parameters: { type: "object" } }
const called = (id) => ({ id, type: "function", function: { name: "tide", arguments: `{"id":"${id}"}` } })
const asking = (...ids) => turn("assistant", null, { tool_calls: ids.map(called) })

describe("one episode", () => {
  const EPISODE = ["system: Be brief.", "user: Tide?", "assistant: tide{}", "tool0: low", "assistant: Low."]
  const words = (content) => ({ type: "text", content })
  const attributes = {
    "gen_ai.system_instructions": [words("Be brief.")],
    "gen_ai.input.messages": [
      { role: "user", parts: [words("Tide?")] },
      { role: "assistant", parts: [{ type: "tool_call", id: "c", name: "tide" }] },
      { role: "tool", parts: [{ type: "tool_call_response", id: "c", response: "low" }] },
    ],
    "gen_ai.output.messages": [{ role: "assistant", parts: [words("Low.")] }],
  }
  const inStrings = Object.fromEntries(Object.entries(attributes).map(([key, value]) => [key, JSON.stringify(value)]))
  const around = (...middle) => ({ system: "Be brief.", messages: [ASK, ...middle, LOW] })
  const used = { type: "tool_use", id: "c", name: "tide", input: {} }
  const converse = [
    turn("user", [{ text: "Tide?" }]),
    turn("assistant", [{ toolUse: { toolUseId: "c", name: "tide", input: {} } }]),
    turn("user", [{ toolResult: { toolUseId: "c", content: [{ text: "low" }] } }]),
  ]
  const item = (payload) => ({ type: "response_item", payload })

  it.each([
    ["OpenTelemetry's attributes", attributes],
    ["a span whose attributes are strings", { name: "chat", attributes: inStrings }],
    [
      "Bedrock's log of invocations",
      {
        input: { inputBodyJson: { system: [{ text: "Be brief." }], messages: converse } },
        output: { outputBodyJson: { output: { message: turn("assistant", [{ text: "Low." }]) } } },
      },
    ],
    ["a request beside its choices", { system: "Be brief.", messages: converse, choices: [{ message: LOW }] }],
    [
      "LangChain's messages, with a call in two places",
      {
        messages: [
          { type: "system", content: "Be brief." },
          { type: "human", content: "Tide?" },
          { type: "ai", content: [used], tool_calls: [{ name: "tide", args: {}, id: "c" }] },
          { type: "tool", content: "low", tool_call_id: "c" },
          { type: "ai", content: "Low." },
        ],
      },
    ],
    [
      "the parts of Vercel's AI SDK",
      around(
        turn("assistant", [{ type: "tool-call", toolCallId: "c", toolName: "tide", input: {} }]),
        turn("tool", [{ type: "tool-result", toolCallId: "c", output: { type: "text", value: "low" } }]),
      ),
    ],
    [
      "pi's messages",
      around(
        turn("assistant", [{ type: "toolCall", id: "c", name: "tide", arguments: {} }]),
        turn("toolResult", "low"),
      ),
    ],
    ["a result beside an empty content", around(turn("assistant", [used]), turn("tool", "", { result: "low" }))],
    [
      "Codex's lines",
      {
        records: [
          { type: "session_meta", payload: { base_instructions: { text: "Be brief." } } },
          item({ type: "message", ...ASK }),
          { type: "event_msg", payload: { type: "user_message", message: "Tide?" } },
          item({ type: "function_call", call_id: "c", name: "tide", arguments: "{}" }),
          item({ type: "function_call_output", call_id: "c", output: "low" }),
          item({ type: "message", ...LOW }),
        ],
      },
    ],
  ])("is read from %s", (_, row) => expect([linesOf(row), codesOf(row)]).toEqual([EPISODE, []]))
})

describe("a result", () => {
  it.each(["toolCallId", "call_id", "tool_use_id"])("finds its call by %s", (key) => {
    const results = ["b", "a"].map((id) => turn("tool", id, { [key]: id }))
    expect(linesOf({ messages: [ASK, asking("a", "b"), ...results] }).slice(2)).toEqual(["tool1: b", "tool0: a"])
  })

  it.each([
    [
      [
        { text: "Ebb.", score: 2 },
        { text: "Flood.", score: 1 },
      ],
    ],
    [{ type: "error", message: "No such port." }],
  ])("that is the tool's own JSON stays whole: %j", (value) => {
    expect(linesOf({ messages: [ASK, asking("a"), turn("tool", value)] })[2]).toBe(`tool0: ${JSON.stringify(value)}`)
  })

  it("may come after words that follow its call", () => {
    const messages = [ASK, asking("a"), turn("assistant", "Wait."), turn("tool", "low")]
    expect(linesOf({ messages })[1]).toBe('assistant: tide{"id":"a"} Wait.')
  })
})

it.each([
  { author: { role: "agent", name: "Ann" } },
  { channel: "final", recipient: "ann" },
  { channel: "commentary", recipient: "ann@example.org" },
  { channel: "commentary", recipient: "user" },
  { channel: "final", role: "Assistant" },
])("takes an ordinary turn with %j for no call of Harmony", (keys) => {
  expect(linesOf({ messages: [ASK, { ...LOW, ...keys }] })).toEqual(["user: Tide?", "assistant: Low."])
})

describe("a tool that the provider runs", () => {
  const namesIn = ({ tools }) => JSON.parse(tools).map((tool) => tool.function.name)

  it("is left out of the list where the items show that it was not used", () => {
    const row = { input: [ASK], output: [LOW], tools: [{ type: "web_search" }, { type: "function", ...TIDE }] }
    expect([namesIn(read(row)), codesOf(row)]).toEqual([["tide"], []])
  })

  it("rejects a row of Gemini's, which keeps its own tools once that is accepted", () => {
    const contents = ["user", "model"].map((role) => ({ role, parts: [{ text: "Hi." }] }))
    const row = { contents, tools: [{ googleSearch: {}, functionDeclarations: [TIDE] }] }
    expect([codesOf(row), namesIn(read(row, { accept: ["prompt-incomplete"] }))]).toEqual([
      ["prompt-incomplete"],
      ["tide"],
    ])
  })
})

it("reads OpenAI's pairs", () => {
  const row = {
    input: { messages: [ASK] },
    preferred_output: [LOW],
    non_preferred_output: [turn("assistant", "High.")],
  }
  expect([read(row).kind, linesOf(row)]).toEqual(["pair", ["user: Tide?", "assistant: Low.", "assistant: High."]])
})

it("reads a reply's turns from a string only where the prompt's are in one", () => {
  const completion = JSON.stringify([LOW])
  expect(linesOf({ prompt: JSON.stringify([ASK]), completion })[1]).toBe("assistant: Low.")
  expect(linesOf({ prompt: [ASK], completion })[1]).toBe(`assistant: ${completion}`)
})

describe("a document of Harbor", () => {
  const step = (source, message, more = {}) => ({ source, message, ...more })
  const document = (...steps) => ({ schema_version: "ATIF-v1.6", steps: [step("user", "Tide?"), ...steps] })

  it("never joins the steps before Terminus's handoff to those after it", () => {
    const handoff = step("system", "Performed context summarization and handoff to continue task.")
    const row = document(step("agent", "Looking."), handoff, step("user", "Go on."), step("agent", "Low."))
    expect(codesOf(row, { roles: { system: "user" } })).toEqual(["turn-order"])
    expect(linesOf(row, { accept: ["turn-order"] })).toEqual(["user: Tide?", "assistant: Looking."])
  })

  it("takes an observation for the result of a call in its step's text", () => {
    const observation = { results: [{ content: "low" }] }
    const row = document(step("agent", "<function=tide>\n</function>", { observation }), step("agent", "Low."))
    expect(linesOf(row).slice(1, 3)).toEqual(["assistant: tide{}", "tool0: low"])
  })
})

it("takes a Docker image for no picture", () => {
  const { media, extra } = read({ messages: [ASK, LOW], image: "ghcr.io/org/task:v1.1" })
  expect([media, extra]).toEqual([[], '{"image":"ghcr.io/org/task:v1.1"}'])
})

it.each([
  ["[image viewed * 1] Saved.", ["markup-in-text"]],
  ["[image gallery](https://example.org)", []],
])("points out a result whose image the log left out: %s", (result, codes) => {
  expect(codesOf({ messages: [ASK, asking("a"), turn("tool", result), LOW] })).toEqual(codes)
})
