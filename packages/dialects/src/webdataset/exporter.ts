import { hash } from "node:crypto"
import { EXTENSIONS, type Mime } from "@trajmill/io/media/types"
import { type Columns, columnsOf } from "@trajmill/io/tables/columns"
import { KEY } from "@trajmill/io/tar/keys"
import { byKind } from "@trajmill/model/pairs"
import { Media, Message, Targets, Trajectory } from "@trajmill/model/trajectory"
import { padded } from "../canonical/exporter.ts"
import { noteDroppedKeys, unreadTurnKeys } from "../conversation/turn-keys.ts"
import type { Exporter, ExportSummary, Table } from "../exporter.ts"
import { fenced, paragraphs } from "../trainer/card.ts"
import { conversationOf, hasAllFrames, isFrameOfFile } from "../trainer/conversation.ts"
import { NO_PAIRS } from "../trainer/pair-table.ts"
import { unlessPartsAreMasked } from "../trainer/placing.ts"

const MEDIA = { list: { struct: { field: "string", ...columnsOf(Media.omit("location")) } } } as const

const SAMPLE: Columns = {
  ...columnsOf(Trajectory.omit("messages", "media", "targets", "dialect", "spelling")),
  messages: { list: { struct: columnsOf(Message.omit("spelling")) } },
  media: MEDIA,
}

/** A key ends at its first dot, and must be unique in the dataset. */
const keyOf = (id: string) => `${id.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 56)}-${hash("sha256", id).slice(0, 16)}`

const named = (items: ReadonlyArray<Media>, prefix: string) =>
  items.map((item, at) => ({ ...item, field: `${prefix}${at}.${EXTENSIONS[item.mime as Mime]}` }))

const samples = (judged: boolean): Table => ({
  columns: () => ({
    [KEY]: "string",
    json: { struct: SAMPLE },
    ...(judged ? { "targets.json": { struct: { ...columnsOf(Targets), media: MEDIA } } } : {}),
  }),
  async render(row, { settings, bytesOf, changed }) {
    noteDroppedKeys(unreadTurnKeys(row.messages), { changed })
    const { targets, ...labels } = row
    const conversation = conversationOf(row, settings)
    const shown = named(conversation.media, "")
    const withheld = hasAllFrames(row, settings) ? [] : row.media.filter((item) => isFrameOfFile(item, row.media))
    const judgeOnly = named(withheld, "target")
    const messages = conversation.messages.map((message) => ({ ...message, parts: message.parts.map(padded) }))
    const sample: Record<string, unknown> = {
      [KEY]: keyOf(row.id),
      json: { ...labels, messages, media: shown },
      "targets.json": { ...targets, media: judgeOnly },
    }
    // Readers skip links, so content that a sample shows twice is in it twice.
    for (const item of [...shown, ...judgeOnly]) sample[item.field] = await bytesOf(item)
    return [sample]
  },
})

function usage(summary: ExportSummary): string {
  const first = summary.partitions.find(({ split }) => split === "train")
  return paragraphs(
    fenced("python", [
      "import glob",
      "import webdataset",
      "",
      `shards = sorted(glob.glob(${JSON.stringify(`path/to/this/folder/${first?.folder ?? "data"}/*.tar`)}))`,
      'for sample in webdataset.WebDataset(shards, shardshuffle=False).decode("pil"):',
      '    row = sample["json"]',
      '    media = [sample[item["field"]] for item in row["media"]]',
    ]),
    "A part's `media` is an index into that list. A task also has `targets.json`, which is for the judge and must never reach a prompt.",
  )
}

export const webDatasetExporter: Exporter = {
  name: "webdataset",
  version: 1,
  formats: ["tar"],
  mediaModes: ["embed"],
  objection: ({ perStep }) => (perStep ? "keeps whole trajectories; leave out --per-step" : undefined),
  place: (row) =>
    unlessPartsAreMasked(row) ??
    byKind<ReturnType<Exporter["place"]>>(row.kind, {
      trajectory: [{ table: "trajectories" }],
      task: [{ table: "tasks" }],
      pair: NO_PAIRS,
    }),
  tables: { trajectories: samples(false), tasks: samples(true) },
  usage,
  imagesInPython: () => ({
    expression: '[row[item["field"]] for item in row["json"]["media"] if item["kind"] != "video"]',
  }),
}
