import { posix } from "node:path"
import { AUDIO_FILE, VIDEO_FILE } from "@trajmill/io/media/file-names"
import { BadRow, quote } from "@trajmill/model/finding"
import type { SlotKind } from "../conversation/slots.ts"
import type { MediaItem } from "../conversation/unify.ts"
import { mediaOf } from "../conversation/unify.ts"
import type { RowReading } from "./row-reading.ts"

// Media that a row has by the layout of its folder: files named after it, as in an unpacked WebDataset, or the
// `file_name` of the Hub's image and video folders.

const METADATA = /(?:^|\/)metadata\.(?:jsonl|csv|parquet)$/
const NAME_KEYS = ["file_name", "file_names"]

const kindOfFile = (path: string): SlotKind => (VIDEO_FILE.test(path) ? "video" : "image")

function namedInMetadata(row: RowReading, file: string): string[] {
  const key = METADATA.test(file) ? NAME_KEYS.find((name) => row.values[name]) : undefined
  const names = key === undefined ? [] : [row.values[key]].flat()
  if (key === undefined || !names.every((name) => typeof name === "string")) return []
  row.pass(key)
  row.note(key, "media")
  return names.map((name) => posix.join(posix.dirname(file), name.replaceAll("\\", "/")))
}

/** Several files have an order only if they differ by a number alone, as `000.0.png` and `000.1.png` do. */
function inOrder(row: RowReading, paths: ReadonlyArray<string>): ReadonlyArray<string> {
  if (paths.length < 2) return paths
  const numbered = paths.map((path) => {
    const [, start, number] = /^(.*\..*?)(\d+)\.\w+$/.exec(path) ?? []
    return { path, start, number: Number(number) }
  })
  const isSeries =
    numbered.every(({ start }) => start !== undefined && start === numbered[0]?.start) &&
    new Set(numbered.map(({ number }) => number)).size === paths.length
  if (isSeries) return numbered.sort((a, b) => a.number - b.number).map(({ path }) => path)
  if (row.accepts("media-unshown")) return []
  const problem = `${quote(paths.join(", "))} are named after the row, and nothing says which the model is shown.`
  const remedy = 'List them under "images" in the row, or number them as 000.0.png. To show none, map "images: null".'
  throw new BadRow("media-unshown", `${problem} ${remedy}`, "images")
}

/** For a row that names no media itself. */
export function sampleMediaOf(row: RowReading): Record<SlotKind, MediaItem[]> {
  const { file = "", beside = [] } = row.record
  const named = namedInMetadata(row, file)
  if (named.length === 0 && beside.length > 0) row.note("files named after a row", "its media")
  const paths = named.length > 0 ? named : beside
  const audio = paths.find((path) => AUDIO_FILE.test(path))
  if (audio) throw new BadRow("media-unsupported", `${quote(audio)} is audio, and only images and videos are read.`)
  const media: Record<SlotKind, MediaItem[]> = { image: [], video: [] }
  for (const path of named.length > 0 ? named : inOrder(row, beside))
    media[kindOfFile(path)].push([mediaOf(kindOfFile(path), path)])
  return media
}
