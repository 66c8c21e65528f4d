import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { chats, chosen, file } from "./choosing-support.ts"
import { asLines, fresh, numberedPicture, put, run } from "./inputs-support.ts"
import { call, image, result, row, says, text, transformed, user } from "./steps-support.ts"

const ending = (given, content) => ({ ...given, messages: [given.messages[0], { role: "assistant", content }] })
const twice = (given) => ["Yes.", "No."].map((content) => ending(given, content))
const textsOf = ({ messages }) => messages.flatMap(({ parts }) => parts.map((part) => part.text ?? part.type))

describe("a list from a step", () => {
  const PYTHON_BODY = "    yield row\n    row['domain'] = 'b'\n    yield row\n"

  it.each([
    ["a Python generator", "twice.py", `def transform(row):\n${PYTHON_BODY}`],
    ["an async Python generator", "twice.py", `async def transform(row):\n${PYTHON_BODY}`],
    [
      "a JavaScript generator",
      "twice.mjs",
      "export default function* (row) { yield row; row.domain = 'b'; yield row }",
    ],
  ])("can be %s, which yields one row twice", async (_, name, script) => {
    const done = await chosen(chats(["a"]), { transform: [file(name, script)] })
    expect(done.records.map(({ id, domain }) => `${id} ${domain}`)).toEqual(["set/a/0 unspecified", "set/a/1 b"])
  })

  it("accounts for a list that is empty, of one, or partly wrong", async () => {
    const lists = { "set/none": () => [], "set/one": (own) => [own], "set/bad": (own) => [own, { messages: 3 }, own] }
    const done = await chosen(chats(["none", "one", "bad"]), { transform: [(own) => lists[own.id](own)] })
    expect([done.ids, done.reasons]).toEqual([["one/0", "bad/0", "bad/2"], { none: "no-rows" }])
    expect(done.rejects).toMatchObject([{ id: "set/bad/1", line: 3 }])
    expect(done.manifest.rows).toEqual({ read: 3, added: 2, written: 3, rejected: 1, filtered: 1 })
    expect(done.manifest.steps).toMatchObject([{ rows: 3, added: 2, changed: 2, rejected: 1, filtered: 1 }])
  })

  it("never gives two rows one id", async () => {
    const done = await chosen(chats(["a", "a/1"]), { transform: [(own) => (own.id === "set/a" ? twice(own) : own)] })
    expect([done.ids, done.rejects.map(({ code }) => code)]).toEqual([["a/0", "a/1"], ["id-repeated"]])
  })

  it("stays on its parent's side of a holdout, whatever it then asks", async () => {
    const rows = Array.from({ length: 30 }, (_, at) => row(`r${at}`, [user(text(`Is pier number ${at} open?`))]))
    const asking = (own) => ["x", "y"].map((word) => row(undefined, [user(text(`${own.id} ${word} one two three`))]))
    const sidesOf = async (transform) => (await chosen(rows, { holdout: { test: "50%" }, transform })).records
    const before = await sidesOf([])
    expect((await sidesOf([asking])).map(({ split }) => split)).toEqual(before.flatMap(({ split }) => [split, split]))
  })

  it.each([
    [{ excludeIds: "a\nset/b/1/0\nc/0" }, ["b/0/0", "b/0/1", "b/1/1", "c/1/0", "c/1/1"]],
    [{ onlyIds: "a\nset/b/1/0" }, ["a/0/0", "a/0/1", "a/1/0", "a/1/1", "b/1/0"]],
    [{ limit: 3 }, ["a/0/0", "a/0/1", "a/1/0"]],
  ])("is chosen from by %j", async (given, expected) => {
    const options = Object.entries(given).map(([key, ids]) => [key, key === "limit" ? ids : file("ids.txt", ids)])
    const done = await chosen(chats(["a", "b", "c"]), { transform: [twice, twice], ...Object.fromEntries(options) })
    expect([done.ids, done.told]).toEqual([expected, ""])
  })

  it("tells of a listed id that no step made, and counts new rows for --min-rows", async () => {
    const done = await chosen(chats(["a"]), { transform: [twice], excludeIds: file("ids.txt", "a/7"), minRows: 2 })
    expect(done.told).toMatch(/1 id of rows that no step has made, such as "a\/7"/)
    expect((await chosen(chats(["a"]), { transform: [twice], minRows: 3 })).error.message).toMatch(
      /Of 2 rows, 2 can be written/,
    )
  })
})

describe("per-turn", () => {
  const tap = [says(call("tap", {})), result(image(numberedPicture(1)))]
  const episode = row("a", [
    user(image(numberedPicture(0)), text("Open it.")),
    ...tap,
    { ...tap[0], loss: false },
    tap[1],
  ])

  it("makes a row for each trained turn, with its last images", async () => {
    const done = await chosen([episode], { transform: [{ "per-turn": { "keep-images": 1 } }] })
    const omitted = "[earlier image omitted]"
    expect(done.records.map(textsOf)).toEqual([
      ["image", "Open it.", "tool_call"],
      [omitted, "Open it.", "tool_call", omitted, "tool_call", "image", "Done."],
    ])
    expect(done.records.map(({ media }) => media.length)).toEqual([1, 1])
    const replies = done.records[1].messages.filter(({ role }) => role === "assistant")
    expect(replies.map(({ loss }) => loss)).toEqual([false, false, null])
  })

  it("lets later steps and --max-tokens see each row", async () => {
    const long = row("a", [user(text("Go.")), says(call("tap", {})), result(text("word ".repeat(900)))])
    const done = await transformed([long], [{ "per-turn": null }, { system: "Hi." }], { maxTokens: 200 })
    expect([done.rows.map(({ id, messages }) => [id, messages.length]), done.manifest.filtered]).toEqual([
      [["set/a/0", 3]],
      { "too-long": 1 },
    ])
  })

  it.each(["ms-swift", "llama-factory", "trl"])("is what an export to %s with --per-step reads back as", async (to) => {
    const talk = row("a", [user(text("Tide?")), says(text("Low.")), user(text("Sure?"))])
    const { out } = await run(file("set.jsonl", asLines([talk])), { to, perStep: true })
    const back = await run(`again=${out}`)
    const lossesOf = ({ id, messages }) => [
      id,
      ...messages.flatMap(({ role, loss }) => (role === "assistant" ? [loss] : [])),
    ]
    expect(back.rows.map(lossesOf)).toEqual([
      ["again/set/a/0", null],
      ["again/set/a/1", false, null],
    ])
  })
})

describe("a reading script", () => {
  const EXCHANGE = "(say) => ({ messages: [{ role: 'user', content: 'Hi' }, { role: 'assistant', content: say }] })"

  it("may make several rows of a record", async () => {
    const script = file("read.mjs", `export default (record) => record.says.map(${EXCHANGE})`)
    const records = [{ says: ["a", "b"] }, { says: [] }, { id: "x", says: ["c"] }, { says: ["d", 4] }]
    const done = await chosen(records, {}, { read: { set: script } })
    expect(done.ids).toEqual(["1/0", "1/1", "x/0", "4/0"])
    expect(done.rejects).toMatchObject([{ row: 4, line: 4 }])
    expect(done.manifest.rows).toEqual({ read: 4, added: 2, written: 4, rejected: 1, filtered: 1 })
  })

  const FILE_READERS = {
    "read.py": `def read_file(records, path):
    shown = [{"type": "image", "path": "0.jpg"}, {"type": "text", "text": path.split("/")[-2]}]
    return {"messages": [{"role": "user", "content": shown}, {"role": "assistant", "content": str(len(records))}]}`,
    "read.mjs": `export function readFile(records, path) {
      const shown = [{ type: "image", path: "0.jpg" }, { type: "text", text: path.split("/").at(-2) }]
      return { messages: [{ role: "user", content: shown }, { role: "assistant", content: String(records.length) }] }
    }`,
  }

  it.each(Object.keys(FILE_READERS))("takes each file of a pattern whole, as %s", async (name) => {
    const runs = fresh("runs")
    const logs = { a: "{}\n{}\n{}\n", "deep/b": "{}\n", cut: '{}\n{"x\n', empty: "" }
    for (const [folder, lines] of Object.entries(logs)) put(join(runs, folder, "log.jsonl"), lines)
    for (const [at, folder] of ["", "a"].entries()) put(join(runs, folder, "0.jpg"), numberedPicture(at))
    put(join(runs, "a/other.jsonl"), "{}\n")
    const done = await run(`${runs}/**/log.jsonl`, { read: { runs: file(name, FILE_READERS[name]) } })
    expect(done.rows.map((one) => [one.id, ...textsOf(one)])).toEqual([
      ["runs/a/log.jsonl", "image", "a", "3"],
      ["runs/deep/b/log.jsonl", "image", "b", "1"],
    ])
    expect(new Set(done.rows.map(({ media }) => media[0].sha256)).size).toBe(2)
    expect(done.rejects).toMatchObject([{ file: "cut/log.jsonl", line: 2 }])
    expect(done.warnings).toMatchObject([{ code: "file-skipped", file: "empty/log.jsonl" }])
    expect(done.manifest.rows).toEqual({ read: 6, written: 2, rejected: 1, filtered: 0, merged: 3 })
  })
})

it("reads no output of its own through a pattern, and refuses one that matches nothing", async () => {
  const folder = dirname(file("set.jsonl", asLines(chats(["a"]))))
  const again = () => run(`set=${folder}/**/*.jsonl`, { out: join(folder, "out") })
  expect([(await again()).rows.length, (await again()).rows.length]).toEqual([1, 1])
  expect((await run(`${folder}/*.parquet`)).error.message).toMatch(/matches no data file/)
})
