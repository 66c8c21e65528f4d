import { contentPath } from "@trajmill/io/media/types"
import { type ColumnType, columnsOf } from "@trajmill/io/tables/columns"
import { cutAtSides, isPairEntry, sideStartsOf } from "@trajmill/model/pairs"
import { type Part, Trajectory } from "@trajmill/model/trajectory"
import type { Exporter, ExportSummary, MediaMode, PythonCode } from "../exporter.ts"

const COLUMNS = columnsOf(Trajectory)
const MESSAGES = COLUMNS.messages as ColumnType

type AnyPart = Partial<Record<"type" | "text" | "media" | "name" | "arguments" | "call_id", string | number | null>>

/** Every part has every key, so that each shard has one schema in every format. */
export const padded = (part: AnyPart & Part) => ({
  type: part.type,
  text: part.text ?? null,
  media: part.media ?? null,
  name: part.name ?? null,
  arguments: part.arguments ?? null,
  call_id: part.call_id ?? null,
})

const MEDIA_NOTES = {
  files: "Each media item is the file `media/<first two digits of sha256>/<sha256>.<extension>`.",
  embed:
    "`images` holds the bytes of a row's images and frames, and `videos` those of its videos, in the order of `media`.",
  pack: "Media lies in the uncompressed ZIP files of `packs/`. The media index that `manifest.json` names gives each item's pack and offset.",
  reference:
    "Media was not copied. Each item's `location` names a source of `manifest.json`, a file in it, and an entry in that file.",
}

const usage = ({ settings, partitions }: ExportSummary) => `\`\`\`python
from datasets import load_dataset

rows = load_dataset("path/to/this/folder", "${partitions[0]?.name ?? "default"}")
\`\`\`

Each row is a trajectory${settings.hasPairs ? ", a preference pair" : ""} or an RL task in trajmill's canonical format. \`targets\` is for the judge, and must never
reach a prompt. ${MEDIA_NOTES[settings.media]}`

const PATH_IN_PYTHON = `"media/%.2s/%s.%s" % (item["sha256"], item["sha256"], item["mime"].split("/")[1].replace("jpeg", "jpg"))`

function imagesInPython(form: MediaMode | "decoded"): PythonCode {
  if (form === "decoded") return { expression: 'row["images"]' }
  const name = form === "pack" ? 'item["sha256"]' : PATH_IN_PYTHON
  return { expression: `[\n    ${name}\n    for item in row["media"] if item["kind"] != "video"\n]` }
}

export const canonicalExporter: Exporter = {
  name: "canonical",
  version: 1,
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed", "pack", "reference"],
  objection({ format, media, mediaPrefix, perStep }) {
    if (media === "embed" && format === "jsonl")
      return "cannot embed media in JSONL; use --format parquet, or --media files"
    if (perStep) return "keeps whole trajectories; --per-step is for a trainer's format"
    return mediaPrefix === "" ? undefined : "finds media by hash; --media-prefix is for a trainer's format"
  },
  place: () => [{ table: "rows" }],
  tables: {
    rows: {
      columns: ({ media, hasSplits, hasPairs }) => ({
        ...COLUMNS,
        ...(hasPairs ? { chosen: MESSAGES, rejected: MESSAGES } : {}),
        ...(hasSplits ? { split: "string" } : {}),
        ...(media === "embed"
          ? { images: { list: "image" }, videos: { list: { struct: { bytes: "binary", path: "string" } } } }
          : {}),
      }),
      async render(row, { settings, split, bytesOf }) {
        const messages = row.messages.map((message) => ({ ...message, parts: message.parts.map(padded) }))
        const embedded = { images: [] as object[], videos: [] as object[] }
        for (const item of settings.media === "embed" ? row.media : []) {
          embedded[item.kind === "video" ? "videos" : "images"].push({
            bytes: await bytesOf(item),
            path: contentPath(item),
          })
        }
        const starts = sideStartsOf(row)
        if (!starts) return [{ ...row, messages, chosen: null, rejected: null, split, ...embedded }]
        const entries = row.spelling?.filter((entry) => !isPairEntry(entry))
        return [
          { ...row, ...cutAtSides(messages, starts), spelling: entries?.length ? entries : null, split, ...embedded },
        ]
      },
    },
  },
  usage,
  imagesInPython,
}
