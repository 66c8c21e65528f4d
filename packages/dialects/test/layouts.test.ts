import { callsOf } from "@trajmill/model/views"
import { describe, expect, it } from "vitest"
import { decodeMapped, dialectOfRecords } from "../src/registry/dialects.ts"
import { call, decode, exported, problemOf, shapeOf, trajectory, turns } from "./support/rows.ts"

const [ASK, ANSWER] = [
  ["user", "Gate?"],
  ["assistant", "B7"],
]
const chat = (...pairs) => ({ messages: turns(...pairs) })
const read = (row) => decode(dialectOfRecords([row]).name, JSON.stringify(row))
const mapped = (row, mapping) => decodeMapped(dialectOfRecords([{ query: "", response: "" }]), { value: row }, mapping)
const plot = (row) => shapeOf(row).join(" ")
const said = ({ messages }) =>
  messages.map(({ role, parts }) => `${role}:${parts.map((part) => part.text ?? `<${part.type}>`).join("")}`)
const PNG = Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), Buffer.alloc(40, 7)])

it.each([
  ["a bare list", turns(ASK, ANSWER)],
  ["parallel lists", { messages: { role: ["user", "assistant"], content: ["Gate?", "B7"] } }],
  ["ShareGPT's parallel lists", { conversations: { from: ["human", "gpt"], value: ["Gate?", "B7"] } }],
  ["turns as JSON text", { messages: JSON.stringify(turns(ASK, ANSWER)) }],
  ["roles in capitals", chat(["USER", "Gate?"], ["Assistant", "B7"])],
  ["exchanges", { conversation: [{ human: "Gate?", assistant: "B7" }] }],
  ["a query", { query: "Gate?", response: "B7" }],
  ["Alpaca", { instruction: "Gate?", input: "", output: "B7" }],
  ["a completion", { prompt: "Gate?", completion: "B7" }],
  ["a completion in turns", { prompt: turns(ASK), completion: turns(ANSWER) }],
  ["typed values", chat(...[ASK, ANSWER].map(([role, value]) => [role, [{ type: "text", value }]]))],
])("reads %s", (_, row) => {
  expect([said(read(row)), read(row).kind, read(row).extra]).toEqual([
    ["user:Gate?", "assistant:B7"],
    "trajectory",
    null,
  ])
})

describe("flat rows", () => {
  it("join Alpaca's input and history, and say which keys were taken", () => {
    const row = read({
      system: "Be brief.",
      instruction: "Gate?",
      input: "Flight 9",
      output: "B7",
      history: [["Hi", "Hello"]],
    })
    expect(said(row)).toEqual([
      "system:Be brief.",
      "user:Hi",
      "assistant:Hello",
      "user:Gate?\nFlight 9",
      "assistant:B7",
    ])
    expect(row.takenKeys).toEqual({
      instruction: "question",
      input: "question",
      history: "earlier turns",
      output: "response",
    })
  })

  it("give an answer to the judge alone", () => {
    expect(read({ problem: "Gate?", answer: 7, solution: "Count." })).toMatchObject({
      kind: "task",
      messages: { length: 1 },
      targets: { answer: "7", extra: '{"solution":"Count."}' },
    })
  })

  it("are rejected if two keys could be the question", () =>
    expect(problemOf(() => read({ question: "a", prompt: "b", answer: "c" })).message).toContain("could each be"))

  it.each([
    [{ prompt: "Gate?", chosen: "B7", rejected: "A1" }, { response: "chosen" }],
    [{ prompt: turns(ASK), chosen: turns(ANSWER), rejected: turns(ANSWER) }, { response: "chosen" }],
    [{ ...chat(ASK), chosen: { from: "gpt", value: "B7" }, rejected: {} }, { response: "chosen" }],
    [{ prompt: "Gate?", chosen: turns(ASK, ANSWER), rejected: [] }, { messages: "chosen" }],
  ])("give the chosen half of a preference pair through a mapping (%#)", (row, mapping) => {
    expect(said(mapped(row, mapping))).toEqual(["user:Gate?", "assistant:B7"])
  })
})

describe("typed blocks", () => {
  it("of Anthropic give reasoning, calls, results by id and images", () => {
    const use = (id) => ({ type: "tool_use", id, name: "zoom", input: { x: 1 } })
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG.toString("base64") } }
    const answers = [
      { type: "tool_result", tool_use_id: "b", content: [image] },
      { type: "tool_result", tool_use_id: "a", content: "no", is_error: true },
      { type: "text", text: "Go on." },
    ]
    const row = read(
      chat(ASK, ["assistant", [{ type: "thinking", thinking: "Hm." }, use("a"), use("b")]], ["user", answers], ANSWER),
    )
    expect(plot(row)).toBe(
      "user:text assistant:reasoning,tool_call,tool_call tool:image tool:text user:text assistant:text",
    )
    expect([row.messages[2].calls, row.media[0].bytes]).toEqual([[1], PNG])
  })

  it("do not train on a file's indents, escapes or padding", () => {
    const row = chat(ASK, ["assistant", null, { tool_calls: [{ name: "zoom", arguments: { at: "é", pad: null } }] }])
    const indented = JSON.stringify(row, null, 2).replace("é", "\\u00e9")
    expect(callsOf(decode("openai", indented).messages)[0].arguments).toBe('{"at": "é", "pad": null}')
    const typed = decodeMapped(dialectOfRecords([row]), { value: row, isTyped: true }, undefined)
    expect(callsOf(typed.messages)[0].arguments).toBe('{"at":"é"}')
  })
})

describe("a turn's keys", () => {
  it.each(["reasoning_content", "reasoning", "thinking", "thought"])("give reasoning under %s, once", (key) => {
    expect(said(read(chat(ASK, ["assistant", "B7", { [key]: "Hm." }])))[1]).toBe("assistant:Hm.B7")
    expect(said(read(chat(ASK, ["assistant", "<think>Hm.</think>B7", { [key]: "Hm." }])))[1]).toBe("assistant:Hm.B7")
    expect(plot(read(chat(ASK, ["tool_call", call(), { [key]: "Hm." }])))).toBe(
      "user:text assistant:reasoning,tool_call",
    )
  })

  it.each([{ loss: 0 }, { loss_mask: 0 }, { loss_scale: 0 }, { loss_weight: 0 }, { train: false }, { masked: true }])(
    "mask it with %j",
    async (keys) => {
      const { record, changes } = await exported(
        "ms-swift",
        trajectory("ms-swift", chat(ASK, ["assistant", "No.", keys], ASK, ANSWER)),
      )
      expect([record.messages.map(({ loss }) => loss), changes]).toEqual([[undefined, false, undefined, undefined], []])
    },
  )

  it("give the row its tools and its images", () => {
    const row = read(
      chat(["system", "Hi.", { tools: [{ name: "zoom" }] }], ["user", "Gate?", { images: ["a.png"] }], ANSWER),
    )
    expect([row.tools, said(row)[1], row.media[0].path]).toEqual(['[{"name":"zoom"}]', "user:<image>Gate?", "a.png"])
  })

  it("keep a mask on a call from its reasoning, and each weight with its part", async () => {
    const row = trajectory(
      "ms-swift",
      chat(
        ASK,
        ["assistant", "<think>Hm.</think>", { loss_scale: 0.5 }],
        ["assistant", "So.", { loss_scale: 2 }],
        ["tool_call", call(), { loss: false }],
      ),
    )
    const { record, changes } = await exported("ms-swift", row, { hasWeights: true })
    expect([record.messages.slice(1), changes]).toEqual([
      [
        { role: "assistant", content: "<think>\nHm.\n</think>\n\n", loss_scale: 0.5 },
        { role: "assistant", content: "So.\n", loss_scale: 2 },
        { role: "tool_call", content: call(), loss: false },
      ],
      [],
    ])
    expect((await exported("trl", row)).placed.filtered).toBe("masked-part")
  })
})

it("joins assistant turns in a row only for a trainer that needs it, and never a masked one to a trained one", async () => {
  const row = trajectory("ms-swift", chat(ASK, ["assistant", "tap()", { loss: false }], ANSWER))
  expect((await exported("openai", row)).record.messages.map(({ weight }) => weight)).toEqual([undefined, 0, undefined])
  await expect(exported("llama-factory", row, { perStep: true })).rejects.toThrow("masked turn stands next to")
  const trained = trajectory("ms-swift", chat(ASK, ["assistant", "tap()"], ANSWER))
  const { records, changes } = await exported("llama-factory", trained, { perStep: true })
  expect([records.map(({ conversations }) => conversations[1].value), changes]).toEqual([
    ["tap()\nB7"],
    ["turns-merged"],
  ])
})

it("warns of escapes only where a target gives arguments to the model as text", async () => {
  const row = trajectory("ms-swift", chat(ASK, ["tool_call", call("zoom", '{"at": "\\u6e2f"}')]))
  const warns = async (name) => (await exported(name, row)).changes.includes("arguments-escaped")
  expect(await Promise.all(["verl", "openai", "ms-swift", "trl"].map(warns))).toEqual([false, true, false, false])
  expect((await exported("verl", row)).record.messages[1].content).toContain('{"at": "港"}')
})

describe("media", () => {
  it("with no tag opens the only question, and is rejected where its place would be a guess", () => {
    expect(said(read({ ...chat(ASK, ANSWER), images: ["a", "b"] }))[0]).toBe("user:<image><image>Gate?")
    for (const rest of [
      [ANSWER, ASK],
      [
        ["tool_call", call()],
        ["tool", "ok"],
      ],
    ])
      expect(problemOf(() => read({ ...chat(ASK, ...rest, ANSWER), images: ["a", "b"] })).code).toBe(
        "placeholder-count",
      )
  })

  it("that a part and the list both name is shown once, with the list's bytes", () => {
    const asked = chat(["user", [{ type: "image", image: "img/a.png" }]], ANSWER)
    expect(read({ ...asked, images: ["img/a.png"] }).media).toMatchObject([{ path: "img/a.png" }])
    expect(read({ ...asked, images: [{ path: "a.png", bytes: PNG.toString("base64") }] }).media).toMatchObject([
      { bytes: PNG },
    ])
    expect(problemOf(() => read({ ...asked, images: ["b.png"] })).code).toBe("placeholder-count")
  })

  it("may be bare base64, in lines too", () => {
    expect(
      read({ ...chat(ASK, ANSWER), image: PNG.toString("base64").replace(/.{20}/g, "$&\n") }).media[0].bytes,
    ).toEqual(PNG)
  })

  it("as frames takes the row's rate", () => {
    expect(read({ ...chat(ASK, ANSWER), video: ["1.jpg", "2.jpg"], fps: 4 })).toMatchObject({
      media: [{ fps: 4 }, { fps: 4 }],
      extra: null,
    })
  })
})

describe("a mapping", () => {
  it("takes nested keys, and keeps only what it did not take", () => {
    const record = {
      n: 7,
      data: {
        turns: [
          { from: "me", value: "<PIC>Gate?" },
          { from: "it", value: "B7" },
        ],
        note: 1,
      },
      shots: ["/far/x/a.png"],
      copy: "/far/x/a.png",
    }
    const mapping = {
      id: "n",
      messages: "data.turns",
      images: "shots",
      placeholder: "<PIC>",
      roles: { me: "user", it: "assistant" },
      "path-prefix": { "/far": "no", "/far/x": "img/" },
    }
    const row = mapped(record, mapping)
    expect([row.id, said(row), row.media[0].path]).toEqual(["7", ["user:<image>Gate?", "assistant:B7"], "img/a.png"])
    expect(JSON.parse(row.extra)).toEqual({ data: { note: 1 }, copy: "img/a.png" })
  })

  it("moves a turn's typed media to its placeholders", () => {
    const content = [
      { type: "image", image: "a" },
      { type: "image", image: "b" },
      { type: "text", text: "Is <P> like <P>?" },
    ]
    expect(said(mapped(chat(["user", content], ANSWER), { placeholder: "<P>" }))[0]).toBe(
      "user:Is <image> like <image>?",
    )
  })
})

describe("ATIF", () => {
  const zoom = (id) => ({ tool_call_id: id, function_name: "zoom", arguments: { x: 1 } })
  const document = (...steps) => ({
    schema_version: "ATIF-v1.7",
    trajectory_id: "t1",
    agent: { name: "a", version: "1", tool_definitions: [{ type: "function", function: { name: "zoom" } }] },
    steps: [
      { source: "system", message: "Look." },
      { source: "user", message: "Gate?" },
      ...steps,
      { source: "agent", message: "B7" },
    ],
  })

  it("pairs results by id, and takes one with none for the user's", () => {
    const image = { type: "image", source: { media_type: "image/png", path: "images/a.png" } }
    const results = [
      { source_call_id: "b", content: [image] },
      { source_call_id: "a", content: "no" },
      { content: "Reset." },
    ]
    const value = document({
      source: "agent",
      message: "",
      reasoning_content: "Hm.",
      tool_calls: [zoom("a"), zoom("b")],
      observation: { results },
    })
    const row = dialectOfRecords([value]).decode({ value, file: "data/run/t.json" })
    expect(plot(row)).toBe(
      "system:text user:text assistant:reasoning,tool_call,tool_call tool:image tool:text user:text assistant:text",
    )
    expect(row).toMatchObject({
      id: "t1",
      media: [{ path: "data/run/images/a.png" }],
      extra: '{"agent":{"name":"a","version":"1"}}',
    })
    expect([row.messages[3].calls, JSON.parse(row.tools).length]).toEqual([[1], 1])
  })

  it("gives one result with no id to all the calls of its step", () => {
    const row = read(
      document({
        source: "agent",
        message: "",
        tool_calls: [zoom("a"), zoom("b")],
        observation: { results: [{ content: "ok" }] },
      }),
    )
    expect(row.messages[3].calls).toEqual([0, 1])
  })

  it.each([{ is_copied_context: true }, { llm_call_count: 0 }])("masks a step with %j", (keys) => {
    expect(read(document({ source: "agent", message: "Old.", ...keys })).messages.map(({ loss }) => loss)).toEqual([
      null,
      null,
      false,
      null,
    ])
  })

  it.each([
    ["turn-order", document({ source: "system", message: "", extra: { context_management: { boundary: "replace" } } })],
    ["media-unsupported", document({ source: "user", message: [{ type: "audio", source: { path: "a.wav" } }] })],
    ["row-shape", { ...document(), schema_version: "ATIF-v2.0" }],
  ])("rejects what it cannot hold as %s", (code, value) => expect(problemOf(() => read(value)).code).toBe(code))
})
