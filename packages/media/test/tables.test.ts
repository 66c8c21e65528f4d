import { rankOfText } from "@trajmill/engine/cut"
import { sha256 } from "@trajmill/engine/digest"
import { expect, it } from "vitest"
import { Contents } from "../src/contents.ts"
import { PathIndex } from "../src/path-index.ts"
import { PathTable } from "../src/path-table.ts"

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
