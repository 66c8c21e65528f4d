import { describe, expect, it } from "vitest"
import { chosen, file } from "./choosing-support.ts"
import { asLines, numberedPicture } from "./inputs-support.ts"
import { image, says, text, user } from "./steps-support.ts"

const HALVES = { holdout: { test: "50%" }, splitBy: "none" }
const TWENTY = Array.from({ length: 20 }, (_, number) => number)

/** The sides on which the rows of each family lie. */
function sidesBy(records, familyOf) {
  const sides = {}
  for (const record of records)
    sides[familyOf(record)] = [...new Set([...(sides[familyOf(record)] ?? []), record.split])]
  return Object.values(sides).map((some) => some.join())
}

const parentOf = ({ id }) => id.replace(/\/\d+$/, "")

describe("the rows that a reading script makes of a record", () => {
  const reader = (more = "") => ({
    read: {
      set: file(
        "read.mjs",
        `export default ({ asks, name }) => asks.map((ask, at) =>
          ({ ${more} messages: [{ role: "user", content: ask }, { role: "assistant", content: "Yes." }] }))`,
      ),
    },
  })
  const records = (asksOf) => TWENTY.map((number) => ({ name: `n${number}`, asks: asksOf(number) }))
  const OWN = records((number) => ["pier", "buoy", "dock"].map((place) => `Is ${number} at the ${place}?`))

  it.each([
    ["numbered", "", parentOf],
    ["with ids of their own", "id: name + '-' + at,", ({ id }) => id.split("-")[0]],
  ])("stay on one side of a holdout, %s", async (_, more, familyOf) => {
    const done = await chosen(OWN, HALVES, reader(more))
    expect(new Set(sidesBy(done.records, familyOf))).toEqual(new Set(["train", "test"]))
  })

  it("take along the other rows that ask the same", async () => {
    const linked = records((number) => [`Is ${number} at the pier?`, `Is ${number >> 1} a fine day?`])
    const done = await chosen(linked, HALVES, reader())
    const sides = sidesBy(done.records, ({ id }) => (Number(id.split("/")[1]) - 1) >> 1)
    expect([sides.length, new Set(sides)]).toEqual([10, new Set(["train", "test"])])
  })

  it("keep their sides when only some are exported", async () => {
    const all = await chosen(OWN, HALVES, reader())
    const some = await chosen(OWN, { ...HALVES, where: 'question.contains("dock")' }, reader())
    expect(some.records).toEqual(all.records.filter(({ id }) => id.endsWith("/2")))
  })

  it("are drawn one by one if they are all that the source's only file holds", async () => {
    const whole = `export const readFile = (all) => all.map(({ asks }) =>
      ({ messages: [{ role: "user", content: asks[0] }, { role: "assistant", content: "Yes." }] }))`
    const done = await chosen(OWN, HALVES, { read: { set: file("whole.mjs", whole) } })
    expect(done.manifest.selection.holdout.groups).toBe(20)
  })

  it("are named by the record's id in a list, or by their own", async () => {
    const done = await chosen(OWN.slice(0, 3), { excludeIds: file("ids.txt", "set/1\n2\n3/1\n") }, reader())
    expect([done.ids, done.told]).toEqual([["3/0", "3/2"], ""])
  })

  it("have their ids when they are rejected", async () => {
    const done = await chosen([{ asks: ["Tide?", 7] }], {}, reader())
    expect(done.rejects).toMatchObject([{ id: "set/1/1" }])
  })
})

describe("the turns that an earlier run has stored", () => {
  const shown = (picture) => [user(image(numberedPicture(picture))), says(text("Tap."))]
  const episodes = () =>
    file(
      "set.jsonl",
      asLines(TWENTY.map((id) => ({ plain: 1, id, messages: [0, 1, 2].flatMap((turn) => shown(3 * id + turn)) }))),
    )
  const PER_TURN = [{ "per-turn": { "keep-images": 1 } }]

  it("are warned of if their export has no ids", async () => {
    const stored = await chosen([episodes()], { transform: PER_TURN, to: "openai" })
    expect((await chosen([stored.out], HALVES)).told).toContain("may put one row's parts on two sides")
  })

  it.each(["canonical", "plain", "ms-swift"])("stay on one side of a later holdout, from %s", async (to) => {
    const stored = await chosen([episodes()], { transform: PER_TURN, to })
    const again = await chosen([stored.out], { splitBy: "none" })
    for (const { out } of [stored, again]) {
      const sides = sidesBy((await chosen([out], HALVES)).records, parentOf)
      expect([sides.length, new Set(sides)]).toEqual([20, new Set(["train", "test"])])
    }
  })
})
