import { HASH_BYTES } from "@trajmill/io/media/look"
import { frameListTokens, imageTokens, videoFileTokens } from "@trajmill/model/vision"
import { Random } from "@trajmill/testkit/random/random"
import { describe, expect, it } from "vitest"
import { areNear, NearIndex, TOLERANCE } from "../src/media/near-index.ts"
import { estimateTokens } from "../src/tokens/estimate-tokens.ts"
import { visionTokensOf } from "../src/tokens/tokens.ts"

const extent = (width, height, frame_count = null, fps = null) => ({ width, height, frame_count, fps })
const [OLDER, NEWER] = [{ model: "qwen2.5-vl" }, { model: "qwen3-vl" }]

describe("vision tokens", () => {
  it.each([
    ["rounds each side", 1920, 1080, OLDER, 69 * 39],
    ["rounds to a larger square for Qwen3-VL", 1920, 1080, NEWER, 60 * 34],
    ["rounds a half to the even side", 80, 112, NEWER, 2 * 4],
    ["enlarges a tiny image", 10, 10, OLDER, 2 * 2],
    ["shrinks a huge image", 8000, 6000, OLDER, 147 * 110],
    ["obeys max_pixels", 1920, 1080, { ...OLDER, maxPixels: 1280 * 28 * 28 }, 47 * 26],
  ])("%s", (_, width, height, rules, grid) => expect(imageTokens(extent(width, height), rules)).toBe(grid + 2))

  it("samples a file at two frames a second, and takes frames in pairs", () => {
    expect(videoFileTokens(extent(448, 448, 300, 30), OLDER)).toBe(10 * 256 + 2)
    expect(videoFileTokens(extent(448, 448, 5, 1), OLDER)).toBe(2 * 256 + 2)
    expect(frameListTokens(extent(448, 448), 5, OLDER)).toBe(3 * 256 + 2)
    expect(frameListTokens(extent(512, 512), 4, NEWER)).toBe(2 * (256 + 2 + 6))
  })

  it("counts a video once, though its row also lists its frames", () => {
    const kinds = ["video-file", "file-frame", "file-frame", "target-frame", "file-frame", "image"]
    const key = { mediaRoles: kinds.map((kind) => ({ kind })) }
    expect(visionTokensOf(key, () => extent(448, 448, 4, 1), OLDER)).toBe(2 * 256 + 2 + 258)
  })
})

// Each count is that of Qwen3's tokenizer.
it.each([
  ["numbers", Array(40).fill("      7      12     305       4\n").join(""), 640],
  ["words", Array(40).fill("North       Berlin      total       yes\n").join(""), 320],
])("estimates a space-aligned table of %s within an eighth", (_, table, tokens) =>
  expect(Math.abs(estimateTokens(table) / tokens - 1)).toBeLessThan(0.125),
)

it("the index finds exactly the near hashes, and compares few pairs", () => {
  const random = new Random("near")
  const originals = Array.from({ length: 300 }, () =>
    Uint8Array.from({ length: HASH_BYTES }, () => random.between(20, 235)),
  )
  // Copies at the tolerance in every cell, and just beyond it.
  const copies = originals.map((hash, at) => hash.map((level) => level + random.pick([-1, 1]) * (TOLERANCE + (at % 2))))
  const hashes = [...originals, ...copies]
  const index = new NearIndex(hashes)
  for (const [at, hash] of hashes.entries()) {
    const found = index.near(hash).sort((a, b) => a - b)
    expect(found).toEqual([...hashes.keys()].filter((other) => areNear(hash, hashes[other])))
    expect(found).toHaveLength(at % 2 ? 1 : 2)
  }
  expect(index.comparisons).toBeLessThan(hashes.length ** 2 / 5)
})
