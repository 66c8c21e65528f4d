import * as fs from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { chosen, file } from "./choosing-support.ts"
import { asLines, chat, fresh, numberedPicture, put } from "./inputs-support.ts"
import { call, image, result, says, schema, text, user } from "./steps-support.ts"

// Each word is one token, and so is each run of signs.
const tokenizer = file(
  "tokenizer.json",
  JSON.stringify({
    ...{ added_tokens: [], normalizer: null, post_processor: null, decoder: null },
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

// With its framing: tools 81, user 15, the masked turn 40, its result 39, the last turn 305, of which 100 are masked.
const ROW = {
  plain: 1,
  id: "a",
  domain: "Chart",
  tools: [schema("zoom")],
  messages: [
    user(image(numberedPicture(1)), words(10)),
    { ...says(words(20), call("zoom", {})), loss: false },
    result(image(numberedPicture(2)), words(30)),
    says({ ...words(100), loss: false }, words(200)),
  ],
}

const partsOf = async (options, row = ROW) => (await chosen([row], { tokenizer, ...options })).manifest.selection.tokens

test.each([
  ["canonical", {}, [205, 194, 81]],
  ["ms-swift", {}, [205, 194, 81]],
  ["llama-factory", { perStep: true }, [305, 94, 81]],
  ["llama-factory", {}, [345, 54, 81]],
  ["verl", {}, [345, 54, 81]],
  ["trl", {}, [480, 0, 0]],
])("%s %j trains on what its masks allow", async (to, more, [loss, otherText, toolLists]) => {
  const { parts, text, vision } = await partsOf({ to, ...more })
  expect(text).toBe(480)
  expect(parts).toEqual([{ source: "set", domain: "Chart", rows: 1, loss, otherText, toolLists, vision }])
})

test("each step's record counts the history before it", async () => {
  const row = { ...ROW, messages: ROW.messages.map(({ loss: _, ...message }) => message) }
  const { parts, vision } = await partsOf({ to: "trl", perStep: true }, row)
  expect(parts).toMatchObject([{ loss: 345, otherText: 15 + 94, toolLists: 162, vision: 1.5 * vision }])
})

test("a task has no loss, so a mix cannot weigh it by that", async () => {
  const transform = [{ "as-tasks": {} }]
  expect((await partsOf({ to: "trl", transform })).parts).toMatchObject([{ loss: 0, otherText: 15, toolLists: 81 }])
  expect((await chosen([ROW], { transform, mix: { Chart: 1 }, mixBy: "loss-tokens" })).refusal).toMatch(
    /Chart have none/,
  )
})

test("a mix by loss tokens gives no weight to tool lists", async () => {
  const tools = Array.from({ length: 40 }, (_, at) => schema(`tool ${at} `.repeat(9)))
  const rows = ["x", "y"].flatMap((domain) =>
    Array.from({ length: 30 }, (_, at) => ({
      ...{ plain: 1, id: `${domain}${at}`, domain, tools: domain === "x" ? tools : [] },
      messages: [user(words(5)), says(words(domain === "x" ? 95 : 295))],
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
  expect(filtered).toEqual([{ id: "set/a", reason: "too-long", tokens: longest }])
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
