import * as fs from "node:fs"
import { join } from "node:path"
import * as fc from "effect/FastCheck"
import { describe, expect, test } from "vitest"
import { chats, chosen, file } from "./choosing-support.ts"
import { asLines, chat, embedded, fresh, pictured, put } from "./inputs-support.ts"

const ROWS = [
  chat({ id: "a", domain: "Chart", score: 1, meta: { level: "hard" } }),
  chat({ id: "b", domain: "Table", score: 0.5, meta: { level: "easy" }, images: [embedded(1)] }),
  chat({ id: "c", domain: "Table", score: null }),
]

describe("where", () => {
  test.each([
    ["domain == 'Table' && images == 0", "c"],
    ["id.endsWith('/a') || modality == 'single_image'", "ab"],
    ["question.contains('What') && size(tools) == 0 && licence == 'unknown'", "abc"],
    ["!has(extra.score)", "c"],
    ["extra.?score.orValue(2) * 2 > 1.5", "ac"],
    ["has(extra.score) && extra.score / 2 == 0.5", "a"],
    ["tokens > 2 * loss_tokens + 5", "b"],
    [["domain == 'Table' || kind == 'task'", "images == 0"], "c"],
  ])("%s", async (where, kept) => {
    const { ids, manifest } = await chosen(ROWS, { where })
    expect([ids.join(""), manifest.filtered.where ?? 0]).toEqual([kept, 3 - kept.length])
  })

  test("a row that lacks a value is counted apart", async () => {
    const { reasons, told } = await chosen(ROWS, { where: "extra.meta.level == 'hard'" })
    expect(reasons).toEqual({ b: "where", c: "where-missing" })
    expect(told).toMatch(/missing in 1 row, such as set\/c/)
  })

  test.each([
    ["turns > 1 && domian == 'a'", /Did you mean "domain"\?\n {2}turns > 1 && domian == 'a'\n {15}\^/],
    ["turns = 2", /compares with ==/],
    ["turns > 1 and calls > 0", /writes &&/],
    ["turns", /not true or false/],
    ["extra.topci == 'x'", /no row has "extra.topci". Did you mean "topic"/],
    ["tokens > 0 && extra.meta.levle == 1", /no row has "extra.meta.levle". Did you mean "level"/],
    ["extra.topic > 1", /fails for a\/r0/],
  ])("%s is refused before any media is read", async (where, message) => {
    const source = pictured(fresh(), 2)
    put(source, fs.readFileSync(source, "utf8").replaceAll('"id":', '"topic":"x","meta":{"level":1},"id":'))
    const { refusal, out } = await chosen([source], { where })
    expect(refusal).toMatch(message)
    expect(fs.existsSync(join(out, "media"))).toBe(false)
  })

  test("a key that only a late row or a script has is no mistake", async () => {
    const many = chats(
      Array.from({ length: 300 }, (_, at) => `r${at}`),
      (_, at) => (at === 299 ? { late: 1 } : {}),
    )
    expect((await chosen(many, { where: "extra.late == 1" })).ids).toEqual(["r299"])
    const transform = [(row) => ({ ...row, extra: { made: row.domain } })]
    expect((await chosen(ROWS, { transform, where: "extra.made == 'Chart'" })).ids).toEqual(["a"])
    expect((await chosen(ROWS, { transform, where: "extra.mdae == 1" })).refusal).toMatch(/Did you mean "made"/)
  })

  test("rows that it leaves out give their place to the next, and report no warning", async () => {
    const rows = chats(["a", "b", "c", "d"], (id) => ({
      keep: id !== "a",
      messages: [{ role: "user", content: "Hi" }, { role: "assistant", content: "" }, ...chat().messages],
    }))
    const { ids, warnings, manifest } = await chosen(rows, { where: "extra.keep", limit: 2 })
    expect([ids, warnings.map(({ id }) => id), manifest.findings]).toEqual([
      ["b", "c"],
      ["set/b", "set/c"],
      { "turn-empty": 2 },
    ])
    const sampled = await chosen(rows, { sample: 1 })
    expect(sampled.warnings.map(({ id }) => id)).toEqual(sampled.records.map(({ id }) => id))
  })
})

describe("best-of", () => {
  const bestOf = { group: "extra.task", by: "extra.score" }

  test("keeps what sorting each group would", async () => {
    const rollout = fc.record({ task: fc.integer({ min: 0, max: 5 }), score: fc.constantFrom(0, 0.5, 1, -1, 7) })
    await fc.assert(
      fc.asyncProperty(
        fc.array(rollout, { minLength: 1, maxLength: 30 }),
        fc.integer({ min: 1, max: 3 }),
        async (rollouts, keep) => {
          const rows = rollouts.map((one, at) => chat({ id: String((at * 7) % 31), ...one }))
          const beats = (a, b) => a.task === b.task && (a.score > b.score || (a.score === b.score && a.id < b.id))
          const best = rows.filter((row) => rows.filter((other) => beats(other, row)).length < keep)
          expect((await chosen(rows, { bestOf: { ...bestOf, keep } })).ids).toEqual(best.map(({ id }) => id))
        },
      ),
      { seed: 1, numRuns: 10 },
    )
  })

  test("tells long numbers apart, takes 1.0 for 1, and leaves out a row with no score", async () => {
    const tasks = ["9007199254740992", "9007199254740993", "1", "1.0", "2"]
    const text = asLines(chats([..."abcde"], (_, at) => ({ task: `<${at}>`, score: at < 4 ? at : null }))).replace(
      /"<(\d)>"/g,
      (_, at) => tasks[at],
    )
    const { reasons, manifest } = await chosen([file("set.jsonl", text)], { bestOf })
    expect([reasons, manifest.selection.bestOf]).toEqual([
      { c: "best-of", e: "where-missing" },
      { groups: 3, largestGroup: 2 },
    ])
  })

  test("follows --dedup-rows, and refuses a part of the rows", async () => {
    const rows = chats([..."ab"], (_, at) => ({ task: 1, score: at }))
    expect((await chosen(rows, { bestOf, dedupRows: true })).reasons).toEqual({ b: "duplicate" })
    expect((await chosen(rows, { bestOf, sample: 1 })).refusal).toMatch(/cannot go with --limit or --sample/)
    expect((await chosen(rows, { bestOf: { ...bestOf, by: "domain" } })).refusal).toMatch(/is not a number/)
  })
})

describe("columns", () => {
  const added = (columns, more = {}) => chosen(ROWS.slice(0, 2), { to: "ms-swift", columns, ...more })

  test("values keep their types, nest, and widen alike in every shard", async () => {
    const columns = {
      "a.score": "${extra.score}",
      a: { turns: "${turns}", flag: true, list: ["x", "${domain}"], none: null },
      label: "${domain}: ${extra.score} ${{'k': '}'}.k}",
      first: "${images > 0 ? dyn(image_paths[0]) : null}",
    }
    const { records, manifest } = await added(columns, { splitBy: "domain", mediaPrefix: "/mnt/set" })
    const own = { turns: 2n, flag: true }
    expect(records).toMatchObject([
      { a: { score: 1, list: ["x", "Chart"], ...own }, label: "Chart: 1 }" },
      { a: { score: 0.5, list: ["x", "Table"], ...own }, label: "Table: 0.5 }", first: records[1].images[0] },
    ])
    expect(manifest.shards).toHaveLength(2)
    expect(manifest.tables.sft.a.struct).toMatchObject({ score: "float64", turns: "int64", none: "string" })
  })

  test("a value that changes writes the shard again", async () => {
    const [source, out] = [[file("set.jsonl", asLines(ROWS))], fresh("out")]
    for (const score of [1, 2]) {
      const join = { judge: file("j.csv", `id,score\na,${score}\n`) }
      const { records } = await chosen(
        source,
        { to: "ms-swift", format: "jsonl", join, columns: { score: "${judge.score}" } },
        { out },
      )
      expect(records.map((record) => record.score)).toEqual([score])
    }
  })

  test.each([
    [{ v: "${images > 0 ? dyn(1) : dyn('one')}" }, {}, /"v" must have one type.*set\/b/],
    [{ "kwargs.create": {} }, {}, /"kwargs.create" is an empty record/],
    [{ kwargs: "${{}}" }, {}, /"kwargs" is an empty record/],
    [{ a: 1, "a.b": 2 }, {}, /gives "a" twice/],
    [{ messages: "x" }, {}, /part of the conversation/],
    [{ v: "${turns" }, {}, /does not close it/],
    [{ v: "${1.0 / 0.0}" }, {}, /gives Infinity/],
    [{ v: "${image_paths[5]}" }, {}, /needs a value that no row has/],
    [{ v: "${image_paths}" }, { media: "embed" }, /no image is a file/],
    [{ v: 1 }, { to: "canonical" }, /has fixed columns/],
  ])("%j is refused", async (columns, more, message) => expect((await added(columns, more)).refusal).toMatch(message))
})
