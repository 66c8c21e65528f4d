import { jsonSource } from "@trajmill/model/plain"
import { callsOf } from "@trajmill/model/views"
import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { CHAT_STYLES } from "../src/chat/dialects.ts"
import { spell } from "../src/conversation/spelling.ts"
import { TARGET } from "../src/onesearch/join.ts"
import { draftOfPlain } from "../src/plain/authored.ts"
import { mediaIndexOf } from "../src/plain/media.ts"
import { printPlain } from "../src/plain/print.ts"
import { draftOfPlainJson } from "../src/plain/read.ts"
import { revise } from "../src/plain/revise.ts"
import { DIALECTS } from "../src/registry/dialects.ts"
import { MODES, named, scripted } from "./support/plain.ts"
import { block, call, decode, exported, IMAGES_TASK, problemOf, trajectory, turns, VIDEO_TASK } from "./support/rows.ts"

const BIG = "12345678901234567890"
const EXACT = `{"level": 2.0, "node": ${BIG},\n "box": [1e2, 1.50, -0], "say": "\\u00e9"}`
const TOOLS = `[{"type":"function","function":{"name":"zoom","parameters":{"maximum":1.0}},"x":1}, {"function": {"name": "crop"}}]`
const SEEDED = { seed: 7, numRuns: 150 }

const episode = (...calls) => ({
  tools: TOOLS,
  messages: turns(
    ["system", "Old."],
    ["user", "<image>Which?"],
    ...calls.flatMap((given, at) => [
      ["assistant", `<think>Step ${at}.</think>`],
      ["tool_call", call("zoom", given)],
      ["tool_response", `Result ${at}.`],
    ]),
    ["assistant", "Pier 4."],
  ),
  images: ["a.png"],
})
const openAiCall = (id) => ({ id, type: "function", function: { name: "zoom", arguments: EXACT } })
const TWO_CALLS = ["function_call", `[${call()}, ${call("crop")}]`]

const ROWS = {
  "ms-swift": ["ms-swift", JSON.stringify(episode(EXACT, '"unparsed"')).replace("{", `{"score": 1.0, "big": ${BIG},`)],
  openvistool: ["openvistool", { ...episode(EXACT), id: "a", domain: "Chart", tools: JSON.parse(TOOLS) }],
  "vc-tooler": [
    "vc-tooler",
    {
      id: 7n,
      messages: {
        role: ["user", "function_call", "observation", "assistant"],
        content: ["<image><image>?", block(call("zoom", EXACT)), "ok", "Done."],
      },
      images: [1, 2].map((byte) => ({ bytes: Buffer.from([byte]), path: "same.png" })),
      tools: "",
    },
  ],
  "results out of order": [
    "openai",
    {
      messages: turns(
        ["user", [{ type: "text", text: "Is <image> a tag?" }]],
        ["assistant", null, { tool_calls: ["a", "b"].map(openAiCall), weight: 0 }],
        ["tool", "B", { tool_call_id: "b" }],
        ["tool", "A", { tool_call_id: "a" }],
        ["assistant", "Yes."],
      ),
    },
  ],
  "one result for two calls": [
    "sharegpt",
    { conversations: turns(["human", "?"], TWO_CALLS, ["observation", "both"], ["gpt", "!"]), tools: "[]" },
  ],
  "two results in one turn": [
    "sharegpt",
    {
      conversations: turns(
        ["human", "?"],
        TWO_CALLS,
        ["observation", "<tool_response>A</tool_response><tool_response>B</tool_response>"],
        ["gpt", "!"],
      ),
    },
  ],
  "images in arguments and in reasoning": [
    "ms-swift",
    {
      messages: turns(
        ["user", "<video>?"],
        ["assistant", "<think><image></think>"],
        ["tool_call", call("diff", '{"of": ["<image>", "<image>"]}')],
      ),
      images: ["a.png", "b.png", "c.png"],
      videos: [{ video: ["f0.png", "f1.png"], fps: 0.5 }],
    },
  ],
  "a video and its frames": [
    "onesearch",
    { ...VIDEO_TASK, [TARGET]: { id: "v1", claim_facts: ["B7"], grounding_annotations: [{ frame_index: 1 }] } },
  ],
  "numbered images": ["onesearch", IMAGES_TASK],
  verl: ["verl", '{"prompt": [{"role": "user", "content": "?"}], "reward_model": {"ground_truth": 2.0}}'],
}
const rowOf = (name) => named(...ROWS[name])
const argumentsOf = ({ row }) => callsOf(row.messages).map((made) => made.arguments)
const callAt = (row, at) => row.messages[at].content.at(-1)
const faultOf = (...given) => problemOf(() => scripted(...given))

describe.each(Object.keys(ROWS))("%s", (name) => {
  it.each(MODES)("comes back from %s numbers as the very same row", (numbers) => {
    const before = rowOf(name)
    expect(printPlain(before)).not.toContain("\n")
    const reversed = (row) => {
      row.messages = row.messages.map((message) => Object.fromEntries(Object.entries(message).reverse()))
    }
    for (const edit of [undefined, reversed]) {
      const { row, changed } = scripted(before, edit, numbers)
      expect([row === before, changed]).toEqual([true, false])
    }
  })

  it.each(MODES)("keeps all else when a script with %s numbers changes its domain", (numbers) => {
    const before = rowOf(name)
    const { row, changed } = scripted(before, (plain) => Object.assign(plain, { domain: "new" }), numbers)
    const media = before.media.map((item, kept) => ({ ...item, kept }))
    const messages =
      name === "results out of order" ? [0, 1, 3, 2, 4].map((at) => before.messages[at]) : before.messages
    expect([changed, row]).toEqual([true, { ...before, domain: "new", media, messages }])
  })

  it("means the same after --to plain", async () => {
    const [line] = (await exported("plain", trajectory(...ROWS[name]))).lines
    expect(DIALECTS.find((dialect) => dialect.recognises(JSON.parse(line))).name).toBe("plain")
    expect(printPlain(named("plain", line))).toBe(printPlain(rowOf(name)))
  })
})

describe.each(MODES)("source text, with %s numbers,", (numbers) => {
  const edited = (calls, edit) => argumentsOf(scripted(named("ms-swift", episode(...calls)), edit, numbers))

  it("survives beside a changed argument, and under a new name", () => {
    const [text] = edited([EXACT], (row) => {
      const { level, ...others } = callAt(row, 2).arguments
      Object.assign(callAt(row, 2), { name: "other", arguments: { scale: level, ...others, say: "new" } })
      others.box.push(7)
    })
    expect(text).toBe(`{"scale": 2.0, "node": ${BIG}, "box": [1e2, 1.50, -0, 7], "say": "new"}`)
  })

  it("follows a value to another place", () => {
    const move = (row) => Object.assign(row, { node: callAt(row, 2).arguments.node })
    expect(scripted(rowOf("openvistool"), move, numbers).row.extra).toBe(`{"node": ${BIG}}`)
  })

  it("survives any deletion, order and edit of steps, though doubles cannot tell their numbers apart", () => {
    const calls = [0, 1, 2, 3].map(
      (at) => `{"node": ${BIG.slice(0, -1)}${at}, "level": 2.${"0".repeat(at + 1)}, "n": 1}`,
    )
    const steps = fc.shuffledSubarray([0, 1, 2, 3])
    fc.assert(
      fc.property(steps, fc.subarray([0, 1, 2, 3]), (order, changed) => {
        const got = edited(calls, (row) => {
          for (const step of changed) callAt(row, 2 + 2 * step).arguments.n = 5
          row.messages.splice(2, 8, ...order.flatMap((step) => row.messages.slice(2 + 2 * step, 4 + 2 * step)))
        })
        expect(got).toEqual(
          order.map((at) => (changed.includes(at) ? calls[at].replace('"n": 1', '"n": 5') : calls[at])),
        )
      }),
      SEEDED,
    )
  })

  it("survives in any JSON when one member is added", () => {
    const scalar = fc.constantFrom("2.0", "2", "1e2", "1.50", "-0.0", BIG, '"\\u00e9"', '"a\\"b"', "null", "true")
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        scalar,
        fc.array(tie("value"), { maxLength: 3 }).map((items) => `[ ${items.join(" ,")}]`),
        fc.array(tie("value"), { maxLength: 3 }).map((items) => `{${items.map((item, at) => `"${9 - at}" :${item}`)}}`),
      ),
    }))
    fc.assert(
      fc.property(value, (text) => {
        const add = (row) => Object.assign(callAt(row, 2).arguments.in, { added: 1 })
        expect(edited([`{"in": {"old": ${text}}}`], add)).toEqual([`{"in": {"old": ${text}, "added": 1}}`])
      }),
      SEEDED,
    )
  })

  it("stays for a tool, with its wrapper, and a new tool is wrapped as the others are", () => {
    const { row } = scripted(
      rowOf("ms-swift"),
      ({ tools }) => tools.splice(0, 2, { name: "new" }, tools[1], { ...tools[0], description: "Zoom." }),
      numbers,
    )
    expect(row.tools).toBe(
      '[{"type": "function", "function": {"name": "new"}}, {"function": {"name": "crop"}}, {"type":"function","function":{"name":"zoom","parameters":{"maximum":1.0},"description":"Zoom."},"x":1}]',
    )
  })
})

describe("a revised row", () => {
  it("takes Python's word that 2.0 became 2", () => {
    const before = named("ms-swift", episode('{"level": 2.0}'))
    const answer = printPlain(before).replace("2.0", "2")
    expect(argumentsOf(revise(before, answer, "exact", []))).toEqual(['{"level": 2}'])
    expect(revise(before, answer, "doubles", []).changed).toBe(false)
  })

  it("is rejected if a rounded integer could be either of two", () => {
    const before = named("ms-swift", episode(`{"ids": [${BIG}, ${BIG.replace(/0$/, "1")}]}`))
    expect(faultOf(before, (row) => callAt(row, 2).arguments.ids.pop()).message).toContain("JavaScript rounds both")
  })

  it("knows media that is moved, copied or replaced, though the paths are the same", () => {
    const blob = Buffer.from([9])
    const edit = ({ messages: [{ content }] }) => {
      const [first, second] = content
      expect([first, second, content[2]].map(mediaIndexOf)).toEqual([0, 1, undefined])
      content.splice(0, 2, second, first, second, { ...first, bytes: { $bytes: 0 } }, { ...first, path: "new.png" })
    }
    const { media } = scripted(rowOf("vc-tooler"), edit, "doubles", [blob]).row
    expect(media.map(({ kept, path, bytes }) => [kept, path, bytes?.[0]])).toEqual([
      [1, "same.png", 2],
      [0, "same.png", 1],
      [1, "same.png", 2],
      [undefined, null, 9],
      [undefined, "new.png", undefined],
    ])
  })

  it("can show a frame as an image, and then no longer promises that the frames match the video", () => {
    const { row } = scripted(rowOf("a video and its frames"), ({ messages: [{ content }] }) => {
      content.unshift(content[0].frames.pop())
    })
    expect(row.media.map(({ kind, kept, video }) => [kind, kept, video])).toEqual([
      ["image", 3, null],
      ["video", 0, null],
      ["frame", 1, 1],
      ["frame", 2, 1],
    ])
  })

  it("loses the spelling of a changed message, and of those that shared its turn", () => {
    const before = rowOf("two results in one turn")
    const written = (edit) =>
      spell(scripted(before, edit).row.messages, CHAT_STYLES.sharegpt).map((turn) => turn.content)
    const [, calls, results] = spell(before.messages, CHAT_STYLES.sharegpt).map((turn) => turn.content)
    expect(written((row) => row.messages.unshift({ role: "system", content: "S" }))).toEqual([
      "S",
      "?",
      calls,
      results,
      "!",
    ])
    expect(written((row) => Object.assign(row.messages[3], { content: "C" }))).toEqual(["?", calls, "A", "C", "!"])
    expect(written((row) => row.messages.splice(2, 2, row.messages[3], row.messages[2]))).toEqual([
      "?",
      calls,
      "B",
      "A",
      "!",
    ])
  })

  it("loses the row's spelling that no longer holds", () => {
    expect(scripted(rowOf("vc-tooler"), (row) => row.tools.push({ name: "zoom" })).row.spelling).toBeNull()
  })

  it.each(["id", "source", "split"])("keeps its %s, and warns", (field) => {
    const before = rowOf("ms-swift")
    const { row, problems } = scripted(before, (row) => Object.assign(row, { [field]: "other", domain: "New" }))
    expect([row[field], row.domain]).toEqual([before[field], "New"])
    expect(problems).toMatchObject([{ code: "step-label-kept", field }])
  })

  it.each([
    ["row-shape", "plain must be 1", (row) => Object.assign(row, { plain: 2 })],
    ["row-shape", 'messages[0] has the unknown key "text"', (row) => Object.assign(row.messages[0], { text: "" })],
    ["row-shape", 'content[1] has the unknown key "args"', (row) => Object.assign(callAt(row, 2), { args: {} })],
    ["row-shape", "has the ref 9", (row) => row.messages[1].content.push({ type: "image", ref: 9 })],
    ["row-shape", "extra holds bytes", (row) => Object.assign(row.extra, { mask: { $bytes: 0 } })],
    ["role-unknown", "messages[1].role", (row) => Object.assign(row.messages[1], { role: "human" })],
    ["result-without-call", "messages[2] is a tool result", (row) => row.messages.splice(2, 1)],
    ["call-unanswered", "before messages[3]", (row) => row.messages.splice(3, 1)],
    ["call-invalid", "arguments is missing", (row) => Object.assign(callAt(row, 2), { arguments: undefined })],
    ["placeholder-count", "lists 1 image", (row) => Object.assign(callAt(row, 2), { images: ["b.png"] })],
    ["media-wrong-kind", "an image as a video", (row) => Object.assign(row.messages[1].content[0], { type: "video" })],
    ["tools-invalid", 'no "name"', (row) => row.tools.push({})],
    ["turn-order", "task ends on the assistant", (row) => Object.assign(row, { kind: "task" })],
    ["text-not-unicode", "surrogate", (row) => Object.assign(row.messages[0], { content: "\ud800" })],
    ["limit-exceeded", "nested", (row) => Object.assign(row, { deep: JSON.parse("[".repeat(200) + "]".repeat(200)) })],
    [
      "limit-exceeded",
      "media items",
      (row) => row.messages[1].content.push(...Array(10_000).fill({ type: "image", ref: 0 })),
    ],
  ])("is rejected with %s: %s", (code, words, edit) => {
    const problem = faultOf(rowOf("ms-swift"), edit, "doubles", [Buffer.of(1)])
    expect(problem).toMatchObject({ code, message: expect.stringContaining(words) })
  })

  it("is rejected for Python's NaN", () => {
    expect(problemOf(() => revise(rowOf("verl"), '{"messages": [], "x": NaN}', "exact", [])).code).toBe("json-invalid")
  })
})

describe("a plain row", () => {
  const messages = turns(["user", "<image> and <video>"], ["assistant", "<think>Text.</think>"])

  it("needs only messages, whose text holds no markup", () => {
    const row = decode("plain", JSON.stringify({ messages, note: 1 }))
    expect(row).toMatchObject({ id: null, kind: "trajectory", media: [], extra: '{"note":1}' })
    expect(row.messages.map(({ parts }) => parts)).toEqual(
      messages.map(({ content: text }) => [{ type: "text", text }]),
    )
  })

  it("keeps its labels", () => {
    const labels = { source: "set", split: "test", licence: "MIT" }
    expect(decode("plain", JSON.stringify({ id: "set/a/b", ...labels, messages }))).toMatchObject({
      id: "a/b",
      ...labels,
    })
    expect(problemOf(() => decode("plain", JSON.stringify({ split: "../up", messages }))).field).toBe("split")
  })

  it("has its bytes as base64, in a binary column, or beside a script's answer", () => {
    const row = (bytes, more) => ({ messages: turns(["user", [{ type: "image", bytes, width: 9, ...more }]]) })
    const drafts = [
      decode("plain", JSON.stringify(row("Bw=="))),
      decode("plain", { plain: 1n, ...row(Buffer.of(7), { text: null }) }),
      draftOfPlainJson(JSON.stringify(row({ $bytes: 0 })), [Buffer.of(7)]),
    ]
    expect(drafts.map(({ media: [item] }) => [...item.bytes, item.width])).toEqual(Array(3).fill([7, undefined]))
  })

  it("says that frames were left out, since those that remain are for the judge", async () => {
    const row = { ...trajectory(...ROWS["a video and its frames"]), spelling: ["frames:some"] }
    expect(decode("plain", (await exported("plain", row)).lines[0]).spelling).toEqual(["frames:some"])
  })

  it("is built by a dialect with its JSON as source text", () => {
    const built = (given) =>
      draftOfPlain({
        tools: jsonSource(TOOLS),
        messages: turns(["user", "?"], ["assistant", [{ type: "tool_call", name: "zoom", arguments: given }]]),
        extra: { level: jsonSource("2.0"), node: BigInt(BIG) },
      })
    const row = built(jsonSource(EXACT))
    expect([row.tools, ...argumentsOf({ row }), row.extra]).toEqual([TOOLS, EXACT, `{"level":2.0,"node":${BIG}}`])
    for (const given of [{ x: Number.NaN }, jsonSource("{")])
      expect(problemOf(() => built(given))).toMatchObject({
        code: "json-invalid",
        field: expect.stringContaining("arguments"),
      })
  })
})

describe("a tag that is text", () => {
  const edited = (name, at, content) => {
    const { row } = scripted(rowOf(name), ({ messages }) =>
      messages.at(at).content.unshift({ type: "text", text: content }),
    )
    return { ...trajectory(...ROWS[name]), messages: row.messages }
  }
  const place = [{ file: "data/a.jsonl", row: 1 }]

  it.each(["openvistool", "vc-tooler"])(
    "is refused by the layout of %s, where it would become markup",
    async (name) => {
      for (const [at, text] of [
        [-2, "<image>"],
        [-1, "<think>No.</think>"],
      ])
        await expect(exported(name, edited(name, at, text), {}, place)).rejects.toThrow("cannot tell from markup")
      expect((await exported(name, edited(name, -1, "Write <think>. "), {}, place)).lines[0]).toContain(
        "Write <think>. ",
      )
    },
  )

  it.each(["ms-swift", "llama-factory", "trl", "verl", "openai"])("does not become reasoning for %s", async (name) => {
    const { lines, changes } = await exported(name, edited("openvistool", -1, "<think>No.</think>"))
    expect(lines[0]).toContain("<think >No.</think >")
    expect(changes).toContain("tag-respelled")
  })
})

describe("a loss on a single part", () => {
  const masked = (edit) =>
    scripted(rowOf("openvistool"), ({ messages }) => edit(messages[2], ...messages[2].content)).row
  const maskedCall = () => masked((_, __, made) => Object.assign(made, { loss: false }))
  const whole = ({ messages, spelling }) => ({ ...trajectory(...ROWS.openvistool), messages, spelling })

  it("follows its part through later scripts, and through both stored forms", async () => {
    const { row } = scripted(maskedCall(), ({ messages }) => messages.shift())
    expect(row.spelling).toEqual(["tools:list", "masked:1.1"])
    expect(scripted(row).changed).toBe(false)
    for (const name of ["plain", "canonical"])
      expect(decode(name, (await exported(name, whole(row))).lines[0]).spelling).toContain("masked:1.1")
    expect(scripted(row, (plain) => Object.assign(callAt(plain, 1), { loss: true })).row.spelling).toEqual([
      "tools:list",
    ])
  })

  it("overrides its message's, and is the message's if it covers every part", () => {
    const onlyCall = masked((message, _, made) => [
      Object.assign(message, { loss: false }),
      Object.assign(made, { loss: true }),
    ])
    const all = masked((_, ...parts) => parts.map((part) => Object.assign(part, { loss: false })))
    expect([onlyCall, all].map(({ messages, spelling }) => [messages[2].loss, spelling[1]])).toEqual([
      [null, "masked:2.0"],
      [false, undefined],
    ])
  })

  it("is honoured by ms-swift for a call or for all prose, and reported for some prose", async () => {
    const seen = async (row) => {
      const { record, changes } = await exported("ms-swift", whole(row))
      return [record.messages.slice(2, 4).map(({ loss }) => loss), changes]
    }
    expect(await seen(maskedCall())).toEqual([[undefined, false], []])
    expect(await seen(masked((_, thought) => Object.assign(thought, { loss: false })))).toEqual([
      [false, undefined],
      [],
    ])
    const some = masked(({ content }) => content.splice(1, 0, { type: "text", text: "Aside.", loss: false }))
    expect(await seen(some)).toEqual([[undefined, undefined], ["part-mask-dropped"]])
  })

  it.each(["llama-factory", "trl", "verl", "openai", "webdataset"])("is reported by %s", async (name) => {
    expect((await exported(name, whole(maskedCall()))).changes).toContain("part-mask-dropped")
  })

  it("is refused by a dataset's own layout", () =>
    expect(exported("openvistool", whole(maskedCall()), {}, [{ file: "a", row: 1 }])).rejects.toThrow("loss mask"))
})
