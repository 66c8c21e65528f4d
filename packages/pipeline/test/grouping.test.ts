import { describe, expect, it } from "vitest"
import { cutByGroups, GROUP } from "../src/pass/groups.ts"
import { chats, chosen, file } from "./choosing-support.ts"
import { numberedPicture } from "./inputs-support.ts"
import { call, image, result, row, says, text, user } from "./steps-support.ts"
import { idsIn, numbered, tableOf } from "./table-support.ts"

const rollouts = (scores) =>
  Object.entries(scores).flatMap(([task, some]) =>
    chats(
      some.map((_, at) => task + at),
      (_, at) => ({ task, score: some[at] }),
    ),
  )
const SOLVED = { "group-stats": { group: "extra.task", of: "extra.score", as: "solved" } }
const extrasOf = ({ records }, key) => records.map(({ extra }) => JSON.parse(extra ?? "{}")[key])
const byTask = (script) => ({ script: file("group.mjs", `export default ${script}`), group: "extra.task" })

describe("the units of a step for groups", () => {
  const grouped = (count, keyOf) => tableOf(numbered(count), [[GROUP, (_, { number }) => keyOf(number)]])

  it("hold whole groups, in the order of their first rows", () => {
    const pieces = cutByGroups(
      grouped(7, (at) => [0, 1, 0, 3, 1, 0, 3][at]),
      () => 0.25,
      "step",
    )
    expect(pieces.flatMap(({ rows }) => idsIn(rows))).toEqual(["r0", "r2", "r5", "r1", "r4", "r3", "r6"])
    expect(pieces.flatMap(({ groups }) => groups)).toEqual([3, 2, 2])
    expect(pieces.length).toBeGreaterThan(1)
  })

  it("refuse a group that is past the limit", () => {
    expect(() =>
      cutByGroups(
        grouped(20_001, () => 1),
        () => 0,
        "step",
      ),
    ).toThrow(/set\/r0 has 20,001 rows.*limit is 20,000/)
  })
})

describe("group-stats", () => {
  it("counts the rows that have a value, and tells the others too", async () => {
    const rows = [...rollouts({ a: [true, false, null, 0.5], b: [undefined] }), ...chats(["alone"])]
    const done = await chosen(rows, { transform: [{ system: "Hi." }, SOLVED] })
    const ofA = { count: 3, mean: 0.5, min: 0, max: 1 }
    expect(extrasOf(done, "solved")).toEqual([ofA, ofA, ofA, ofA, { count: 0 }, undefined])
    expect(done.records.map(({ messages }) => messages[0].role)).toEqual(Array(6).fill("system"))
  })

  it.each([[{ limit: 2 }], [{ sample: 2 }], [{ sample: "25%" }]])("sees whole groups with %j", async (options) => {
    const done = await chosen(rollouts({ a: [1, 0, 0, 0], b: [0, 0, 1, 0] }), { transform: [SOLVED], ...options })
    expect(extrasOf(done, "solved").map(({ mean }) => mean)).toEqual([0.25, 0.25])
  })

  it("keeps the sides of a holdout apart", async () => {
    const rows = numbered(40).map(({ id }) => row(id, [user(text(`Is pier ${id} open now?`))], { task: "a", score: 1 }))
    const done = await chosen(rows, { transform: [SOLVED], holdout: { test: "30%" } })
    const sizeOf = (side) => done.records.filter(({ split }) => split === side).length
    expect(sizeOf("test")).toBeGreaterThan(0)
    expect(done.told).toContain("the holdout parts 1 group")
    expect(extrasOf(done, "solved").map(({ count }) => count)).toEqual(done.records.map(({ split }) => sizeOf(split)))
  })

  it("is no dropped key to a trainer", async () => {
    const { manifest } = await chosen(rollouts({ a: [1] }), { to: "ms-swift", transform: [SOLVED, { system: "Hi." }] })
    expect(manifest.changedKeys).toEqual({ "keys-dropped": { score: 1, task: 1 } })
  })

  it.each([
    [{ group: "extra.tsak" }, /The group of group-stats, "extra.tsak", needs a value that no row has/],
    [{ of: "extra.scor" }, /group-stats: "extra.scor" needs a value that no row has/],
  ])("refuses the mistyped %j", async (typed, message) => {
    const transform = [{ "group-stats": { ...SOLVED["group-stats"], ...typed } }]
    expect((await chosen(rollouts({ a: [1] }), { transform })).refusal).toMatch(message)
  })
})

describe("a script for groups", () => {
  it("keeps the rows that it returns, and may add one with the images of all", async () => {
    const rows = [1, 2, 3].map((at) => row(`r${at}`, [user(image(numberedPicture(at)), text("What?"))], { task: "a" }))
    const script = `(rows) => [rows[1], { messages: [
      { role: "user", content: rows.toReversed().map((row) => row.messages[0].content[0]) }, rows[0].messages[1]] }]`
    const hashesOf = ({ media }) => media.map(({ sha256 }) => sha256)
    const own = (await chosen(rows, {})).records.flatMap(hashesOf)
    const done = await chosen(rows, { transform: [byTask(script)] })
    expect([done.ids, done.reasons]).toEqual([["r1/1", "r2"], { r1: "not-returned", r3: "not-returned" }])
    expect(done.records.map(hashesOf)).toEqual([own.toReversed(), [own[1]]])
    expect(done.manifest.rows).toEqual({ read: 3, added: 1, written: 2, rejected: 0, filtered: 2 })
  })

  it("gets all of a group when --only-ids names a row that it makes", async () => {
    const counts =
      "(rows) => ({ messages: [rows[0].messages[0], { role: 'assistant', content: String(rows.length) }] })"
    const rows = chats(["a", "b", "c"], () => ({ task: "t" }))
    const done = await chosen(rows, { transform: [byTask(counts)], onlyIds: file("ids.txt", "a/0\n"), to: "plain" })
    expect(done.records.map(({ messages }) => messages[1].content[0].text)).toEqual(["3"])
  })

  it("leaves out or loses a whole group", async () => {
    const script = '(rows) => ({ a: "easy", b: rows })[rows[0].extra.task] ?? rows.fails()'
    const done = await chosen(rollouts({ a: [1, 1], b: [1], c: [0, 0] }), { transform: [byTask(script)] })
    expect([done.ids, done.reasons, done.rejects.length]).toEqual([["b0"], { a0: "easy", a1: "easy" }, 2])
  })
})

it("joins a table by what an expression gives after the steps, also in a step's where", async () => {
  const join = { levels: { file: file("levels.csv", "id,level\n1,1\n2,3\n"), on: "extra.task" } }
  const raise = (own) => ({ ...own, extra: { task: own.extra.task + 1 } })
  const transform = [raise, { system: "Hard.", where: "levels.?level.orValue(0) > 2" }]
  const done = await chosen(
    chats(["a", "b", "c"], (_, task) => ({ task })),
    { join, transform, where: "levels.level > 0" },
  )
  expect(done.records.map(({ id, messages }) => `${id} ${messages[0].role}`)).toEqual(["set/a user", "set/b system"])
  expect(done.reasons).toEqual({ c: "where-missing" })
})

describe("expressions", () => {
  const thought = { type: "reasoning", text: "Hm." }
  const rollout = row("a", [user(text("Tide?")), says(thought, call("look", { at: 1 })), result(text("Low."))], {
    ground_truth: 3,
  })
  const columnsOf = async (rows, columns, more) =>
    (await chosen(rows, { to: "ms-swift", format: "jsonl", columns, ...more })).records

  it("see the reference, the reply and the transcript", async () => {
    const [record] = await columnsOf([rollout], { a: "${answer}", r: "${reply}", t: "${transcript}" })
    const transcript =
      'user: Tide?\n\nassistant: [reasoning] Hm.\n[call] look {"at":1}\n\ntool: Low.\n\nassistant: Done.'
    expect(record).toMatchObject({ a: "3", r: "Done.", t: transcript })
  })

  it("find no answer where there is none, and need none that they do not reach", async () => {
    const rows = [rollout, row("b", [user(text("Wind?"))])]
    expect((await chosen(rows, { transform: [{ keep: 'answer == "3"' }] })).reasons).toEqual({ b: "where-missing" })
    expect((await chosen(rows, { transform: [{ keep: 'turns == 2 || answer == "4"' }] })).reasons).toEqual({
      a: "not-kept",
    })
  })

  it("draw a chance from the id and the seed, wherever they stand", async () => {
    const rows = chats(numbered(40).map(({ id }) => id))
    const idsWith = async (options) => (await chosen(rows, options)).ids
    const half = await idsWith({ where: "chance < 0.5" })
    expect(half.length).toBeGreaterThan(10)
    expect(await idsWith({ transform: [{ keep: "chance < 0.5" }] })).toEqual(half)
    expect(await idsWith({ transform: [{ keep: "chance < 0.5" }], seed: 1 })).not.toEqual(half)
  })
})
