import { expect, it } from "vitest"
import { markingsOf } from "../src/rows/markings.ts"

const BOX = [100, 200, 300, 400]
const message = (role, ...parts) => ({ role, parts, calls: role === "tool" ? [0] : null, loss: null, spelling: null })
const call = (name, given) =>
  message("assistant", { type: "tool_call", name, arguments: JSON.stringify(given), call_id: null, media: null })
const image = (media) => ({ type: "image", media })

function lastMark(messages, { description = "", ...more } = {}) {
  const tools = JSON.stringify([{ name: "zoom", parameters: { properties: { box: { description } } } }])
  const media = [0, 1].map(() => ({ kind: "image", path: null, video: null, frame_index: null, fps: null }))
  const row = {
    dialect: "vc-tooler",
    tools,
    media,
    spelling: null,
    messages: [message("user", image(0)), ...messages],
    ...more,
  }
  return markingsOf(row).at(-1)
}
const zoom = call("zoom", { box: BOX })

it.each([
  ["On a 0-1000 scale, whatever the size in pixels.", "0-1000", BOX],
  ["Normalized to [0, 1].", "0-1", BOX],
  ["In pixel coordinates.", "pixels", BOX],
  ["Values between 0.0 and 1.0.", "0-1", BOX],
  ["[x, y, width, height] in pixel coordinates.", "pixels", [100, 200, 400, 600]],
  ["[ymin, xmin, ymax, xmax], 0-1000", "0-1000", [200, 100, 400, 300]],
])("draws as the schema says: %s", (description, scale, at) => {
  expect(lastMark([zoom], { description })).toMatchObject({ media: 0, scale: { scale }, shapes: [{ type: "box", at }] })
})

it("draws as a step has recorded, whatever the schema says", () => {
  const spelling = ['coordinates:1.0:{"box":"model qwen2.5-vl 1003520"}']
  const { scale } = lastMark([zoom], { description: "0-1000", spelling })
  expect(scale).toMatchObject({ scale: "model", vision: { model: "qwen2.5-vl", maxPixels: 1_003_520 } })
})

it("draws OpenVisTool's click on the user's image", () => {
  const messages = [call("rotate", {}), message("tool", image(1)), call("computer_use", { coordinate: "[353, 453]" })]
  expect(lastMark(messages, { dialect: "openvistool" })).toMatchObject({
    media: 0,
    shapes: [{ type: "point", at: [353, 453] }],
  })
})

it("guesses neither a scale nor an image", () => {
  for (const description of ["The region.", "From 0 to 100."])
    expect(lastMark([zoom], { description })).toEqual({ unknown: "scale" })
  expect(lastMark([zoom, message("tool", image(1)), zoom], { description: "0-1000" })).toEqual({ unknown: "image" })
  expect(lastMark([call("resize", { size: [640, 480], rgba: [1, 2, 3, 4] })])).toBeNull()
})
