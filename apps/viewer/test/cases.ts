import { createHash } from "node:crypto"
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { loadSharp } from "@trajmill/io/media/probe"

// One small source with a row for each way in which a page could be untrue.

const [WIDTH, HEIGHT] = [400, 300]
/** In pixels, and where that is from 0 to 1000. */
export const BOX = [40, 60, 200, 210]
export const BOX_PLACE = [100, 200, 500, 700]
export const DEEP = `${"[".repeat(200)}"bottom"${"]".repeat(200)}`

const text = (words) => ({ type: "text", text: words })
const image = (path) => ({ type: "image", path })
const user = (...content) => ({ role: "user", content })
const result = (...content) => ({ role: "tool", content })
const call = (name, given, more) => ({ type: "tool_call", name, arguments: given, ...more })
const says = (...content) => ({ role: "assistant", content })
const tool = (name, description, argument = "box") => ({
  name,
  parameters: { type: "object", properties: { [argument]: { description } } },
})
const row = (id, tools, messages, more) => ({
  plain: 1,
  id,
  tools,
  messages: [...messages, says(text("Done."))],
  ...more,
})

const worded = (id, description, box) =>
  row(
    id,
    [tool("look", description)],
    [user(image("photo.png"), text("Where?")), says(call("look", { box })), result(text("Seen."))],
  )

const cropping = (id, returned) =>
  row(
    id,
    [tool("zoom", "The region.")],
    [user(image("photo.png"), text("Zoom.")), says(call("zoom", { box: BOX })), result(image(returned))],
  )

const ROWS = [
  row(
    "recalled",
    [tool("cut", "[x1, y1, x2, y2] in pixels.")],
    [
      user(image("photo.png"), text("What is there?")),
      says(call("cut", { box: [0, 0, 100, 100] })),
      result(image("corner.png"), text("Cropped region of /data/photo.png")),
      says(call("cut", { path: "/data/photo.png", box: BOX })),
      result(text("Out of memory.")),
    ],
  ),
  worded("xywh", "[left, top, width, height] in pixels.", [40, 60, 160, 150]),
  worded("centre", "(cx, cy, w, h) in pixels.", [120, 135, 160, 150]),
  worded("yxyx", "The region as ymin, xmin, ymax, xmax, from 0 to 1000.", [200, 100, 700, 500]),
  worded("denied", "The box in pixels, not normalized to 0-1.", BOX),
  worded("outside", "[x1, y1, x2, y2], from 0 to 1.", BOX),
  row(
    "spaces",
    [tool("draw_bbox", "Each box is [x1, y1, x2, y2] in pixels.", "boxes")],
    [
      user(image("corner.png"), image("photo.png"), text("These are /data/my corner.png and /data/my best photo.png.")),
      says(call("draw_bbox", { image_path: "/data/my best photo.png", boxes: [{ box: BOX, label: "here" }] })),
      result(text("Drawn.")),
    ],
  ),
  row(
    "turned",
    [tool("crop", "[x1, y1, x2, y2] in pixels.")],
    [user(image("turned.jpg"), text("Upright?")), says(call("crop", { box: BOX })), result(image("crop.png"))],
  ),
  ...[1, 2, 3, 4].map((number) => cropping(`proved-${number}`, "crop.png")),
  cropping("mismatch", "corner.png"),
  row("tall", [], [user(image("tall.png"), text("A long page."))]),
  row(
    "losses",
    [tool("wait", "")],
    [
      user(text("Go.")),
      { ...says(call("wait", {})), loss: false },
      result(text("Error")),
      says({ ...text("A slip."), loss: false }, call("wait", {})),
      result(text("ok")),
    ],
  ),
  row(
    "texts",
    [{ name: "run", description: 'Runs a "sandboxed" cell.' }],
    [
      user(text("First message ends in walrus")),
      says(
        text("narwhal opens the second"),
        call("run", {
          code: 'show "/mnt/data/crop_1.jpg"\nexit',
          query: "東京タワー",
          grid: [
            [1, 2],
            [3, 4],
          ],
        }),
      ),
      result(text("wide\u3000space and hard\u00a0space")),
    ],
    {
      extra: { origin: "C:\\scans\\naïve.png" },
      licence: "CC-BY-4.0",
      domain: "a domain with a long name that differs only in its end: 1",
    },
  ),
  // Within the limit here, and beyond it inside a trainer's record.
  row(
    "nearly-deep",
    [tool("run", "")],
    [user(text("Nested.")), says(call("run", { box: JSON.parse(DEEP.slice(78, -78)) })), result(text("ok"))],
  ),
  row("deep", [tool("run", "")], [user(text("Nested.")), says(call("run", DEEP)), result(text(DEEP))], {
    domain: "a domain with a long name that differs only in its end: 2",
  }),
]

/** As Python's `json.dumps` writes it. */
const inAscii = (value) =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)

const writeLines = (file, lines) => writeFileSync(file, `${lines.join("\n")}\n`)

async function writePictures(folder) {
  const sharp = await loadSharp()
  const levels = createHash("shake256", { outputLength: 20 * 15 * 3 })
    .update("a seed")
    .digest()
  const photo = await sharp(levels, { raw: { width: 20, height: 15, channels: 3 } })
    .resize(WIDTH, HEIGHT)
    .png()
    .toBuffer()
  const cut = ([left, top, right, bottom]) =>
    sharp(photo).extract({ left, top, width: right - left, height: bottom - top })
  writeFileSync(join(folder, "photo.png"), photo)
  await cut(BOX).toFile(join(folder, "crop.png"))
  await cut([240, 150, 400, 300]).toFile(join(folder, "corner.png"))
  await sharp(photo)
    .rotate(-90)
    .withMetadata({ orientation: 6 })
    .jpeg({ quality: 95 })
    .toFile(join(folder, "turned.jpg"))
  await sharp(photo).resize(600, 9000, { fit: "fill", kernel: "nearest" }).toFile(join(folder, "tall.png"))
}

/** An OpenVisTool row that was rewritten to pixels, and one that was not. */
const openVisToolRows = () =>
  [
    ["in-pixels", "[x1, y1, x2, y2] in pixels.", BOX],
    ["as-published", "[x1, y1, x2, y2] in 0-1000 relative coords.", BOX_PLACE],
  ].map(([id, description, crop]) => ({
    id,
    domain: "Chart",
    tools: JSON.stringify([{ type: "function", function: tool("crop", description, "crop") }]),
    messages: [
      { role: "system", content: "Look closely." },
      { role: "user", content: "<image>\nRead it." },
      { role: "tool_call", content: JSON.stringify({ name: "crop", arguments: { crop } }) },
      { role: "tool_response", content: "Saved." },
      { role: "assistant", content: "Done." },
    ],
    images: ["photo.png"],
  }))

/** Gives the sources `cases`, which has one reject, and `rewritten`. */
export async function writeCases(folder) {
  mkdirSync(folder)
  await writePictures(folder)
  writeLines(join(folder, "cases.jsonl"), [...ROWS.map(inAscii), `{"plain": 1, "id": "too-deep", "extra": ${DEEP}}`])
  writeLines(join(folder, "rewritten.jsonl"), openVisToolRows().map(inAscii))
  return [join(folder, "cases.jsonl"), `rewritten=${join(folder, "rewritten.jsonl")}`]
}
