import * as fs from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { chosen, file } from "./choosing-support.ts"
import { asLines, chat, fresh, numberedPicture, put } from "./inputs-support.ts"
import { call, image, result, says, schema, text, user } from "./steps-support.ts"

// Each word is one token, and so is each of the two markers of a turn.
const MARKERS = ["<|im_start|>", "<|im_end|>"].map((content, at) => ({ id: at + 1, content, special: true }))
const tokenizer = file(
  "tokenizer.json",
  JSON.stringify({
    ...{ added_tokens: MARKERS, normalizer: null, post_processor: null, decoder: null },
    pre_tokenizer: { type: "WhitespaceSplit" },
    model: {
      type: "WordPiece",
      vocab: { "?": 0 },
      unk_token: "?",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
    },
  }),
)
const words = (count) => text("word ".repeat(count).trim())

// With its markers: the user has 13, the masked turn 29, its result 35, and the last turn 303. Of that one, the 2 that
// open it and 100 words are out of the loss.
const TOOL_LIST = 60
const SYSTEM_MARKERS = 3
const ROW = {
  plain: 1,
  id: "a",
  domain: "Chart",
  tools: [schema("zoom")],
  messages: [
    user(image(numberedPicture(1)), words(10)),
    { ...says(words(20), call("zoom", {})), loss: false },
    result(image(numberedPicture(2)), words(30)),
    says({ ...text("word ".repeat(100)), loss: false }, words(200)),
  ],
}

const partsOf = async (options, row = ROW) => (await chosen([row], { tokenizer, ...options })).manifest.selection.tokens

const withoutPartMask = { ...ROW, messages: ROW.messages.with(-1, says(words(300))) }

test.each([
  ["canonical", {}, ROW, 201],
  ["ms-swift", {}, ROW, 201],
  ["llama-factory", { perStep: true }, withoutPartMask, 301],
  ["verl", {}, withoutPartMask, 301],
  ["trl", {}, withoutPartMask, 301],
])("%s %j trains on what is not masked", async (to, more, row, loss) => {
  const { parts, text, vision } = await partsOf({ to, ...more }, row)
  const turns = SYSTEM_MARKERS + 13 + 29 + 35 + 303
  expect(text).toBe(turns + TOOL_LIST)
  expect(parts).toEqual([
    { source: "set", domain: "Chart", rows: 1, loss, otherText: turns - loss, toolLists: TOOL_LIST, vision },
  ])
})

test("each step's record counts the history before it", async () => {
  const row = { ...ROW, messages: withoutPartMask.messages.map(({ loss: _, ...message }) => message) }
  const { parts, vision } = await partsOf({ to: "trl", perStep: true }, row)
  const otherText = 2 * (SYSTEM_MARKERS + 13 + 2) + 29 + 35
  expect(parts).toMatchObject([{ loss: 27 + 301, otherText, toolLists: 2 * TOOL_LIST, vision: 1.5 * vision }])
})

test("a task has no loss, so a mix cannot weigh it by that", async () => {
  const transform = [{ "as-tasks": {} }]
  expect((await partsOf({ to: "trl", transform })).parts).toMatchObject([
    { loss: 0, otherText: SYSTEM_MARKERS + 13 + 2, toolLists: TOOL_LIST },
  ])
  expect((await chosen([ROW], { transform, mix: { Chart: 1 }, mixBy: "loss-tokens" })).refusal).toMatch(
    /Chart have none/,
  )
})

test("a mix by loss tokens gives no weight to tool lists", async () => {
  const tools = Array.from({ length: 40 }, (_, at) => schema(`tool ${at} `.repeat(9)))
  const rows = ["x", "y"].flatMap((domain) =>
    Array.from({ length: 30 }, (_, at) => ({
      ...{ plain: 1, id: `${domain}${at}`, domain, tools: domain === "x" ? tools : [] },
      messages: [user(words(5)), says(words(domain === "x" ? 99 : 299))],
    })),
  )
  const { manifest } = await chosen(rows, { tokenizer, mix: { x: 1, y: 1 }, mixBy: "loss-tokens" })
  expect(manifest.selection.mix.parts).toMatchObject([
    { rows: 30, amount: 3000 },
    { rows: 10, amount: 3000 },
  ])
  expect(manifest.selection.tokens.parts.map(({ loss }) => loss)).toEqual([3000, 3000])
})

test("filtered.jsonl gives the length of a row that is too long", async () => {
  const { longest } = await partsOf({})
  const { filtered } = await chosen([ROW], { tokenizer, maxTokens: longest - 1 })
  const detail = `it has ${longest} tokens, and --max-tokens is ${longest - 1}`
  expect(filtered).toEqual([{ id: "set/a", reason: "too-long", detail, tokens: longest }])
})

test("an absolute path that reaches the shards is told of, and path-prefix removes it", async () => {
  const folder = fresh()
  const source = [
    put(join(folder, "set.jsonl"), asLines([chat({ images: [put(join(folder, "img/a.jpg"), numberedPicture(1))] })])),
  ]
  const shardsOf = ({ out, manifest }) =>
    manifest.shards.map(({ path }) => fs.readFileSync(join(out, path), "utf8")).join()
  const kept = await chosen(source, {})
  expect([shardsOf(kept).includes(folder), kept.told]).toEqual([
    true,
    expect.stringMatching(/1 row of set.*absolute.*path-prefix/),
  ])
  expect((await chosen(source, { to: "ms-swift" })).told).toBe("")
  const path = join(folder, "img/a.jpg")
  for (const [extra_info, told] of [
    [{ path }, /absolute/],
    [{ index: 1 }, /^$/],
  ]) {
    const task = {
      prompt: [{ role: "user", content: "<image>What?" }],
      images: [path],
      reward_model: { ground_truth: "A" },
      extra_info,
    }
    expect((await chosen([put(join(folder, "rl.jsonl"), asLines([task]))], { to: "verl" })).told).toMatch(told)
  }

  const read = { set: { "path-prefix": { [`${folder}/`]: "./" } } }
  const removed = await chosen(source, {}, { read })
  expect([shardsOf(removed).includes(folder), removed.told, removed.records[0].media[0].path]).toEqual([
    false,
    "",
    "img/a.jpg",
  ])
})
