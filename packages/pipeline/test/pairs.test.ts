import { readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { chosen, file } from "./choosing-support.ts"
import { asLines, embedded, linesOf, numberedPicture, run } from "./inputs-support.ts"
import { call, image, result, says, schema, text, user } from "./steps-support.ts"

const PAIRS = { pairs: { group: "extra.task", by: "extra.score" } }
const QUESTION = user(image(numberedPicture(0)), text("Tide?"))
const rollout = (id, score, ...messages) => ({
  plain: 1,
  id,
  task: id[0],
  score,
  tools: [schema("zoom"), schema("pan")],
  messages: [QUESTION, ...messages],
})
const zooms = (picture, tool = "zoom") => [says(call(tool, {})), result(image(numberedPicture(picture)))]
const SHORT = [rollout("a1", 0, ...zooms(1), says(text("High."))), rollout("a2", 1, ...zooms(1), says(text("Low.")))]
const LONG = [
  rollout("b1", 1, ...zooms(1), says(text("Low."))),
  rollout("b2", 0, ...zooms(2, "pan"), says(text("Up."))),
]

const said = (messages) =>
  messages.map(({ content }) => content.map((part) => part.text ?? part.name ?? part.type).join(" "))
const sidesOf = ({ messages, chosen, rejected }) => [messages, chosen, rejected].map(said)
const exported = (rows, to, ...steps) => chosen(rows, { to, format: "jsonl", transform: [PAIRS, ...steps] })

describe("the step", () => {
  it("shares all that two rollouts have in common, up to the assistant's turn", async () => {
    const done = await exported([...SHORT, ...LONG], "plain")
    expect(done.records.map(sidesOf)).toEqual([
      [["image Tide?", "zoom", "image"], ["Low."], ["High."]],
      [["image Tide?"], ["zoom", "image", "Low."], ["pan", "image", "Up."]],
    ])
    expect(done.records[0]).toMatchObject({ id: "set/a2", kind: "pair", extra: { pair: { rejected: "set/a1" } } })
    expect(done.manifest.rows).toEqual({ read: 4, written: 2, rejected: 0, filtered: 0, merged: 2 })
  })

  it("gives each other row its reason", async () => {
    const plain = (id, score, reply = id) => rollout(id, score, says(text(reply)))
    const rows = [
      ...[plain("a1", 1), plain("a2", 0.5), plain("a3", 0), plain("a4", null), rollout("a5", 1)],
      ...[plain("b1", 0.3), plain("b2", 0.2), plain("c1", 1, "Same."), plain("c2", 0, "Same.")],
      ...[plain("d1", 1), { ...plain("d2", 0), tools: [] }],
      ...[
        plain("e1", 1),
        { ...plain("e2", 0), messages: [user(image(numberedPicture(9)), text("Tide?")), says(text("x"))] },
      ],
    ]
    const done = await chosen(rows, { transform: [{ pairs: { ...PAIRS.pairs, margin: 0.2 } }] })
    expect([done.ids, Object.entries(done.reasons).join(" ")]).toEqual([
      ["a1"],
      "a2,not-best-or-worst a4,no-score a5,rl-task b1,no-margin b2,no-margin c1,same-reply c2,same-reply " +
        "d1,other-tools d2,other-tools e1,other-prompt e2,other-prompt",
    ])
  })

  it("merges no row that --commercial leaves out", async () => {
    const sources = [file("closed.jsonl", asLines([SHORT[0]])), file("open.jsonl", asLines([SHORT[1]]))]
    const licence = { closed: "CC-BY-NC-4.0", open: "MIT" }
    const done = await chosen(sources, { transform: [PAIRS], commercial: true, licence })
    expect(done.reasons).toEqual({ "closed/a1": expect.stringMatching(/^licence-/), "open/a2": "no-margin" })
  })

  it.each([
    [{ closed: "CC-BY-NC-4.0", open: "MIT" }, "CC-BY-NC-4.0 AND MIT"],
    [{ closed: "MIT OR Apache-2.0", open: "CC0-1.0" }, "(MIT OR Apache-2.0) AND CC0-1.0"],
    [{ closed: "MIT", open: "MIT" }, "MIT"],
    [{ open: "MIT" }, null],
  ])("gives a pair the licences of both its rows: %j", async (licence, expected) => {
    const sources = [file("closed.jsonl", asLines([SHORT[0]])), file("open.jsonl", asLines([SHORT[1]]))]
    const done = await chosen(sources, { transform: [PAIRS, { system: "Look." }], licence })
    expect(done.records.map((pair) => pair.licence)).toEqual([expected])
  })

  it("takes no side that is all masked, counts the longer side's turns, and tells of rows without a key", async () => {
    const masked = rollout("b3", 2, { ...says(text("Best.")), loss: false })
    const rows = [...LONG, masked, { ...rollout("c", 0, says(text("Hi."))), task: undefined }]
    const done = await chosen(rows, { transform: [PAIRS], where: "turns == 4" })
    expect([done.ids, done.reasons]).toEqual([["b1"], { b3: "all-masked", c: "where" }])
    expect(done.told).toContain("has no value for 1 row, such as set/c")
  })

  it("is followed by steps that change both sides, and keep the tools of both", async () => {
    const steps = [{ system: "Look." }, { answer: "<a>{answer}</a>" }, { tools: { keep: "used" } }]
    const [pair] = (await exported(LONG, "plain", ...steps)).records
    expect(sidesOf(pair)).toEqual([
      ["Look.", "image Tide?"],
      ["zoom", "image", "<a>Low.</a>"],
      ["pan", "image", "<a>Up.</a>"],
    ])
    expect(pair.tools.map(({ name }) => name)).toEqual(["zoom", "pan"])
  })

  it("is followed by a script, which gets the sides apart", async () => {
    const swap = (pair) => ({ ...pair, chosen: pair.rejected, rejected: pair.chosen })
    const half = ({ chosen, rejected, ...pair }) => ({
      ...pair,
      kind: "trajectory",
      messages: [...pair.messages, ...chosen],
    })
    const [record] = (await exported(LONG, "plain", swap, half)).records
    expect([record.kind, said(record.messages)]).toEqual(["trajectory", ["image Tide?", "pan", "image", "Up."]])
  })

  it("makes a pair as long as its longer side", async () => {
    const lengthOf = async (rows, transform) => (await chosen(rows, { transform, maxTokens: 1 })).filtered.at(-1).tokens
    const rows = [rollout("a1", 0, ...zooms(1), says(text("word ".repeat(99)))), rollout("a2", 1, says(text("Low.")))]
    expect(await lengthOf(rows, [PAIRS])).toBe(await lengthOf(rows.slice(0, 1), []))
  })
})

describe("a trainer", () => {
  it("ms-swift takes whole rollouts, each with its own images, and scores no shared turn", async () => {
    const { records, out } = await exported([...SHORT, ...LONG], "ms-swift")
    const turnsOf = (messages) => messages.map(({ role, loss }) => (loss === false ? `masked ${role}` : role))
    expect(turnsOf(records[0].rejected_messages)).toEqual(["user", "masked tool_call", "tool", "assistant"])
    expect(turnsOf(records[1].messages)).toEqual(["user", "tool_call", "tool", "assistant"])
    const shown = (paths) => paths.map((path) => readFileSync(join(out, path)))
    expect(shown(records[1].images)).toEqual([0, 1].map(numberedPicture))
    expect(shown(records[1].rejected_images)).toEqual([0, 2].map(numberedPicture))
    expect(records[1].rejected_tools).toBe(records[1].tools)
    expect(readFileSync(join(out, "README.md"), "utf8")).toMatch(/--rlhf_type dpo.*--loss_scale default/s)
  })

  it.each([
    [
      "llama-factory",
      { chosen: { from: "gpt", value: "Low." }, rejected: { value: "High." }, conversations: [{}, {}, {}] },
    ],
    [
      "trl",
      { chosen: [{ role: "assistant", content: [{ text: "Low." }] }], rejected: [{ content: [{ text: "High." }] }] },
    ],
  ])("%s takes one turn for each side", async (to, expected) => {
    const done = await exported([...SHORT, ...LONG], to)
    expect(done.records).toMatchObject([{ ...expected, images: { length: 2 } }])
    expect([done.reasons, done.manifest.shards[0].partition]).toEqual([{ b1: "pair-rollouts" }, "set.dpo"])
  })

  it.each(["verl", "openai", "webdataset", "rllm"])("%s leaves pairs out", async (to) => {
    expect((await chosen(SHORT, { to, transform: [PAIRS] })).reasons).toEqual({ a2: "pair" })
  })
})

describe("reading", () => {
  const turn = (role, content) => ({ role, content })
  const asked = [turn("user", "Tide?")]
  const [low, high] = ["Low.", "High."].map((reply) => turn("assistant", reply))

  it.each([
    { prompt: "Tide?", chosen: "Low.", rejected: "High." },
    { prompt: asked, chosen: [low], rejected: [high] },
    { chosen: [...asked, low], rejected: [...asked, high] },
    { prompt: "Tide?", chosen: [...asked, low], rejected: [...asked, high], messages: [...asked, low] },
    {
      conversations: [{ from: "human", value: "Tide?" }],
      chosen: { from: "gpt", value: "Low." },
      rejected: { from: "gpt", value: "High." },
    },
    { instruction: "Tide?", input: "", chosen: "Low.", rejected: "High." },
    { messages: [...asked, low], rejected_response: "High." },
    { query: "Tide?", response: "Low.", rejected_response: "High." },
    { messages: [...asked, low], rejected_messages: [...asked, high] },
  ])("takes %j", async (record) => {
    const done = await chosen([record], { to: "plain" })
    expect(done.records.map((pair) => [...sidesOf(pair), pair.extra])).toEqual([[["Tide?"], ["Low."], ["High."], {}]])
  })

  it("takes a rejected reply that reads like a verdict", async () => {
    const done = await chosen([{ messages: [...asked, turn("assistant", "True")], rejected_response: "False" }], {
      to: "plain",
    })
    expect(done.records.map(sidesOf)).toEqual([[["Tide?"], ["True"], ["False"]]])
  })

  it("takes two such replies, unless the row has an answer that they judge", async () => {
    const sides = { prompt: "Low?", chosen: "True", rejected: "False" }
    const rows = [sides, { ...sides, response: "Yes." }, { prompt: "Low?", rejected: "false" }]
    expect((await chosen(rows, { splitBy: "none" })).records.map(({ kind }) => kind)).toEqual([
      "pair",
      "trajectory",
      "task",
    ])
  })

  it.each([
    ["tool", ["Tide?", "zoom", "2 m"]],
    ["tool_response", ["Tide?"]],
  ])("starts a rejected reply where ms-swift does, with the role %s", async (role, shared) => {
    const messages = [...asked, turn("tool_call", '{"name":"zoom","arguments":{}}'), turn(role, "2 m"), low]
    const done = await chosen([{ messages, rejected_response: "High." }], { to: "plain" })
    expect(done.records.map((pair) => said(pair.messages))).toEqual([shared])
  })

  it.each([
    [
      { prompt: [turn("system", "Be brief."), ...asked], chosen: [...asked, low], rejected: [...asked, high] },
      /system message/,
    ],
    [{ prompt: "2 + 2?", chosen: 4, rejected: 5 }, /sides are numbers/],
    [{ prompt: "Tide?", chosen: "Low.", rejected: "Low." }, /sides are the same/],
    [{ chosen: "Human: Tide? Assistant: Low.", rejected: "Human: Tide? Assistant: High." }, /where its prompt ends/],
    [
      {
        messages: [turn("user", "<image>"), low],
        images: [embedded(1)],
        rejected_response: "High.",
        rejected_images: [embedded(2)],
      },
      /different prompts/,
    ],
  ])("rejects a pair that teaches no choice: %#", async (record, message) => {
    expect((await chosen([record], {})).rejects).toMatchObject([
      { code: "preference-pair", message: expect.stringMatching(message) },
    ])
  })

  it.each([
    { to: "canonical", format: "parquet" },
    { to: "canonical", format: "arrow", media: "embed" },
    { to: "plain" },
    { to: "ms-swift" },
  ])("gives back the pairs that were written with %j", async (options) => {
    const rows = [...SHORT, ...LONG, { ...rollout("c", 0, says(text("Hi."))), task: undefined }]
    const written = await chosen(rows, { transform: [PAIRS], splitBy: "none", ...options })
    const back = await run(written.out, { to: "plain" })
    const pairs = back.manifest.shards
      .flatMap(({ path }) => linesOf(join(back.out, path)))
      .filter(({ chosen }) => chosen)
    expect(pairs.map(sidesOf)).toEqual((await exported(rows.slice(0, 4), "plain")).records.map(sidesOf))
    expect([written.manifest.formatVersion, back.manifest.rows.written]).toEqual([2, 3])
  })
})
