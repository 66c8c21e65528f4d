import { dirname, join } from "node:path"
import { encodeImage } from "@trajmill/testkit/media/camera"
import { Random } from "@trajmill/testkit/random/random"
import { barChart } from "@trajmill/testkit/subjects/bar-chart"
import sharp from "sharp"
import { manifestOf, readLines, scratch, snapshot, writeFile, writeLines } from "./helpers.ts"

export const allThree = (options = {}) =>
  Promise.all(["openvistool", "vc-tooler", "onesearch"].map((name) => snapshot(name, options)))

export const chart = (name) => encodeImage(barChart(new Random(name)).draw(), "png")

export const plain = (width, height, background = "black") =>
  sharp({ create: { width, height, channels: 3, background } })

/** A chat whose user shows the images of these names. */
export const chat = (id, images = [], question = `What does picture ${id} show?`, answer = "A chart.") => ({
  id,
  messages: [
    { role: "user", content: "<image>".repeat(images.length) + question },
    { role: "assistant", content: answer },
  ],
  images,
})

/** Writes a source of that name. An image that `files` lacks is a chart drawn from its name. */
export async function source(name, rows, files = {}) {
  const file = writeLines(scratch(`${name}.jsonl`), rows)
  for (const image of new Set(rows.flatMap((row) => row.images ?? [])))
    writeFile(join(dirname(file), image), files[image] ?? (await chart(image)))
  return file
}

export const many = (count, make) => Array.from({ length: count }, (_, at) => make(at))

/** In the order of the whole dataset, whatever its target. */
export const indexOf = (out) => readLines(join(out, manifestOf(out).index.rows.path))
export const idsOf = (out) => indexOf(out).map(({ id }) => id)
export const sidesOf = (out) => Object.fromEntries(indexOf(out).map(({ id, fields }) => [id, fields.split]))

/** The hashes of what the user shows in a canonical row. */
export const queryOf = (row) =>
  row.messages
    .filter(({ role }) => role === "user")
    .flatMap(({ parts }) => parts.filter(({ type }) => type === "image" || type === "video"))
    .flatMap((part) =>
      row.media.filter((item, at) => at === Number(part.media) || String(item.video) === String(part.media)),
    )
    .map(({ sha256 }) => sha256)
