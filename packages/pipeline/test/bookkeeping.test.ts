import { inBytes } from "@trajmill/engine/amounts"
import { coresOfQuota, defaultWorkers } from "@trajmill/engine/capacity"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { sha256 } from "@trajmill/engine/digest"
import { Contents } from "@trajmill/media/contents"
import { PathIndex } from "@trajmill/media/path-index"
import { PathTable } from "@trajmill/media/path-table"
import { Random } from "@trajmill/testkit/random/random"
import { expect, it } from "vitest"
import { joinPaths, splitPaths } from "../src/rows/path-runs.ts"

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

it("numbers contents as a Map would, while its table grows", () => {
  const contents = new Contents()
  const probed = Array.from({ length: 9000 }, (_, n) => [
    sha256(`${n}`),
    n % 3,
    n,
    n % 2 ? null : 4,
    5,
    null,
    n % 5 ? null : 2.5,
    n % 2,
  ])
  for (const [index, item] of [...probed, ...probed].entries()) expect(contents.add(item)).toBe(index % probed.length)
  expect(probed.map(([hash]) => contents.probedOf(contents.find(hash)))).toEqual(probed)
  expect(contents.find(sha256("absent"))).toBe(-1)
})

it("gives back paths, and finds them as a Map would, while its tables grow", () => {
  const odd = ["", "/", "a/", "图/📈.png", `long/${"é".repeat(200_000)}`]
  // So many keys have pairs with one 32-bit hash.
  const paths = [...odd, ...Array.from({ length: 200_000 }, (_, n) => `v-${n >> 7}/${sha256(`${n}`).slice(0, 9)}`)]
  expect(new Set(paths.map(rankOfText)).size).toBeLessThan(paths.length)
  const table = new PathTable()
  const index = new PathIndex((slot) => table.get(slot))
  const slots = paths.map((path) => index.add(path, table.add(path)))
  expect(paths.filter((path, at) => slots[at] !== at || index.get(path) !== at || table.get(at) !== path)).toEqual([])
  expect(index.add(paths[9], table.add(paths[9]))).toBe(9)
  expect(index.get("absent")).toBeUndefined()
})

it("joins the paths of frames that count up, and gives back any list as it was", () => {
  const frames = Array.from({ length: 120 }, (_, n) => `v/frame_${String(n).padStart(2, "0")}.png`)
  expect(joinPaths(["v/grid.mp4", ...frames])).toHaveLength(2)
  const random = new Random("paths")
  const numbers = ["", "0", "1", "2", "00", "01", "09", "9", "10", "999999999", "1000000000", "1000000001"]
  for (let trial = 0; trial < 500; trial++) {
    const path = () => random.pick(["", "a/", "a/1"]) + random.pick(numbers) + random.pick(["", ".png", ".1"])
    const keys = [...Array.from({ length: 30 }, path), { storedAt: "1.png", sha256: "ab", path: null }]
    expect(splitPaths(JSON.parse(JSON.stringify(joinPaths(keys))))).toEqual(keys)
  }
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
