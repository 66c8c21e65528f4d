import { familyNamed } from "@trajmill/model/families/families"
import { describe, expect, it } from "vitest"
import { dialectOfRecords } from "../src/registry/dialects.ts"
import { codesOf, linesOf, read } from "./support/reading.ts"
import { problemOf, turns } from "./support/rows.ts"

const ELM = { port: "Elm" }
const ARGUMENTS = JSON.stringify(ELM)
const PARAMETERS = { type: "object", properties: { port: { type: "string" } } }
const TIDE = { name: "tide", description: "The tide.", parameters: PARAMETERS }
const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1").toString("base64")
const ASK = { role: "user", content: "Tide?" }
const EPISODE = [
  "system: Be brief.",
  "user: Tide?",
  `assistant: (Look.) tide${ARGUMENTS}`,
  'tool0: {"level":"low"}',
  "assistant: Low.",
]
const LEVEL = { level: "low" }
const RESULT = JSON.stringify(LEVEL)

const thought = (...texts) => ({ type: "reasoning", summary: texts.map((text) => ({ type: "summary_text", text })) })
const said = (text) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text, annotations: [] }],
})
const called = (call_id, name = "tide") => ({ type: "function_call", id: "fc", call_id, name, arguments: ARGUMENTS })
const returned = (call_id, output = RESULT) => ({ type: "function_call_output", call_id, output })
const ITEMS = [thought("Look."), called("c"), returned("c"), said("Low.")]
const REQUEST = { instructions: "Be brief.", input: [ASK], tools: [{ type: "function", ...TIDE, strict: null }] }

const gemini = (role, ...parts) => ({ role, parts })
const CONTENTS = [
  gemini("user", { text: "Tide?" }),
  gemini(
    "model",
    { text: "Look.", thought: true },
    { functionCall: { name: "tide", args: ELM }, thoughtSignature: "x" },
  ),
  gemini("user", { functionResponse: { name: "tide", response: LEVEL } }),
  gemini("model", { text: "Low." }),
]
const CAPITALS = { type: "OBJECT", properties: { port: { type: "STRING" } } }
const GEMINI = {
  systemInstruction: { parts: [{ text: "Be brief." }] },
  tools: [{ functionDeclarations: [{ ...TIDE, parameters: CAPITALS }] }],
}

const CONVERSE = {
  system: [{ text: "Be brief." }, { cachePoint: { type: "default" } }],
  toolConfig: { tools: [{ toolSpec: { name: "tide", description: "The tide.", inputSchema: { json: PARAMETERS } } }] },
  messages: turns(
    ["user", [{ text: "Tide?" }]],
    [
      "assistant",
      [
        { reasoningContent: { reasoningText: { text: "Look." } } },
        { toolUse: { toolUseId: "c", name: "tide", input: ELM } },
      ],
    ],
    ["user", [{ toolResult: { toolUseId: "c", content: [{ json: LEVEL }] } }]],
    ["assistant", [{ text: "Low." }]],
  ),
}

const HARMONY = turns(
  ["system", [{ type: "system_content", reasoning_effort: "High" }]],
  ["developer", [{ type: "developer_content", instructions: "Be brief.", tools: { functions: { tools: [TIDE] } } }]],
  ["user", [{ type: "text", text: "Tide?" }]],
  ["assistant", "Look.", { channel: "analysis" }],
  ["assistant", ARGUMENTS, { channel: "commentary", recipient: "functions.tide" }],
  ["tool", RESULT, { name: "functions.tide", channel: "commentary", recipient: "assistant" }],
  ["assistant", "Low.", { channel: "final" }],
)

const opening = turns(["system", "Be brief."], ["user", "Tide?"])
const chatReplies = (calls, more) =>
  turns(["assistant", "<think>Look.</think>", { tool_calls: calls }], ["tool", RESULT, more], ["assistant", "Low."])
const CHAT_REPLIES = chatReplies([{ function: { name: "tide", arguments: ARGUMENTS } }])

const rendered = (model, replies) => {
  const { write, isFirst, joint } = familyNamed(model).chat.tools
  const section = write([JSON.stringify({ type: "function", function: TIDE })])
  const system = isFirst ? `${section}${joint}Be brief.` : `Be brief.${joint}${section}`
  return { input: `system\n${system}\nuser\nTide?\nassistant\n`, output: replies, gts: "Low.", score: 1 }
}
const BARE_RESULT = `user\n<tool_response>\n${RESULT}\n</tool_response>\nassistant\nLow.`

it.each([
  ["a Responses request and its output", { ...REQUEST, output: ITEMS }],
  ["Responses items in one list", { ...REQUEST, input: [ASK, ...ITEMS] }],
  ["a Responses input that is text", { ...REQUEST, input: "Tide?", output: ITEMS }],
  ["NeMo Gym's rollout", { responses_create_params: REQUEST, response: { output: ITEMS }, question: "Tide?" }],
  ["OpenAI's batch", { body: REQUEST, response: { body: { output: ITEMS } } }],
  [
    "a Chat Completions exchange",
    {
      request: { messages: [...opening, ...CHAT_REPLIES.slice(0, 2)], tools: [TIDE] },
      response: { choices: [{ message: CHAT_REPLIES[2] }] },
    },
  ],
  ["Gemini's contents", { ...GEMINI, contents: CONTENTS }],
  [
    "Gemini's batch",
    { request: { ...GEMINI, contents: CONTENTS.slice(0, 3) }, response: { candidates: [{ content: CONTENTS[3] }] } },
  ],
  [
    "an ADK session",
    {
      events: [{ author: "agent" }, ...CONTENTS.map((content) => ({ author: "agent", content }))],
      event_logs: [{ model_request: { config: { system_instruction: "Be brief.", tools: GEMINI.tools } } }],
    },
  ],
  ["Bedrock's Converse", CONVERSE],
  [
    "Bedrock's batch",
    {
      modelInput: { ...CONVERSE, messages: CONVERSE.messages.slice(0, 3) },
      modelOutput: { output: { message: CONVERSE.messages[3] } },
    },
  ],
  ["Harmony", { messages: HARMONY }],
  [
    "Harmony with authors",
    { messages: HARMONY.map(({ role, name, ...rest }) => ({ author: { role, name }, ...rest })) },
  ],
  [
    "OpenTelemetry's parts",
    {
      tools: [{ name: "tide", description: "The tide.", input_schema: PARAMETERS }],
      messages: [
        gemini("system", { type: "text", content: "Be brief." }),
        gemini("user", { type: "text", content: "Tide?" }),
        gemini(
          "assistant",
          { type: "reasoning", content: "Look." },
          { type: "tool_call", id: "c", name: "tide", arguments: ELM },
        ),
        gemini("tool", { type: "tool_call_response", id: "c", response: LEVEL }),
        gemini("assistant", { type: "text", content: "Low." }),
      ],
    },
  ],
  [
    "Inspect's sample",
    {
      epoch: 1,
      messages: [...opening, ...chatReplies([{ id: "c", function: "tide", arguments: ELM }], { function: "tide" })],
      events: [{ event: "model", tools: [{ ...TIDE, description: "attachment://a1" }] }],
      attachments: { a1: "The tide." },
    },
  ],
  [
    "verifiers' rollout",
    {
      prompt: opening,
      completion: CHAT_REPLIES,
      reward: 1,
      info: {
        oai_tools: [{ ...TIDE, parameters: { ...PARAMETERS, properties: { ...PARAMETERS.properties, other: null } } }],
      },
    },
  ],
  [
    "verl's dump",
    rendered(
      "qwen3-vl",
      `<think>Look.</think><tool_call>{"name":"tide","arguments":${ARGUMENTS}}</tool_call>${BARE_RESULT}`,
    ),
  ],
  [
    "verl's dump of Qwen3.5",
    rendered("qwen3.5", `Look.</think><tool_call><function=tide>${ARGUMENTS}</function></tool_call>${BARE_RESULT}`),
  ],
])("reads %s with its schemas", (_, row) => {
  expect(linesOf(row)).toEqual(EPISODE)
  expect(JSON.parse(read(row).tools).map((tool) => tool.function ?? tool)).toEqual([TIDE])
  expect([read(row).kind, codesOf(row)]).toEqual(["trajectory", []])
})

describe("Responses items", () => {
  const withItems = (...items) => ({ input: [ASK], output: items })

  it("give parallel results to their calls, and join reasoning", () => {
    const row = withItems(
      thought("A.", "B."),
      thought("C."),
      called("1"),
      called("2", "wind"),
      returned("2", "east"),
      returned("1", "low"),
    )
    expect(linesOf(row).slice(1)).toEqual([
      `assistant: (A.\n\nB.\n\nC.) tide${ARGUMENTS} wind${ARGUMENTS}`,
      "tool1: east",
      "tool0: low",
    ])
  })

  it("prefer the whole reasoning to its summary, and never show an encrypted one", () => {
    const whole = { ...thought("Short."), content: [{ type: "reasoning_text", text: "Long." }] }
    expect(linesOf(withItems(whole, said("Low.")))[1]).toBe("assistant: (Long.) Low.")
    expect(linesOf(withItems({ ...thought(), encrypted_content: "gAAA" }, said("Low.")))[1]).toBe("assistant: Low.")
  })

  it("show the instructions before a system turn", () => {
    const row = {
      instructions: "Be brief.",
      input: turns(["developer", "Be kind."], ["user", "Tide?"]),
      output: [said("Low.")],
    }
    expect(linesOf(row)[0]).toBe("system: Be brief.\n\nBe kind.")
  })

  it("drive a computer", () => {
    const click = { type: "computer_call", call_id: "c", action: { type: "click", x: 1, y: 2 } }
    const screen = {
      type: "computer_call_output",
      call_id: "c",
      output: { type: "computer_screenshot", image_url: "a.png" },
    }
    const row = { ...withItems(click, screen, said("Done.")), tools: [{ type: "computer_use_preview" }] }
    expect(linesOf(row).slice(1, 3)).toEqual(['assistant: computer{"type":"click","x":1,"y":2}', "tool0: [a.png]"])
    expect(codesOf(row)).toEqual([])
  })

  it("are a task without an output, also after a result", () => {
    const request = { input: [ASK, called("c"), returned("c")] }
    const row = read({ responses_create_params: request, expected_action: { name: "zoom", label: "a" } })
    expect([row.kind, row.targets.answer]).toEqual(["task", '{"name":"zoom","label":"a"}'])
  })

  it("keep their prompt where the environment speaks first", () => {
    const row = {
      responses_create_params: { input: [ASK] },
      response: { output: [{ role: "user", content: "At Elm." }, said("Low.")] },
    }
    expect(linesOf(row)).toEqual(["user: Tide?", "user: At Elm.", "assistant: Low."])
  })

  it("are not read twice under a mapping of the user's", () => {
    expect(linesOf(withItems(said("Low.")), { question: "input" })).toEqual(["user: Tide?", "assistant: Low."])
  })

  it.each([
    ["row-shape", withItems({ type: "web_search_call", action: {} }, said("Low."))],
    ["row-shape", withItems()],
    ["call-unanswered", withItems(called("1"), said("And?"), called("2"))],
    ["tools-invalid", { ...withItems(said("Low.")), tools: [{ type: "hosted_shell" }] }],
    ["prompt-incomplete", { ...withItems(said("Low.")), previous_response_id: "resp_1" }],
  ])("are rejected as %s (%#)", (code, row) => expect(codesOf(row)).toEqual([code]))
})

describe("Gemini's parts", () => {
  const asking = (...parts) => ({ contents: [{ parts }, gemini("model", { text: "Low." })] })

  it("give results to calls by name, and may leave out arguments", () => {
    const calls = ["tide", "wind"].map((name) => ({ function_call: { name } }))
    const results = ["wind", "tide"].map((name) => ({ function_response: { name, response: { name } } }))
    const row = { contents: [CONTENTS[0], gemini("model", ...calls), gemini("user", ...results), CONTENTS[3]] }
    expect(linesOf(row).slice(1, 4)).toEqual([
      "assistant: tide{} wind{}",
      'tool1: {"name":"wind"}',
      'tool0: {"name":"tide"}',
    ])
  })

  it("hold media", () => {
    const video = { fileData: { mimeType: "video/mp4", fileUri: "a.mp4" }, videoMetadata: { startOffset: "0s" } }
    const row = asking({ inline_data: { mime_type: "image/png", data: PNG } }, video)
    expect([linesOf(row)[0], codesOf(row)]).toEqual(["user: [8 bytes] [a.mp4]", []])
    expect(codesOf(asking({ ...video, videoMetadata: { endOffset: "9s" } }))).toEqual(["video-clipped"])
    expect(codesOf(asking({ fileData: { mimeType: "application/pdf", fileUri: "a.pdf" } }))).toEqual([
      "media-unsupported",
    ])
  })

  it("are named if they are not read", () => {
    expect(problemOf(() => read(asking({ executableCode: { code: "1" } }))).message).toContain('"executableCode"')
  })

  it("keep a property that is called type, or is in snake case", () => {
    const parameters = {
      type: "OBJECT",
      properties: { type: { any_of: [{ type: "STRING", enum: ["A"] }] }, by_day: {} },
    }
    const { tools } = read({
      ...asking({ text: "Tide?" }),
      tools: { function_declarations: [{ name: "tide", parameters }] },
    })
    expect(JSON.parse(tools)[0].function.parameters.properties).toEqual({
      type: { anyOf: [{ type: "string", enum: ["A"] }] },
      by_day: {},
    })
  })

  it("of several agents are no one conversation", () => {
    const events = CONTENTS.map((content, at) => ({ author: ["user", "a", "a", "b"][at], content }))
    expect(codesOf({ events })).toEqual(["prompt-incomplete"])
  })
})

it("reads Bedrock's media", () => {
  const content = [
    { image: { format: "png", source: { bytes: PNG } } },
    { video: { source: { s3Location: { uri: "s3://b/a.mp4" } } } },
  ]
  expect(linesOf({ messages: turns(["user", content], ["assistant", "Low."]) })[0]).toBe(
    "user: [8 bytes] [s3://b/a.mp4]",
  )
})

describe("Harmony as text", () => {
  const PROMPT = "<|start|>developer<|message|>Be brief.<|end|><|start|>user<|message|>Tide?<|end|><|start|>assistant"
  const REPLY = [
    "<|channel|>analysis<|message|>Look.<|end|>",
    `<|start|>assistant<|channel|>commentary to=functions.tide <|constrain|>json<|message|>${ARGUMENTS}<|call|>`,
    `<|start|>functions.tide to=assistant<|channel|>commentary<|message|>${RESULT}<|end|>`,
    "<|start|>assistant<|channel|>final<|message|>Low.<|return|>",
  ].join("")
  const replying = (content) => ({ messages: [...opening, { role: "assistant", content }] })

  it("is cut into turns, in a dump or in a reply", () => {
    expect(linesOf({ prompt: PROMPT, completion: REPLY })).toEqual(EPISODE)
    expect(linesOf(replying(REPLY))).toEqual(EPISODE)
  })

  it.each([
    "analysisLook.assistantfinalLow.",
    "<|channel|>analysis<|message|>Look.<|end|><|start|>assistant<|channel|>",
  ])("is rejected as %j", (reply) => expect(codesOf(replying(reply))).toEqual(["template-in-text"]))
})

describe("a call", () => {
  const CALL = { name: "tide", arguments: ELM }
  const calling = (turn, result = { role: "tool", content: "low" }) => ({ messages: [ASK, turn, result] })

  it.each([
    { role: "assistant", content: [CALL, CALL] },
    { role: "tool_calls", content: [JSON.stringify(CALL), JSON.stringify(CALL)] },
    {
      from: "function_call",
      value: [
        { function: "tide", args: ELM },
        { type: "function", function: CALL },
      ],
    },
    { role: "assistant", function_calls: [CALL, CALL] },
    { tool_calls: [CALL, CALL] },
    { role: "assistant", content: [CALL, JSON.stringify(CALL)].map((content) => ({ type: "tool_call", content })) },
    { role: "assistant", content: `<tool_call>{"function":"tide","arguments":${ARGUMENTS}}</tool_call>`.repeat(2) },
  ])("is read from the list in %j", (turn) => {
    const row = calling(turn, { role: "tool", content: ["low", "high"] })
    expect(linesOf(row).slice(1)).toEqual([`assistant: tide${ARGUMENTS} tide${ARGUMENTS}`, 'tool0,1: ["low","high"]'])
  })

  it("never loses arguments that have an unknown key", () => {
    const content = [{ type: "tool_use", id: "c", name: "tide", params: ELM }]
    expect(codesOf(calling({ role: "assistant", content }))).toEqual(["call-invalid"])
  })

  it("keeps a channel's reasoning beside tool_calls", () => {
    const turn = { role: "assistant", channel: "analysis", content: "Look.", tool_calls: [CALL] }
    expect(linesOf(calling(turn))[1]).toBe(EPISODE[2])
  })

  it.each([
    [{ content: { text: "low", metres: 2 } }, '{"text":"low","metres":2}'],
    [{ content: "", function: "tide", error: { message: "No port." } }, "Error: No port."],
  ])("has the result %j", (result, text) => {
    expect(linesOf(calling({ tool_calls: [CALL] }, { role: "tool", ...result }))[2]).toBe(`tool0: ${text}`)
  })

  it("takes the types of its arguments from schemas in the system prompt", () => {
    const schema = {
      name: "tide",
      parameters: { properties: { exact: { type: "boolean" }, port: { type: "string" } } },
    }
    const written =
      "<tool_call><function=tide><parameter=exact>True</parameter><parameter=port>7</parameter></function></tool_call>"
    const messages = turns(
      ["system", `<tools>\n${JSON.stringify(schema)}\n</tools>`],
      ["user", "Tide?"],
      ["assistant", written],
    )
    expect(linesOf({ messages })[2]).toBe('assistant: tide{"exact": true, "port": "7"}')
  })
})

describe("rollouts", () => {
  it("of verifiers keep their task's id and their score, and stay trajectories if the environment ends them", () => {
    const completion = turns(["assistant", "CRANE"], ["user", "Wrong. Again?"])
    const row = read({ id: 7, task: "wordle", prompt: [ASK], completion, answer: "TIDES", reward: 0.5 })
    expect([row.id, row.kind]).toEqual([null, "trajectory"])
    expect(JSON.parse(row.extra)).toMatchObject({ id: 7, reward: 0.5 })
  })

  it("of verifiers are rejected where an image was saved as a word", () => {
    const row = { prompt: turns(["user", "Tide?\n\n[image]"]), completion: turns(["assistant", "Low."]), reward: 1 }
    expect(codesOf(row)).toEqual(["media-unshown"])
  })

  it("of ms-swift are a row each, with their scores", async () => {
    const prompt = (question) => `<|im_start|>user\n${question}<|im_end|>\n<|im_start|>assistant\n`
    const pads = "<|vision_start|>[151655 * 729]<|vision_end|>"
    const value = {
      step: ["1", "1"],
      prompt: ["Tide?", pads].map(prompt),
      completion: ["Low.", "High."],
      Judge: [1, 0],
      entropy: [],
    }
    const dialect = dialectOfRecords([value])
    const records = []
    const text = JSON.stringify(value).replace("[1,0]", "[1.0,0.0]")
    const lines = async function* () {
      yield* [{ value, text }, { value: { ...value, completion: ["Low."] } }]
    }
    for await (const record of dialect.join(["completions.jsonl"], [], lines)) records.push(record)
    expect(records.map(({ row, undecodable }) => [row, undecodable])).toEqual([
      [1, undefined],
      [2, undefined],
      [3, true],
    ])
    expect(linesOf(records[0].value)).toEqual(["user: Tide?", "assistant: Low."])
    expect(dialect.decode(records[0]).extra).toBe('{"step":"1","Judge":1.0}')
    expect(codesOf(records[1].value)).toEqual(["placeholder-count"])
  })
})
