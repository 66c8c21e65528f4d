import { isError } from "@trajmill/model/finding"
import { describe, expect, it } from "vitest"
import { remedyAdder } from "../src/advice/row-remedies.ts"
import { checkDraft } from "../src/conversation/rules.ts"
import { dialectOfRecords } from "../src/registry/dialects.ts"
import { block, call, problemOf, shapeOf, turns } from "./support/rows.ts"

const read = (value, mapping = {}) => dialectOfRecords([value]).decode({ value }, mapping)
const plot = (value, mapping = {}) => shapeOf(read(value, mapping)).join(" ")
const textsOf = ({ messages }) => messages.map(({ parts }) => parts.map((part) => part.text ?? part.type).join("|"))
const errorsOf = (value, mapping = {}) => checkDraft(read(value, mapping)).filter(isError)
const chat = (question = "Tide?", reply = "Low.") => ({ messages: turns(["user", question], ["assistant", reply]) })

const withAdvice = (value, problem) => remedyAdder(dialectOfRecords([value]))({ value }, problem)

/** The mapping that a message advises, such as `"tools: meta.defs"`. */
function advised({ message }) {
  const [, field, path] = /mapping with "?(\w+): ([\w.]*\w)/.exec(message)
  return { [field]: path }
}

const ZOOM = { name: "zoom", description: "Enlarges a part of the picture.", parameters: { type: "object" } }
const calling = (...opening) => ({
  messages: turns(...opening, ["user", "Tide?"], ["tool_call", call()], ["tool", "ok"], ["assistant", "Low."]),
})

describe("a rollout that a trainer dumped", () => {
  const BARE = "system\nUse tools.\nuser\nTide?\nassistant\n"
  const CHATML = "<|im_start|>system\nUse tools.<|im_end|>\n<|im_start|>user\nTide?<|im_end|>\n<|im_start|>assistant\n"
  const header = (role) => `<|start_header_id|>${role}<|end_header_id|>\n\n`
  const LLAMA = `<|begin_of_text|>${header("system")}Use tools.<|eot_id|>${header("user")}Tide?<|eot_id|>${header("assistant")}`
  const RESULT = "<tool_response>\nlow\n</tool_response>"
  const ASKS = block(call())

  it.each([
    [BARE, `${ASKS}user\n${RESULT}\nassistant\nLow.`],
    [BARE, `${ASKS}\nuser\n${RESULT}assistant\nLow.`],
    [BARE, `${ASKS}tool\nlow\nassistant\nLow.`],
    [CHATML, `${ASKS}user\n${RESULT}\nassistant\nLow.`],
    [
      CHATML,
      `${ASKS}<|im_end|>\n<|im_start|>user\n${RESULT}<|im_end|>\n<|im_start|>assistant\nLow.<|im_end|><|endoftext|>`,
    ],
    [LLAMA, `${call()}<|eom_id|>${header("ipython")}low<|eot_id|>${header("assistant")}Low.<|eot_id|>`],
  ])("has its turns, with results out of the assistant's (%#)", (prompt, completion) => {
    expect(textsOf(read({ prompt, completion }))).toEqual(["Use tools.", "Tide?", "tool_call", "low", "Low."])
    expect(errorsOf({ prompt, completion })).toEqual([])
  })

  it("joins the template's <think> to the reply, and keeps verl's ground truth", () => {
    const row = read({ input: `${BARE}<think>\n`, output: "Ebb.\n</think>\n\nLow.", gts: "High.", score: 0 })
    expect([textsOf(row)[2], row.targets.answer, row.kind]).toEqual(["Ebb.|Low.", "High.", "trajectory"])
  })

  it.each([
    "system\n\nBe brief.user\n\nTide?assistant\n\n",
    "<｜begin▁of▁sentence｜>Be brief.<｜User｜>Tide?<｜Assistant｜>",
  ])("is cut into its turns in %j", (input) => {
    expect(textsOf(read({ input, output: "Low." }))).toEqual(["Be brief.", "Tide?", "Low."])
  })

  it("is a task if it has an answer and no reply", () => {
    const row = read({ prompt: "user\nTide?\nmodel\n", answer: "Low." })
    expect([row.kind, textsOf(row)]).toEqual(["task", ["Tide?"]])
  })

  it("puts listed images where their tokens stood", () => {
    const prompt = CHATML.replace("Tide?", "Tide?<|vision_start|><|image_pad|><|image_pad|><|vision_end|>")
    expect(plot({ prompt, completion: "Low.", images: ["a.png"] })).toContain("user:text,image")
    expect(problemOf(() => read({ prompt, completion: "Low." })).code).toBe("placeholder-count")
  })

  it.each([
    ["a line of the question that is a role", "user\nWho am I?\nuser\nadmin\nassistant\n", "A user."],
    ["a user's words with no tag", BARE, "Low.user\nSure?\nassistant\nYes."],
    ["a result that is cut short", BARE, `${ASKS}user\n<tool_response>\nlo`],
    ["a transcript to read", "user\nHi\nassistant\nHello", "A greeting."],
    ["later turns after Llama's bare roles", "user\n\nTide?assistant\n\n", "{}ipython\n\nlowassistant\n\nLow."],
    ["a word of the question that is Llama's role", "user\n\nName the user\n\nNow.assistant\n\n", "Ann."],
    ["DeepSeek's calls", "<｜User｜>Tide?<｜Assistant｜>", "<｜tool▁calls▁begin｜>tide"],
    ["Mistral's template", "<s>[INST] Tide? [/INST]", "Low."],
    ["a base model's template", "A talk. User: Tide? Assistant: <think>", "Low."],
  ])("is rejected for %s", (_, input, output) => {
    expect(errorsOf({ input, output })[0].code).toBe("template-in-text")
    expect(textsOf(read({ input, output }, { accept: ["template-in-text"] }))[0]).toBe(input)
  })

  it.each([
    [BARE, "The image shows a low tide."],
    [BARE, `${ASKS}user\n<tool_response>\n\n</tool_response>\nassistant\nLow.`],
  ])("is rejected if it may have lost an image (%#)", (input, output) => {
    expect(errorsOf({ input, output })[0].code).toBe("media-unshown")
    expect(errorsOf({ input, output }, { accept: ["media-unshown"] })).toEqual([])
  })
})

describe("a system prompt", () => {
  const PARTS = [{ type: "text", text: "Be brief." }]
  it.each([
    { system: PARTS },
    { system: ["Be brief."] },
    { system_message: { role: "system", content: PARTS } },
    { systemInstruction: { parts: [{ text: "Be brief." }] } },
    { sys_prompt: "Be brief." },
  ])("is read from %j", (keys) => {
    const row = read({ ...chat(), ...keys })
    expect([textsOf(row), row.extra]).toEqual([["Be brief.", "Tide?", "Low."], null])
    expect(plot({ ...chat(), ...keys }, { system: null })).toBe("user:text assistant:text")
  })

  it.each([{ system: { os: "linux" } }, { system_message: "Tide" }, { judge_system_prompt: "Be fair." }])(
    "is not read from %j",
    (keys) => expect([plot({ ...chat(), ...keys }), errorsOf({ ...chat(), ...keys })]).toEqual([plot(chat()), []]),
  )
})

describe("earlier turns", () => {
  const EARLIER = turns(["user", "Wind?"], ["assistant", "East."])
  it.each([
    { ...chat(), history: [["Wind?", "East."]] },
    { ...chat(), history: '[["Wind?", "East."]]' },
    { ...chat(), chat_history: EARLIER },
    { question: "Tide?", response: "Low.", history: [{ user: "Wind?", assistant: "East." }] },
  ])("are read from %j", (row) => expect(textsOf(read(row))).toEqual(["Wind?", "East.", "Tide?", "Low."]))

  it("follow the system prompt", () => {
    const messages = [...turns(["system", "Be brief."]), ...chat().messages]
    expect(textsOf(read({ messages, history: EARLIER })).slice(0, 2)).toEqual(["Be brief.", "Wind?"])
  })

  it.each([
    { messages: [...EARLIER, ...chat().messages], history: [["Wind?", "East."]] },
    { ...chat("So far: tap(1), tap(2). Next?"), history: ["tap(1)", "tap(2)"] },
  ])("are not shown twice (%#)", (row) => {
    expect([read(row).messages.length, errorsOf(row)]).toEqual([row.messages.length, []])
  })
})

describe("tool schemas", () => {
  it.each([
    { tool_defs: [ZOOM] },
    { available_tools: JSON.stringify([{ type: "function", function: ZOOM }]) },
    { tools: ["zoom"], toolSchemas: [ZOOM] },
    { tools: [], function_list: [ZOOM] },
  ])("are read from %j", (keys) => expect(read({ ...calling(), ...keys }).tools).toContain("Enlarges"))

  it("are not read from a list of calls, nor if the prompt has them", () => {
    const prompted = { ...calling(["system", `<tools>${JSON.stringify(ZOOM)}</tools>`]), tool_defs: [ZOOM] }
    for (const row of [prompted, { ...calling(), tool_list: [{ name: "zoom", parameters: { x: 1 } }] }])
      expect([read(row).tools, errorsOf(row)]).toEqual([null, []])
  })

  it.each([{ skills: [ZOOM] }, { meta: { tools: [ZOOM] } }])(
    "in %j reject the row, with a mapping that works",
    (keys) => {
      const row = { ...calling(), ...keys }
      const mapping = advised(withAdvice(row, errorsOf(row)[0]))
      expect([read(row, mapping).tools, errorsOf(row, mapping)]).toEqual([JSON.stringify([ZOOM]), []])
    },
  )
})

describe("a preference pair", () => {
  const reply = (text) => turns(["assistant", text])
  it.each([
    { ...chat(), rejected_images: ["b.png"] },
    { conversations: [{ human: "Tide?", assistant: "Low." }], rejected: { from: "gpt", value: "High." } },
    { instruction: "Tide?", output: "Low.", negative_output: "High." },
    { prompt: turns(["user", "Tide?"]), completion: reply("Low."), rejected_completion: reply("High.") },
  ])("is rejected in the form %j, with a mapping that takes the chosen half", (row) => {
    const problem = problemOf(() => read(row))
    expect(problem.code).toBe("preference-pair")
    expect(textsOf(read(row, advised(withAdvice(row, problem))))).toEqual(["Tide?", "Low."])
  })

  it.each([
    { ...chat(), rejected_response: "High." },
    { ...chat(), rejected_messages: chat("Tide?", "High.").messages },
    { query: "Tide?", response: "Low.", rejected_response: "High." },
    { question: "Tide?", response_chosen: "Low.", response_rejected: "High." },
    { prompt: "Tide?", preferred_answer: "Low.", dispreferred_answer: "High." },
  ])("is read in the form %j", (row) => expect(read(row).kind).toBe("pair"))

  it.each([{ rejected: false }, { rejected_response: null }, { rejected_response: "" }, { reject_reason: "slow" }])(
    "is not seen in %j",
    (keys) => expect(errorsOf({ ...chat(), ...keys })).toEqual([]),
  )
})

const CODE = "<code>\n```python\nprint(7)\n```\n</code>"
const watching = (part) => chat([{ type: "video", video: "a.mp4", ...part }, "When?"])
const CHOICES = ["A. Low water", "B. High water"]

it.each([
  ["result-in-reply", chat("Sum?", `<think>So ${CODE}\n<sandbox_output>7</sandbox_output> Done.</think>7`)],
  [
    "result-in-reply",
    { ...chat("<image>?", `${CODE}<sandbox_output><image></sandbox_output>7`), image: ["a.png", "b.png"] },
  ],
  ["result-in-reply", chat("Who?", "<search>pier</search>\n\n<information>The guild.</information> The guild.")],
  ["result-in-reply", chat("Sum?", "```python\nprint(7)\n```\n```output\n7\n```\nSo 7.")],
  ["result-in-reply", chat("Who?", "Action: look\nAction Input: pier\nObservation: guild\nThe guild.")],
  ["result-in-reply", chat("Tide?", `<think>${block(call())}<tool_response>low</tool_response></think>Low.`)],
  ["prompt-incomplete", { ...chat(), system: ["Be brief.", "Be kind."] }],
  ["prompt-incomplete", { ...chat(), meta: { system_prompt: "Be brief." } }],
  ["prompt-incomplete", { ...chat(), history: ["tap(1)"] }],
  ["prompt-incomplete", { ...calling(), tool_defs: { zoom: { description: "Enlarges." } } }],
  ["prompt-incomplete", { ...calling(), tool_description: "zoom: enlarges a part of the picture" }],
  ["prompt-incomplete", { prompt: turns(["user", "placeholder"]), answer: "B7" }],
  ["prompt-incomplete", { question: "Tide?", choices: ["Low water", "High water"], answer: 1 }],
  ["prompt-incomplete", { ...chat("Tide?", "The answer is (B)."), options: CHOICES }],
  ["prompt-incomplete", { instruction: "Who?", context: "The guild built the pier.", response: "The guild." }],
  ["media-unshown", { ...chat(), photo: "a.png" }],
  ["media-unshown", { ...chat(), meta: { shot: { bytes: "iVBORw0KGgoAAAA" } } }],
  ["media-unshown", { messages: turns(["user", "Gate?", { screenshot: "a.png" }], ["assistant", "B7"]) }],
  ["media-unshown", chat("<img>the board</img> Gate?")],
  ["media-unshown", chat("<video>\nWhen?")],
  ["video-clipped", watching({ video_start: 2.5 })],
  ["video-clipped", watching({ start_time: 0, end_time: 4 })],
  ["video-clipped", { ...chat("<video>When?"), videos: [{ video: "a.mp4", video_end: 9 }] }],
  ["video-clipped", { ...chat("<video>When?"), video: "a.mp4", video_start: 3, video_end: 9 }],
])("rejects as %s, unless that is accepted: %j", (code, row) => {
  const errors = errorsOf(row).map((error) => withAdvice(row, error))
  expect(errors).toMatchObject([{ code, message: expect.stringContaining(`accept: [${code}]`) }])
  expect(errorsOf(row, { accept: [code] })).toEqual([])
})

it.each([
  chat("How?", "Results come in <sandbox_output></sandbox_output>, or as `<tool_result>7</tool_result>`."),
  chat("Why?", "<reflection>Hm.</reflection>\n<output>Because.</output>"),
  chat("Next?", "Observation: a menu.\nThought: open it.\nAction: tap(3)"),
  {
    messages: [
      ...chat("Sum?", CODE).messages,
      ...turns(["assistant", "<interpreter>7</interpreter>", { loss: false }]),
    ],
  },
  { ...chat("Save it as plot.png."), file: "out/plot.png" },
  chat("Why does my <video> not play in <IMG> or [IMG]?"),
  { ...chat("Tide? (A) Low water (B) High water", "B"), options: CHOICES },
  { question: "Tide?", choices: ["Low", "High"], answer: "Low" },
  { question: "Tide?", context: "tide table", answer: "Low" },
  watching({ video_start: 0, video_end: null }),
  watching({ video: ["1.png", "2.png"], video_start: 3 }),
  { ...chat("<video>When?"), video: "a.mp4", start: 3, end: 9 },
])("keeps %j", (row) => expect(errorsOf(row)).toEqual([]))

describe("a system prompt within an unknown key", () => {
  it.each([
    [{ ...chat(), meta: { system_prompt: "Be brief." } }, "meta.system_prompt"],
    [{ ...chat(), run: { agent: { systemMessage: "Be brief." } } }, "run.agent.systemMessage"],
    [{ question: "Tide?", response: "Low.", metadata: '{"sys_prompt": "Be brief."}' }, "metadata.sys_prompt"],
  ])("is read by the mapping that the error of %j gives", (row, system) => {
    const [error] = errorsOf(row)
    expect(advised(withAdvice(row, error))).toEqual({ system })
    expect(textsOf(read(row, { system }))).toEqual(["Be brief.", "Tide?", "Low."])
    expect(errorsOf(row, { system: null })).toEqual([])
  })

  it("leaves a task alone, since no reply depends on the prompt", () => {
    const task = { question: "Tide?", answer: "Low", meta: { system_prompt: "Be brief." } }
    expect(errorsOf(task)).toEqual([])
    expect(JSON.parse(read(task).targets.extra)).toEqual({ meta: task.meta })
  })

  it("rejects a pair too", () => {
    const pair = { prompt: "Tide?", chosen: "Low.", rejected: "High.", meta: { system_prompt: "Be brief." } }
    expect(errorsOf(pair)).toMatchObject([{ code: "prompt-incomplete" }])
  })

  it.each([
    { messages: [...turns(["system", "Be kind."]), ...chat().messages], meta: { system_prompt: "Be brief." } },
    { ...chat("Be brief.\n\nTide?"), meta: { system_prompt: "Be brief.\n" } },
    { ...chat(), judge: { system_prompt: "Grade the reply." } },
    { ...chat(), meta: { system: "Ubuntu 22.04", system_prompt: "prompts/v2.txt" } },
  ])("is not missed in %j", (row) => expect(errorsOf(row)).toEqual([]))
})

describe("a choice that only the user can make", () => {
  function toldOf(row) {
    let errors = []
    const thrown = problemOf(() => {
      errors = errorsOf(row)
    })
    return withAdvice(row, thrown ?? errors[0]).message
  }

  it.each([
    [{ ...chat("<video>\nWhich?", "(B)"), options: ["x", "y"] }, "accept: [prompt-incomplete, media-unshown]"],
    [{ question: "Tide?", prompt: "Say the tide.", response: "Low." }, "with question: prompt."],
    [{ messages: turns(["ann", "Tide?"], ["bob", "Low."]) }, "roles: { ann: user, bob: assistant }"],
    [{ messages: turns(["user", "Tide?"], ["assistant", "Look."], ["tool", "low"]) }, "roles: { tool: user }"],
  ])("is offered with all the lines that read %j", (row, lines) => expect(toldOf(row)).toContain(lines))

  it.each([
    {
      messages: turns(["user", "Which?"], ["system", "Go."], ["tool", "x"]),
      options: ["x"],
      rejected_images: ["b.png"],
    },
    { ...chat("<video>\nWhen?"), tools: "[{" },
    { question: "Tide?", prompt: "Say the tide.", response: [] },
  ])("is not offered where the row would still be rejected: %j", (row) => {
    expect(toldOf(row)).not.toMatch(/mapping|map "/)
  })
})
