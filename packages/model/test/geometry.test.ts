import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { convertShape, parseConvention } from "../src/geometry/convention.ts"
import { scenesOf } from "../src/geometry/marks.ts"
import { listsIn, sentencesIn } from "../src/geometry/prose.ts"
import { orderIn, SIGN_OF_A_CONVENTION, scaleIn } from "../src/geometry/wording.ts"

const SEEDED = { seed: 7, numRuns: 2000 }
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 9 }).map((some) => some.join(""))

it.each([
  ["0-1000", "pixels", [80, 120, 400, 480]],
  ["0-1000", "0-1000 yxyx", [200, 100, 800, 500]],
  ["0-1000 xywh", "0-1", [0.1, 0.2, 0.6, 1]],
])("converts a box from %s to %s", (from, to, expected) => {
  const frame = (convention) => ({ convention: parseConvention(convention), size: { width: 800, height: 600 } })
  expect(convertShape({ type: "box", at: [100, 200, 500, 800] }, frame(from), frame(to))).toEqual(expected)
})

it("cuts a text into sentences, and loses none of it", () => {
  expect(sentencesIn("Crop, e.g. here. Why?\n好。x = 1.5")).toEqual(["Crop, e.g. here. ", "Why?\n", "好。", "x = 1.5"])
  const keepsAll = (text) => sentencesIn(text).join("") === text
  fc.assert(fc.property(madeOf("a", ". ", "e.g", "\n", "!", " ", "。"), keepsAll), SEEDED)
})

it("finds lists of numbers as prose and NumPy write them", () => {
  const lists = listsIn("From (10, 20) at step 3 to [ 1.5  2 30 40].")
  expect(lists.map(({ numbers }) => numbers)).toEqual([
    [10, 20],
    [1.5, 2, 30, 40],
  ])
})

it("sees a sign in every phrase for a scale or an order", () => {
  const starts = fc.constantFrom("0", "[0.0", "in ", "absolute ", "(x1", "left", "[top", "1000")
  const joints = fc.constantFrom("", "-", " – ", "~", " to ", ", ", ",", " and ", " x ")
  const ends = fc.constantFrom("1", "1.0]", "999", "1000", "pixels", "y1, x2, y2)", "upper,w,h", "left, bottom, right]")
  const isSigned = (...pieces) => {
    const text = pieces.join("")
    return SIGN_OF_A_CONVENTION.test(text) || (scaleIn(text) ?? orderIn(text)) === undefined
  }
  fc.assert(fc.property(starts, joints, ends, isSigned), SEEDED)
})

it("finds a call's boxes, in a list or a string, and the image that its path names", () => {
  const image = (width) => ({ type: "image", width, height: 100 })
  const crop = (given) => ({ role: "assistant", content: [{ type: "tool_call", name: "crop", arguments: given }] })
  const messages = [
    { role: "user", content: [image(800), { type: "text", text: "See /in/chart.png" }] },
    crop({ image_path: "/in/chart.png", box: [1, 2, 30, 40], color: [255, 0, 0] }),
    { role: "tool", content: [{ type: "text", text: "Saved to\n`/out/cut(1).png`." }, image(29)] },
    crop({ image_path: "/out/cut(1).png", region: " <box>[5, 6, 7, 8]</box>", note: "1 of 2" }),
  ]
  const found = scenesOf({ messages, tools: [] }).map(({ marks, subject }) => [
    marks.map(({ names, shapes }) => `${names} ${shapes[0].at}`),
    subject.candidates.map(({ image }) => image.width),
  ])
  expect(found).toEqual([
    [["box 1,2,30,40"], [800]],
    [["region 5,6,7,8"], [29]],
  ])
})
