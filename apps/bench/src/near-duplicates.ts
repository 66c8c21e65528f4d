import { lookOf } from "@trajmill/io/media/look"
import { areNear, NearIndex, TOLERANCE } from "@trajmill/pipeline/media/near-index"
import { encodeImage } from "@trajmill/testkit/media/camera"
import { Random } from "@trajmill/testkit/random/random"
import { appWindow } from "@trajmill/testkit/subjects/app-window"
import { barChart } from "@trajmill/testkit/subjects/bar-chart"
import { street } from "@trajmill/testkit/subjects/street"
import { WIDTH } from "@trajmill/testkit/subjects/subject"
import { table } from "@trajmill/testkit/subjects/table"
import { webPage } from "@trajmill/testkit/subjects/web-page"
import sharp, { type Sharp } from "sharp"

// Measures --near-duplicates on invented pictures. Each family has one template, so its members look alike.
// Usage: node apps/bench/dist/near-duplicates.js [PICTURES OF EACH FAMILY] [SEED] [TOLERANCE]

const [count = 300, seed = 1, tolerance = TOLERANCE] = process.argv.slice(2).map(Number)
const COPIED = 50

const FAMILIES = {
  "bar charts": barChart,
  tables: table,
  "app windows": appWindow,
  "web pages": webPage,
  streets: street,
}

const COPIES: Readonly<Record<string, (image: Sharp) => Sharp>> = {
  "JPEG, quality 75": (image) => image.jpeg({ quality: 75 }),
  "JPEG, quality 30": (image) => image.jpeg({ quality: 30 }),
  "WebP, quality 60": (image) => image.webp({ quality: 60, effort: 0 }),
  "150%, JPEG": (image) => image.resize(WIDTH * 1.5).jpeg(),
  "50%, JPEG": (image) => image.resize(WIDTH / 2).jpeg(),
  "73%, bilinear": (image) => image.resize(Math.round(WIDTH * 0.73), null, { kernel: "linear", fit: "fill" }).png(),
  "224×224, JPEG": (image) => image.resize(224, 224, { fit: "fill" }).jpeg(),
  "25%, JPEG": (image) => image.resize(WIDTH / 4).jpeg(),
  "2% cropped": (image) => image.extract({ left: 6, top: 4, width: 628, height: 392 }).png(),
}

const hashOf = async (bytes: Buffer) => Buffer.from((await lookOf(bytes)) ?? "", "base64")
const percent = (part: number, whole: number, digits = 1) => `${((100 * part) / whole).toFixed(digits)}%`

async function measure(draw: (typeof FAMILIES)[keyof typeof FAMILIES], random: Random) {
  const originals = new Map<string, Buffer>()
  while (originals.size < count) {
    const png = await encodeImage(draw(random).draw(), "png")
    originals.set(png.toString("latin1"), png)
  }
  const pictures = [...originals.values()]
  const hashes: Buffer[] = []
  for (const picture of pictures) hashes.push(await hashOf(picture))

  const column: Record<string, string> = {}
  const copied = pictures.slice(0, COPIED)
  for (const [name, alter] of Object.entries(COPIES)) {
    let found = 0
    for (const [at, picture] of copied.entries()) {
      if (areNear(await hashOf(await alter(sharp(picture)).toBuffer()), hashes[at] as Buffer, tolerance)) found++
    }
    column[`Found: ${name}`] = percent(found, copied.length, 0)
  }
  const matches = hashes.map(
    (hash, at) => hashes.filter((other, index) => index !== at && areNear(hash, other, tolerance)).length,
  )
  const pairs = count * (count - 1)
  const index = new NearIndex(hashes)
  for (const hash of hashes) index.near(hash)
  return {
    ...column,
    "Distinct pairs that match": percent(
      matches.reduce((sum, matched) => sum + matched, 0),
      pairs,
      3,
    ),
    "Pictures with a false match": percent(matches.filter((matched) => matched > 0).length, count),
    "Pairs that the index compares": percent(index.comparisons, pairs, 0),
  } as Record<string, string>
}

const columns = []
for (const [name, draw] of Object.entries(FAMILIES)) columns.push(await measure(draw, new Random(`${seed}/${name}`)))
const heads = ["", ...Object.keys(FAMILIES)]
console.log(`| ${heads.join(" | ")} |\n|${heads.map(() => "---|").join("")}`)
for (const row of Object.keys(columns[0] ?? {}))
  console.log(`| ${[row, ...columns.map((column) => column[row])].join(" | ")} |`)
