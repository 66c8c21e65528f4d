import { describe, expect, it } from "vitest"
import { markingsOf } from "../src/rows/marks.ts"

const text = (text) => ({ type: "text", text })
const image = (media) => ({ type: "image", media })
const user = (...parts) => ({ role: "user", parts })
const result = (...parts) => ({ role: "tool", parts })
const call = (name, given) => ({
  role: "assistant",
  parts: [{ type: "tool_call", name, arguments: JSON.stringify(given) }],
})
const BOX = [100, 200, 300, 400]
const boxOn = (media, scale = 1000) => ({ media, scale, shapes: [{ type: "box", at: BOX }] })

describe("in OpenVisTool", () => {
  const marks = (...messages) =>
    markingsOf({
      dialect: "openvistool",
      tools: null,
      messages: [user(image(0), text("It is saved at /mnt/data/input.png.")), ...messages],
    })
  const crop = (path) => call("crop", { image_path: `/mnt/data/${path}`, crop: BOX })

  it("draws a box on the image that the call names, an earlier result too", () => {
    const saved = result(image(1), text("Cropped /mnt/data/input.png and saved to: /mnt/data/crop.jpg"))
    expect(marks(crop("input.png"), saved, crop("crop.jpg"), crop("input.png"))).toEqual([0, 1, 0].map((n) => boxOn(n)))
  })

  it("follows a file that is written anew", () => {
    const saved = (media) => result(image(media), text("Saved to /mnt/data/out.png"))
    expect(marks(saved(1), saved(2), crop("out.png"))).toEqual([boxOn(2)])
  })

  it("draws nothing on a file that was never shown", () => {
    expect(marks(crop("missing.png"))).toEqual([{ unknown: "image" }])
  })

  it("reads a point that was written as a string, and several boxes", () => {
    const click = call("computer_use", { action: "left_click", coordinate: "[353, 453]" })
    const boxes = call("draw_bbox", { image_path: "/mnt/data/input.png", boxes: [BOX, BOX] })
    const [point, drawn] = marks(result(image(1)), click, boxes)
    expect(point).toEqual({ media: 0, scale: 1000, shapes: [{ type: "point", at: [353, 453] }] })
    expect(drawn.shapes).toHaveLength(2)
  })

  it("takes other numbers for no coordinates", () => {
    expect(marks(call("resize", { size: [640, 480], rgba: [1, 2, 3, 4] }))).toEqual([undefined])
  })
})

describe("in another dialect", () => {
  function mark(description, { given = {}, before = [], index = "" } = {}) {
    const properties = { bbox_2d: { description }, img_idx: { description: index } }
    const tools = JSON.stringify([{ name: "zoom", parameters: { properties } }])
    const messages = [user(image(0)), ...before, call("zoom", { bbox_2d: BOX, ...given })]
    return markingsOf({ dialect: "vc-tooler", tools, messages })[0]
  }

  it.each([
    ["On a 0-1000 scale, whatever the size in pixels.", 1000],
    ["Normalized to [0, 1].", 1],
    ["Values between 0.0 and 1.0.", 1],
    ["In pixel coordinates.", "pixels"],
  ])("takes the scale from the schema: %s", (description, scale) => {
    expect(mark(description)).toEqual(boxOn(0, scale))
  })

  it.each([
    "The region.",
    "From 0 to 100.",
    "[x, y, width, height] from 0 to 1000",
    "[ymin, xmin, ymax, xmax], 0-1000",
  ])("does not guess: %s", (description) => expect(mark(description)).toEqual({ unknown: "scale" }))

  it("does not guess between the input and a result", () => {
    const before = [result(image(1))]
    expect(mark("0-1000", { before })).toEqual({ unknown: "image" })
    expect(mark("0-1000", { before, given: { img_idx: 1 } })).toEqual({ unknown: "image" })
    expect(mark("0-1000", { before, given: { img_idx: 1 }, index: "Starting from 0." })).toEqual(boxOn(1))
    expect(mark("0-1000", { before, given: { img_idx: 1 }, index: "1-based." })).toEqual(boxOn(0))
  })
})
