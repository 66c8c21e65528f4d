import { expect, test } from "vitest"
import { chats, chosen, file } from "./choosing-support.ts"

const called = (name) => [
  { role: "user", content: "Go." },
  { role: "assistant", content: "", tool_calls: [{ type: "function", function: { name, arguments: "{}" } }] },
  { role: "tool", content: "Done." },
  { role: "assistant", content: "Done." },
]
const ROWS = [
  ...chats(["kept", "twin"], () => ({ domain: "Chart", score: 1, messages: called("crop") })),
  ...chats(["other"], () => ({ domain: "Table", score: 0, messages: called("rotate") })),
]
const UNSCORED = chats(["other"], () => ({ domain: "Table" }))

test.each([
  [{ where: "extra.score > 0" }, "where", "not true: extra.score > 0"],
  [{ domain: ["chart"] }, "domain", "--domain keeps only chart"],
  [{ exclude: { tool: ["rotate"] } }, "tool", "--exclude tool names rotate"],
  [{ transform: [{ keep: "extra.score > 0" }] }, "not-kept", "not true: extra.score > 0"],
  [{ transform: [{ tools: { schemas: file("tools.json", '[{"name": "crop"}]') } }] }, "other-tool", "a call of rotate"],
  [
    { bestOf: { group: 'id.endsWith("twin")', by: "extra.score" } },
    "best-of",
    "it scores 0, and --best-of keeps 1 of its group, which set/kept leads",
  ],
  [
    { licence: { chart: "MIT", table: "CC-BY-NC-4.0" }, commercial: true },
    "licence-non-commercial",
    "its licence is CC-BY-NC-4.0",
  ],
])("filtered.jsonl says what left a row out under %j", async (options, reason, detail) => {
  expect((await chosen(ROWS, options)).filtered).toMatchObject([{ id: "set/other", reason, detail }])
})

test.each([
  [{ where: "extra.score > 0" }, 'no value for "extra.score > 0"'],
  [{ transform: [{ keep: "extra.score > 0" }] }, 'no value for "extra.score > 0"'],
  [{ transform: [{ system: "Hello.", where: "extra.score > 0" }] }, 'no value for "extra.score > 0"'],
  [{ calls: "1.." }, "it has 0, and --calls is 1.."],
])("filtered.jsonl says what a row lacks under %j", async (options, detail) => {
  expect((await chosen([ROWS[0], ...UNSCORED], options)).filtered).toMatchObject([{ id: "set/other", detail }])
})

const [question, call, result, answer] = called("crop")
const ASKED = { role: "user", content: "Which year has the highest bar?" }

test.each([
  [
    "loop",
    { messages: [question, call, result, call, result, answer] },
    { transform: [{ "drop-loops": { repeats: 2 } }] },
    "the same call gets the same result at least 2 times in succession",
  ],
  [
    "contaminated",
    { messages: [ASKED, answer] },
    { decontaminate: [file("exam.jsonl", JSON.stringify({ id: "7", messages: [ASKED, answer] }))] },
    "it matches exam/7 of exam by question",
  ],
  [
    "masked-turn",
    { messages: [question, { ...call, loss: false }, result, answer] },
    { to: "llama-factory" },
    "--to llama-factory has no use for such a row. This trainer cannot mask single turns. To keep the rows, add --per-step, or per-step: true in a recipe.",
  ],
])("filtered.jsonl says what is behind the reason %s", async (reason, own, options, detail) => {
  const { filtered } = await chosen([ROWS[0], ...chats(["other"], () => own)], options)
  expect(filtered).toMatchObject([{ id: "set/other", reason, detail }])
})

test("filtered.jsonl names the row that a duplicate repeats", async () => {
  const { filtered } = await chosen(ROWS, { dedupRows: true })
  expect(filtered).toEqual([{ id: "set/twin", reason: "duplicate", duplicateOf: "set/kept" }])
})
