import {
  convertShape,
  extentOf,
  ORDERS,
  parseConvention,
  SCALES,
  spellConvention,
  withVision,
} from "@trajmill/model/geometry/convention"
import { sureImageOf } from "@trajmill/model/geometry/gallery"
import { scenesOf } from "@trajmill/model/geometry/marks"
import { proofOf } from "@trajmill/model/geometry/proof"
import { reworded, statedConvention, statesOtherOrder } from "@trajmill/model/geometry/wording"
import { imageTokens, seenSize } from "@trajmill/model/vision"
import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { call, result, says, schema, text, user } from "./steps-support.ts"

const shown = (path = null) => ({ type: "image", path })
const VISION = { model: "qwen2.5-vl", maxPixels: 1_003_520 }

it("converts a box there and back to within one unit of the coarser scale", () => {
  const convention = fc
    .record({ scale: fc.constantFrom(...SCALES), order: fc.constantFrom(...ORDERS) })
    .map((one) => withVision(one, VISION))
  const side = fc.integer({ min: 16, max: 8000 })
  const shares = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 4, maxLength: 4 })
  const property = fc.property(
    convention,
    convention,
    side,
    side,
    shares,
    (first, second, width, height, [a, b, c, d]) => {
      const [from, to, start] = [first, second, parseConvention("0-1000")].map((convention) => ({
        convention,
        size: { width, height },
      }))
      const moved = (at, one, other) => convertShape({ type: "box", at }, one, other)
      const given = moved([Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)], start, from)
      const back = moved(moved(given, from, to), to, from)
      const stepOf = ({ convention, size }, axis) =>
        (convention.scale === "0-1" ? 1e-4 : 1) / extentOf(convention, size)[axis]
      for (const [place, value] of back.entries()) {
        const axis = (place % 2 === 0) === (first.order !== "yxyx") ? "width" : "height"
        const unit = Math.max(stepOf(from, axis), stepOf(to, axis)) * extentOf(first, from.size)[axis]
        // A width is the difference of two corners, each of which is within its unit.
        const reach = first.order === "xywh" && place > 1 ? 2 : 1
        expect(Math.abs(value - given[place])).toBeLessThanOrEqual(reach * unit + 1e-9)
      }
      expect(parseConvention(spellConvention(first))).toEqual(first)
    },
  )
  fc.assert(property, { seed: 15, numRuns: 2000 })
})

describe("finding coordinates", () => {
  const doubled = (given, properties) => {
    const [scene] = scenesOf({
      tools: [schema("act", properties)],
      messages: [user(shown()), says(call("act", given))],
    })
    return scene.mapShapes(({ at }) => at.map((value) => 2 * value))
  }

  it.each([
    [{ anything: [1, 2, 3, 4] }, { anything: [2, 4, 6, 8] }],
    [{ boxes: [{ box: [1, 2, 3, 4], color: [9, 9, 9, 9] }] }, { boxes: [{ box: [2, 4, 6, 8], color: [9, 9, 9, 9] }] }],
    [
      {
        points: [
          [1, 2],
          [3, 4],
          [5, 6],
        ],
      },
      {
        points: [
          [2, 4],
          [6, 8],
          [10, 12],
        ],
      },
    ],
    [{ polygon: [1, 2, 3, 4, 5, 6] }, { polygon: [2, 4, 6, 8, 10, 12] }],
    [
      { y2: 4, x1: 1, y1: "2", x2: 3, zoom: 5 },
      { y2: 8, x1: 2, y1: "4", x2: 6, zoom: 5 },
    ],
    [{ rect: { x: 1, y: 2, width: 3, height: 4 } }, { rect: { x: 2, y: 4, width: 6, height: 8 } }],
    [{ coordinate: "[353, 453]" }, { coordinate: "[706, 906]" }],
    [{ start_box: "<|box_start|>(1,2),(3,4)<|box_end|>" }, { start_box: "<|box_start|>(2,4),(6,8)<|box_end|>" }],
    [{ boxes: "[[1,2,3,4], [5,6,7,8]]" }, { boxes: "[[2,4,6,8], [10,12,14,16]]" }],
    [{ boxes: '[{"box": [1, 2, 3, 4]}]' }, { boxes: '[{"box":[2,4,6,8]}]' }],
    ['{"box": [1, 2, 3, 4]}', { box: [2, 4, 6, 8] }],
    [{ frame_region: [1, 2, 3, 4] }, { frame_region: [2, 4, 6, 8] }],
    [
      { cropRange: [1, 2, 3, 4], box_in_frame: [1, 2, 3, 4] },
      { cropRange: [2, 4, 6, 8], box_in_frame: [2, 4, 6, 8] },
    ],
    [
      { x_range: [1, 3], y_range: [2, 4] },
      { x_range: [2, 6], y_range: [4, 8] },
    ],
    [
      { crop_x: 1, crop_y: 2, crop_width: 3, crop_height: 4 },
      { crop_x: 2, crop_y: 4, crop_width: 6, crop_height: 8 },
    ],
    [
      { x_center: 1, y_center: 2, width: 3, height: 4 },
      { x_center: 2, y_center: 4, width: 6, height: 8 },
    ],
    [
      { center: [1, 2], radius: 3, width: 2 },
      { center: [2, 4], radius: 6, width: 2 },
    ],
    [
      { center: [1, 2], crop_size: [3, 4], output_size: [5, 6] },
      { center: [2, 4], crop_size: [6, 8], output_size: [5, 6] },
    ],
    [
      { box: [1, 2, 3, 4, 0.9], radius: 3 },
      { box: [2, 4, 6, 8, 0.9], radius: 3 },
    ],
    [
      { circles: [[1, 2, 3]], y_start: 4 },
      { circles: [[2, 4, 6]], y_start: 8 },
    ],
  ])("finds those in %j", (given, expected) => expect(doubled(given)).toEqual(expected))

  it("takes other numbers for none", () => {
    const given = {
      size: [640, 480],
      lower: [1, 2, 3],
      frame_range: [1, 9],
      text: "1,000",
      query: "2020-2021",
      fill: [255, 0, 0, 128],
      outline: [0, 0, 0, 255],
      box_color: [9, 9, 9, 9],
      point_labels: [1, 0],
      line_style: [5, 5],
      scroll_x: 0,
      scroll_y: 9,
      scale_x: 2,
      scale_y: 2,
      radius: 5,
      width: 3,
      height: 4,
    }
    expect(doubled(given)).toEqual(given)
  })

  it("finds a length whose schema says what it is a share of", () => {
    expect(doubled({ radius: 5 }, { radius: { description: "A share of min(width, height)." } })).toEqual({
      radius: 10,
    })
  })
})

describe("finding the image", () => {
  const input = user(shown("store/7.png"), text("It is at /d/my input.png."))
  const crop = (more) => says(call("crop", { box: [1, 2, 3, 4], ...more }))
  const saved = (words) => result(shown(), text(words))
  const place = (messages, tools = []) => sureImageOf(scenesOf({ tools, messages }).at(-1).subject)?.place
  const first = crop({ image_path: "/d/my input.png" })

  it.each([
    ["the input, by a path with a space", [first], 0],
    ["the input, by its own file's name", [crop({ image: "7.png" })], 0],
    ["a crop of a crop", [first, saved("Saved to /d/out.png"), crop({ image_path: "/d/out.png" })], 1],
    ["the input, though a result mentions it", [first, saved("Cropped /d/my input.png"), first], 0],
    [
      "a result that also mentions its input",
      [first, saved("From /d/my input.png to /d/out.png"), crop({ image_path: "/d/out.png" })],
      1,
    ],
    [
      "the input, and not output_path",
      [first, saved("/d/a.png"), crop({ output_path: "/d/a.png", path: "/d/my input.png" })],
      0,
    ],
    [
      "what output_path wrote",
      [crop({ path: "7.png", output_path: "b.png" }), saved("ok"), crop({ path: "b.png" })],
      1,
    ],
    [
      "a file that was written anew",
      [first, saved("/d/a.png"), first, saved("/d/a.png"), crop({ path: "/d/a.png" })],
      2,
    ],
    [
      "a file that a tool showed",
      [says(call("read_file", { path: "/d/plot.png" })), saved("Loaded"), crop({ path: "/d/plot.png" })],
      1,
    ],
    [
      "a result that has the name of the input's own file",
      [crop(), saved("Result: /out/7.png"), crop({ path: "/out/7.png" })],
      1,
    ],
    ["the only one", [crop()], 0],
    ["none, for a file that was never shown", [crop({ path: "/d/missing.png" })], undefined],
    ["none, for a piece of a name", [first, saved("/d/x_out.png"), crop({ path: "out.png" })], undefined],
    ["none, between the input and a result", [crop(), saved(""), crop()], undefined],
    ["none, for a number that may count from 0 or 1", [crop(), saved(""), crop({ img_idx: 1 })], undefined],
    ["the first, for 0", [crop(), saved(""), crop({ img_idx: 0 })], 0],
  ])("finds %s", (_, messages, expected) =>
    expect(place([input, ...messages.map((one) => ({ ...one }))])).toBe(expected),
  )

  it.each([
    ["a result names it as its source", [crop(), saved("Cropped region of /d/photo.png")], 0],
    ["a result names it and its own file", [crop(), saved("Cut from /d/photo.png, and saved as /d/b.png")], 0],
    ["the first call has named it", [crop({ path: "/d/photo.png" }), saved("Cropped /d/photo.png")], 0],
    ["a result has loaded it", [crop(), saved("Image loaded from /d/photo.png")], 1],
    ["a result has written it", [crop(), saved("Saved to /d/photo.png")], 1],
  ])("finds an image that the question never names, once %s", (_, messages, expected) =>
    expect(place([user(shown()), ...messages, crop({ path: "/d/photo.png" })])).toBe(expected),
  )

  it("tells inputs apart by paths with spaces, and keeps an input's name from a result that only recalls it", () => {
    const two = user(shown(), shown(), text("See /d/a b.png and /d/c (1).png."))
    expect(["/d/a b.png", "/d/c (1).png"].map((path) => place([two, crop({ path })]))).toEqual([0, 1])
    expect(place([input, crop(), saved("Zoomed /d/my input.png"), { ...first }])).toBe(0)
  })

  it.each([
    ["Starting from 0.", 1],
    ["1-based.", 0],
  ])("counts as the schema says: %s", (description, expected) => {
    expect(
      place([input, crop(), saved(""), crop({ img_idx: 1 })], [schema("crop", { img_idx: { description } })]),
    ).toBe(expected)
  })
})

it.each([
  [[["a"], ["a", "b"], ["a"], ["a"], []], "a"],
  [[["a"], ["a"], ["a"], []], undefined],
  [[["a"], ["a"], ["a"], ["a"], ["a"], ["b"]], undefined],
  [[["a", "b"]], undefined],
  [[["model", "pixels"]], "pixels"],
  [[], undefined],
])("crops that fit %j prove %s", (crops, expected) => {
  const spelled = (name) => ({ a: "0-1000", b: "0-1 xywh" })[name] ?? name
  const replays = crops.map((fits) => ({ fits: fits.map(spelled), weight: 1, places: [], rules: [] }))
  expect(proofOf(replays)?.convention).toBe(spelled(expected))
})

describe("a schema's wording", () => {
  const worded = (box, to, more) =>
    reworded(
      schema("zoom", { box, threshold: { type: "number", description: "In [0, 1]." } }, more),
      parseConvention(to),
      () => false,
    )

  it.each([
    ["Optional [x1, y1, x2, y2] in 0-1000 relative coords.", "pixels", "Optional [x1, y1, x2, y2] in pixels."],
    [
      "The region as [x, y, w, h], in pixel coordinates.",
      "0-1000",
      "The region as [x1, y1, x2, y2], on a 0-1000 scale.",
    ],
    ["A box. Normalized to [0, 1].", "0-1000 yxyx", "A box. On a 0-1000 scale."],
    ["A box. Use 0-1000, so that 1000 is the edge. Be exact.", "pixels", "A box. Coordinates are in pixels. Be exact."],
    ["The region.", "pixels", "The region."],
    ["A box. In pixels, not normalized to 0-1.", "0-1", "A box. Coordinates are on a 0-1 scale."],
    ["As ymin, xmin, ymax, xmax in pixels.", "pixels", "As [x1, y1, x2, y2] in pixels."],
  ])("turns %j into %s", (description, to, expected) => {
    const { box, threshold } = worded({ description }, to).parameters.properties
    expect([box.description, threshold.description]).toEqual([expected, "In [0, 1]."])
  })

  it.each([
    ["[left, top, width, height] in pixels", "pixels", "xywh"],
    ["ymin, xmin, ymax, xmax, from 0 to 1000", "0-1000", "yxyx"],
    ["in pixels, not normalized to 0-1", "pixels", undefined],
    ["Not in pixels but in [0, 1], as xywh", "0-1", "xywh"],
    ["Values must not exceed 0-1000", "0-1000", undefined],
    ["A point as [y, x], rather than in pixels", undefined, "yxyx"],
    ["(cx, cy, w, h)", undefined, "other"],
    ["[x_center, y_center, width, height]", undefined, "other"],
    ["[x, y, w, h], where x and y are its center", undefined, "other"],
    ["[x1, x2, y1, y2]", undefined, "other"],
    ["top, right, bottom, left", undefined, "other"],
  ])("reads %j as %s and %s", (description, scale, order) => {
    const tool = schema("zoom", { box: { description } })
    const stated = statedConvention(tool, "box")
    const isOther = statesOtherOrder(tool, { names: ["box"], shapes: [{ type: "box" }] })
    expect([stated.scale, isOther ? "other" : stated.order]).toEqual([scale, order])
  })

  it("takes an order from the tool's own description, but not that of its result", () => {
    const orderUnder = (description) => statedConvention(schema("zoom", { box: {} }, { description }), "box").order
    expect(["Takes [x, y, w, h].", "Returns [x, y, w, h]."].map(orderUnder)).toEqual(["xywh", undefined])
  })

  it("follows with the numbers' type and bound, and with the tool's own description", () => {
    const box = { type: "array", items: { type: "integer", maximum: 1000 } }
    expect(worded(box, "0-1").parameters.properties.box.items).toEqual({ type: "number", maximum: 1 })
    const inPixels = worded(box, "pixels", { description: "Acts.\n* The screen is 1000x1000.\n* Wait." })
    expect([inPixels.description, inPixels.parameters.properties.box.items]).toEqual([
      "Acts.\n* Coordinates are in pixels.\n* Wait.",
      { type: "integer" },
    ])
  })
})

it("sizes an image as each trainer does", () => {
  const tokens = (loader) => imageTokens({ width: 100, height: 60 }, { model: "qwen3-vl", loader }) - 2
  expect([undefined, "trl", "verl", "llama-factory"].map(tokens)).toEqual([6, 77, 70, 77])
  // LLaMA-Factory's own default limit.
  expect(
    seenSize({ width: 1920, height: 1080 }, { model: "qwen3-vl", maxPixels: 768 ** 2, loader: "llama-factory" }),
  ).toEqual({ width: 1024, height: 576 })
})
