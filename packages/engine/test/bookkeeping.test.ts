import { Random } from "@trajmill/testkit/random/random"
import { expect, it } from "vitest"
import { inBytes } from "../src/amounts.ts"
import { coresOfQuota, defaultWorkers } from "../src/capacity.ts"
import { cutByContent, rankOfText } from "../src/cut.ts"

const weightOf = (id) => 50 + (rankOfText(`weight of ${id}`) % 100)
const cut = (ids) => cutByContent(ids, weightOf, rankOfText, 5000)

it("cuts within the limit and in order, and one new item typically changes at most three pieces", () => {
  const random = new Random("cuts")
  const ids = Array.from({ length: 3000 }, (_, index) => `row-${index}`)
  const pieces = cut(ids)
  expect(pieces.flatMap(({ items }) => items)).toEqual(ids)
  expect(pieces.map(({ key }) => key)).toEqual(pieces.map(({ key }) => key).sort())
  for (const { items } of pieces) expect(items.reduce((sum, id) => sum + weightOf(id), 0)).toBeLessThanOrEqual(5000)

  const known = new Set(pieces.map((piece) => JSON.stringify(piece)))
  const moved = Array.from({ length: 200 }, (_, trial) => {
    const changed = cut(ids.toSpliced(random.between(0, ids.length), 0, `new-${trial}`))
    return changed.filter((piece) => !known.has(JSON.stringify(piece))).length
  })
  expect(moved.filter((count) => count <= 3).length).toBeGreaterThan(180)
})

it("fits the default number of workers to a container's cores and memory", () => {
  expect(["150000 100000", "max 100000", "-1 100000"].map(coresOfQuota)).toEqual([2, Infinity, Infinity])
  expect(defaultWorkers({ cores: 8, memoryBytes: 64e9 })).toBe(8)
  expect(defaultWorkers({ cores: 64, memoryBytes: 1e9 })).toBe(3)
  expect(defaultWorkers({ cores: 4, memoryBytes: 256e6 })).toBe(1)
})

it("writes sizes to three digits", () => {
  expect([0, 999, 999_900, 214e9].map(inBytes)).toEqual(["0 B", "999 B", "1 MB", "214 GB"])
})
