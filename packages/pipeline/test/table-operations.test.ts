import { describe, expect, it } from "vitest"
import { bestOfEachGroup } from "../src/choose/best-of.ts"
import { withoutDuplicates } from "../src/choose/duplicates.ts"
import { GROUP_DRAW, holdOut } from "../src/choose/holdout.ts"
import { mix, nameInMix } from "../src/choose/mix.ts"
import { shuffle } from "../src/choose/shuffle.ts"
import { CONVERSATION } from "../src/measures/conversation.ts"
import { DRAWS, drawFor } from "../src/measures/draws.ts"
import { STANDING } from "../src/measures/expressions.ts"
import { sidesOf } from "../src/options/sides.ts"
import { countColumn, jsonColumn, labelColumn, numberColumn, tupleColumn } from "../src/table/columns.ts"
import { idsIn, numbered, reasonsIn, tableOf } from "./table-support.ts"

const drawn = (purpose) => [DRAWS[purpose], (_, { id }) => drawFor(purpose, 0, id)]

describe("a table", () => {
  it.each([
    [countColumn("count"), 0, 2 ** 31 - 1],
    [numberColumn("number"), -0.5, Number.POSITIVE_INFINITY],
    [tupleColumn("tuple", 2), [0, 1], [2 ** 53, -1]],
    [labelColumn("label"), null, { a: [""] }],
    [jsonColumn("json"), "", { text: "图\n\ud83d" }],
  ])("keeps the values of %j apart from no value, also when tables are joined", (column, one, other) => {
    const all = tableOf(numbered(3))
    const joined = all
      .slice(2)
      .with(column, () => other)
      .concat(
        all.slice(1, 2),
        all.slice(0, 1).with(column, () => one),
      )
    expect(Array.from(joined, (row) => row.get(column))).toEqual([other, undefined, one])
    expect(all.at(0).get(column)).toBeUndefined()
  })

  it("gives a row that is made from another that one's values", () => {
    const column = countColumn("count")
    const table = tableOf([{ id: "a", split: "test" }], [[column, () => 7]])
    const child = table.row(table.records.addChild(0, "a#1"))
    expect([child.id, child.split, child.get(column)]).toEqual(["set/a#1", "test", 7])
  })
})

describe("a holdout", () => {
  const sides = sidesOf({ val: 20, test: 10 })
  const run = (rows) => holdOut(sides).run(tableOf(rows, [[GROUP_DRAW, ({ draw }) => draw]]))

  it("gives each train row the side of its draw, and leaves a source's own test rows where they are", () => {
    const rows = [0.05, 0.1, 0.29, 0.31].map((draw) => ({ id: `${draw}`, draw }))
    const { table } = run([...rows, { id: "own", split: "dev", draw: 0.05 }])
    expect(Array.from(table, ({ split }) => split)).toEqual(["test", "val", "val", "train", "dev"])
  })

  it("tells of a group that spoils the shares, and of a side that stays empty", () => {
    const { table, found } = run(numbered(100, (at) => ({ draw: at < 40 ? 0.01 : at / 100 })))
    const { selection, warnings } = holdOut(sides).report(table, [found])
    expect(selection.holdout).toMatchObject({ groups: 61, largestGroup: 40 })
    expect(warnings).toEqual([expect.stringMatching(/^40 rows .* lie in test/), expect.stringMatching(/into val/)])
  })
})

describe("duplicates", () => {
  const withKeys = (rows) => tableOf(rows, [[CONVERSATION, ({ says }) => [says, 0]]])
  const sameBytesByTens = (mediaId) => Math.floor(mediaId / 10)
  const run = (table, kept = table.empty) => withoutDuplicates(sameBytesByTens).run(table, { kept })

  it("are rows that say the same about the same bytes", () => {
    const rows = [10, 11, 20].map((mediaId) => ({ id: `m${mediaId}`, says: 1, media: [mediaId] }))
    const outcome = run(withKeys([...rows, { id: "other", says: 2, media: [10] }]))
    expect([idsIn(outcome.table), reasonsIn(outcome)]).toEqual([["m10", "m20", "other"], { m11: "duplicate" }])
    expect(outcome.found).toEqual([{ id: "set/m11", duplicateOf: "set/m10" }])
  })

  it("yield to the held-out row, and before that to one that has passed already", () => {
    const table = withKeys(numbered(3, (at) => ({ says: 1, split: at === 1 ? "test" : "train" })))
    expect(idsIn(run(table).table)).toEqual(["r1"])
    expect(idsIn(run(table.slice(0, 2), table.slice(2)).table)).toEqual([])
  })

  it("are not tasks that expect different answers", () => {
    const outcome = run(withKeys(numbered(2, (target) => ({ says: 1, kind: "task", target }))))
    expect([idsIn(outcome.table), outcome.warnings]).toEqual([["r0", "r1"], [expect.stringContaining("2 tasks")]])
  })
})

describe("a mix", () => {
  const rows = numbered(46, (at) => ({ source: at < 4 ? "rare" : at < 44 ? "common" : "other" }))
  function run(settings, given = rows) {
    const all = tableOf(given, [drawn("mix")])
    const soFar = { known: [all] }
    const outcome = mix(settings).run(nameInMix(settings.weights, true).run(all, soFar).table, soFar)
    const countOf = (name) => outcome.table.filter((row) => row.source.name === name).length
    return { ...outcome, counts: [countOf("rare"), countOf("common")] }
  }

  it("takes as much as its scarcest part allows, and accounts for the rest", () => {
    const outcome = run({ weights: { rare: 1, common: 3 } })
    expect(outcome.counts).toEqual([4, 12])
    const leftOut = outcome.leftOut.map(({ reason, rows }) => [reason, rows.length])
    expect(Object.fromEntries(leftOut)).toEqual({ mix: 28, "not-in-mix": 2 })
  })

  it("uses every row before it uses one again, under an id of its own", () => {
    const { table, counts } = run({ weights: { rare: 1, common: 1 }, mixTotal: 20, mixRepeat: 3 })
    const repeats = idsIn(table.filter((row) => row.isRepeat))
    expect(counts).toEqual([10, 10])
    expect(repeats).toEqual([
      "r0#1",
      "r1#1",
      "r2#1",
      "r3#1",
      expect.stringMatching(/#2$/),
      expect.stringMatching(/#2$/),
    ])
  })

  it("passes held-out rows untouched, and refuses a total that it cannot reach", () => {
    const withTest = [...rows, { id: "held", source: "other", split: "test" }]
    expect(idsIn(run({ weights: { rare: 1 } }, withTest).table)).toEqual(["r0", "r1", "r2", "r3", "held"])
    expect(() => run({ weights: { rare: 1, common: 1 }, mixTotal: 20 })).toThrow(/at most 8 rows.*--mix-repeat 3/)
  })
})

it("keeps the best of each group, and of two with one score the lower id", () => {
  const rows = Object.entries({ c: [1, 5], a: [1, 2], b: [1, 5], d: [2, 0] }).map(([id, standing]) => ({
    id,
    standing,
  }))
  const table = tableOf(rows, [[STANDING, ({ standing: [group, score] }) => [group, 0, score]]])
  expect(reasonsIn(bestOfEachGroup(1).run(table))).toEqual({ a: "best-of", c: "best-of" })
  expect(bestOfEachGroup(2).run(table).found).toEqual({ groups: 2, largestGroup: 3 })
})

it("shuffles so that a new row moves no other", () => {
  const shuffled = (count) => idsIn(shuffle(0).run(tableOf(numbered(count), [drawn("shuffle")])).table)
  expect(shuffled(31).filter((id) => id !== "r30")).toEqual(shuffled(30))
  expect(shuffled(30)).not.toEqual(numbered(30).map(({ id }) => id))
})
