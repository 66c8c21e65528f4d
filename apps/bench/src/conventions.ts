import { readFileSync } from "node:fs"
import { scenesOf } from "@trajmill/model/geometry/marks"
import { conventionsFor, proofOf, type Replay } from "@trajmill/model/geometry/proof"
import type { PlainImage, PlainMessage } from "@trajmill/model/plain"
import { type Size, seenSize, type VisionRules } from "@trajmill/model/vision"
import { Replayer } from "@trajmill/pipeline/geometry/replayer"
import { encodeImage } from "@trajmill/testkit/media/camera"
import { Random } from "@trajmill/testkit/random/random"
import { appWindow } from "@trajmill/testkit/subjects/app-window"
import { barChart } from "@trajmill/testkit/subjects/bar-chart"
import { street } from "@trajmill/testkit/subjects/street"
import { table } from "@trajmill/testkit/subjects/table"
import { webPage } from "@trajmill/testkit/subjects/web-page"
import sharp, { type Sharp } from "sharp"

// Measures how often crops prove the right convention, a wrong one, or none. Each invented tool has its own convention
// and its own way to return a crop. One crop for each tool is the hardest case.
// Usage: node apps/bench/dist/conventions.js [TOOLS OF EACH KIND] [CROPS OF EACH TOOL] [SEED] [PICTURE...]

const [tools = 200, crops = 1, seed = 1] = process.argv.slice(2, 5).map(Number)
const files = process.argv.slice(5)
const VISION: VisionRules = { model: "qwen2.5-vl", maxPixels: 401_408 }

type Box = [number, number, number, number]
const scaled = (box: Box, size: Size, width: number, height = width, places = 0) =>
  box.map((value, at) => Number((value * (at % 2 ? height / size.height : width / size.width)).toFixed(places))) as Box

const SCALES: Readonly<Record<string, (box: Box, size: Size) => Box>> = {
  "0-1000": (box, size) => scaled(box, size, 1000),
  "0-1": (box, size) => scaled(box, size, 1, 1, 3),
  pixels: (box) => box,
  "model qwen2.5-vl 401408": (box, size) =>
    scaled(box, size, seenSize(size, VISION).width, seenSize(size, VISION).height),
  // No proof is right for these.
  "other 0-100": (box, size) => scaled(box, size, 100),
  "other 0-1200": (box, size) => scaled(box, size, 1200),
}
const ORDERS: Readonly<Record<string, (box: Box) => Box>> = {
  "": (box) => box,
  xywh: ([x1, y1, x2, y2]) => [x1, y1, x2 - x1, y2 - y1],
  yxyx: ([x1, y1, x2, y2]) => [y1, x1, y2, x2],
  "other centre": ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1],
}

const cut = (image: Sharp, [left, top, right, bottom]: Box) =>
  image.extract({ left, top, width: right - left, height: bottom - top })

const RETURNS: Readonly<Record<string, (image: Sharp, box: Box, size: Size) => Sharp>> = {
  "as cut, PNG": (image, box) => cut(image, box).png(),
  "JPEG, quality 40": (image, box) => cut(image, box).jpeg({ quality: 40 }),
  "enlarged 2.5 times": (image, box) =>
    cut(image, box)
      .resize(Math.round(2.5 * (box[2] - box[0])))
      .jpeg(),
  "stretched to 448×448": (image, box) => cut(image, box).resize(448, 448, { fit: "fill" }).jpeg(),
  "padded to a square": (image, box) =>
    cut(image, box).resize(512, 512, { fit: "contain", background: "black" }).jpeg(),
  "with a grey border": (image, box) =>
    cut(image, box).extend({ top: 20, left: 20, right: 20, bottom: 20, background: "grey" }).jpeg(),
  "with 10% of context": (image, [x1, y1, x2, y2], { width, height }) => {
    const x = Math.round((x2 - x1) / 10)
    const y = Math.round((y2 - y1) / 10)
    return cut(image, [
      Math.max(0, x1 - x),
      Math.max(0, y1 - y),
      Math.min(width, x2 + x),
      Math.min(height, y2 + y),
    ]).jpeg()
  },
}

async function pictureOf(random: Random): Promise<Buffer> {
  if (files.length > 0) return readFileSync(random.pick(files))
  const drawn = await encodeImage(random.pick([barChart, table, appWindow, webPage, street])(random).draw(), "png")
  return sharp(drawn)
    .resize(random.between(400, 1600), random.between(300, 1300), { fit: "fill" })
    .jpeg({ quality: 90 })
    .toBuffer()
}

async function replayOne(random: Random, write: (box: Box, size: Size) => Box, give: (typeof RETURNS)[string]) {
  const source = await pictureOf(random)
  const size = await sharp(source).metadata()
  const span = (length: number) => {
    const side = random.between(Math.ceil(length / 12), Math.floor(length * 0.7))
    const start = random.between(0, length - side)
    return [start, start + side] as const
  }
  const [x1, x2] = span(size.width)
  const [y1, y2] = span(size.height)
  const crop = await give(sharp(source), [x1, y1, x2, y2], size).toBuffer()
  const [input, output] = ["input", "output"].map((path): PlainImage => ({ type: "image", path })) as [
    PlainImage,
    PlainImage,
  ]
  const messages: PlainMessage[] = [
    { role: "user", content: [input] },
    {
      role: "assistant",
      content: [{ type: "tool_call", name: "zoom", arguments: { box: write([x1, y1, x2, y2], size) } }],
    },
    { role: "tool", content: [output] },
  ]
  const [scene] = scenesOf({ messages, tools: [] })
  const mark = scene?.marks[0]
  if (!scene || !mark?.shapes[0]) throw new Error("The call's box was not found.")
  const replayer = new Replayer(async (image) => (image === input ? source : crop))
  const seen = seenSize(size, VISION)
  const isNearPixels = Math.abs(seen.width - size.width) <= 14 && Math.abs(seen.height - size.height) <= 14
  return { replay: await replayer.replay(scene, mark, conventionsFor(mark.shapes[0], VISION)), isNearPixels }
}

const results: Record<string, Record<string, number>> = {}
for (const [name, give] of Object.entries(RETURNS)) {
  const counts = { right: 0, unknown: 0, wrong: 0, "other: unknown": 0, "other: wrong": 0 }
  for (let tool = 0; tool < tools; tool++) {
    const random = new Random(`${seed} ${name} ${tool}`)
    const [scale, toScale] = random.pick(Object.entries(SCALES))
    const [order, toOrder] = random.pick(Object.entries(ORDERS))
    const made: Awaited<ReturnType<typeof replayOne>>[] = []
    for (let crop = 0; crop < crops; crop++)
      made.push(await replayOne(random, (box, size) => toOrder(toScale(box, size)), give))
    const proved = proofOf(made.flatMap(({ replay }): Replay[] => (replay ? [replay] : [])))?.convention
    const words = (text: string) => text.split(" ").filter(Boolean).sort().join()
    // Where the model resizes by a few pixels only, the two scales are one.
    const alike = (text: string) =>
      made.every(({ isNearPixels }) => isNearPixels) ? text.replace(/model( xywh| yxyx)? \S+ \d+/, "pixels$1") : text
    const truth = `${scale} ${order}`
    const verdict = proved === undefined ? "unknown" : words(alike(proved)) === words(alike(truth)) ? "right" : "wrong"
    counts[(truth.includes("other") ? `other: ${verdict}` : verdict) as keyof typeof counts]++
    if (verdict === "wrong") console.error(`${name}, tool ${tool}: ${truth} was proved to be ${proved}`)
  }
  results[name] = counts
}
console.table(results)
