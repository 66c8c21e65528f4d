import { SPREAD } from "@trajmill/io/json/write"
import { BadRow } from "@trajmill/model/finding"
import { SOME_FRAMES, type Trajectory } from "@trajmill/model/trajectory"
import { sourceIdOf } from "@trajmill/model/views"
import type { Exporter, PythonCode, Table } from "../exporter.ts"
import { layoutUsage, placeAsRead } from "../layouts.ts"
import { isTargetFile } from "./join.ts"

/** A row as its line of `train.jsonl`, with `pathOf` choosing what stands for each media item. */
export function taskOf(row: Trajectory, pathOf = (item: Trajectory["media"][number]) => item.path) {
  if (row.spelling?.includes(SOME_FRAMES)) {
    throw new BadRow(
      "export-impossible",
      "The row was stored without some of its frames, and this target needs them all.",
    )
  }
  const [first, ...frames] = row.media.map(pathOf)
  return {
    id: sourceIdOf(row),
    question: row.messages
      .flatMap(({ parts }) => parts.map((part) => (part.type === "text" ? part.text : "")))
      .join(""),
    answer: row.targets?.answer,
    modality: row.modality,
    images: row.modality === "video" ? undefined : [first, ...frames],
    image_frame_indices: row.modality === "multi_image" ? row.media.map((item) => item.frame_index) : undefined,
    video_grid: row.modality === "video" ? { video_url: first, frame_urls: frames } : undefined,
  }
}

/** A row that was edited may have more than the layout has a place for. */
function ownTaskOf(row: Trajectory) {
  if (row.kind === "task" && row.messages.length === 1 && row.tools === null) return taskOf(row)
  throw new BadRow("export-impossible", "This layout holds one question, with no other turn and no tools.")
}

const judgedBy = (row: Trajectory) => ({
  id: sourceIdOf(row),
  claim_facts: row.targets?.facts,
  gt_bboxes: row.targets?.boxes ?? undefined,
  grounding_contract: row.targets?.grounding_contract ?? undefined,
  grounding_annotations: row.targets?.frames?.map(({ frame_index, description }) => ({
    frame_index,
    object_description: description ?? undefined,
  })),
})

// Each modality has exactly its own keys, which no single schema of columns describes.
const lines = (lineOf: (row: Trajectory) => object): Table => ({
  columns: () => ({ [SPREAD]: "json" }),
  render: (row) => [{ [SPREAD]: JSON.stringify(lineOf(row)) }],
})

export const taskImagesInPython = (): PythonCode => ({
  expression: 'row["video_grid"]["frame_urls"] if row["modality"] == "video" else row["images"]',
})

export const oneSearchExporter: Exporter = {
  name: "onesearch",
  version: 1,
  formats: ["jsonl"],
  mediaModes: ["files"],
  objection: ({ frames }) => (frames === "all" ? undefined : "needs every frame; use --frames all"),
  layout: { reserved: ["media_zips", "evgr_gt"], archiveOf: ({ modality }) => `media_zips/${modality}/${modality}` },
  place: placeAsRead("onesearch", (stem, file) =>
    isTargetFile(file)
      ? { table: "targets", file: `evgr_gt/${stem}.jsonl` }
      : { table: "tasks", file: stem === "train" ? "train.jsonl" : `data/${stem}.jsonl` },
  ),
  tables: { tasks: lines(ownTaskOf), targets: lines(judgedBy) },
  usage: layoutUsage("OneSearch-VL-RL-10K"),
  imagesInPython: taskImagesInPython,
}
