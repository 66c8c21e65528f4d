import { Random } from "@trajmill/testkit/random/random"
import { expect, it } from "vitest"
import { joinPaths, splitPaths } from "../src/read/path-runs.ts"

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
