import type { VisionModel } from "@trajmill/model/vision"
import { pixelLimits } from "@trajmill/model/vision"
import type { Exporter, ExportSummary, PartitionSummary, Table } from "../exporter.ts"
import {
  checkpointOf,
  fenced,
  jpegNote,
  maxLengthOf,
  paragraphs,
  runsNote,
  type TrainingRun,
  trainingRuns,
} from "../trainer/card.ts"
import type { VideoForm } from "../trainer/media.ts"
import { byVideoForm, cannotEmbedInJsonl, trajectoryTable } from "../trainer/tables.ts"
import { datasetsOf, datasetsOfRun, hasUnevenMedia, mediaKindsOf, TYPING_ROWS } from "./datasets.ts"
import { shareGptRows } from "./rows.ts"
import { unconverted } from "./unconverted.ts"

const COLUMNS = { messages: "conversations", system: "system", tools: "tools", images: "images", videos: "videos" }

function companions(summary: ExportSummary) {
  const datasets = [
    ...summary.partitions.flatMap(datasetsOf),
    ...splitsOf(summary).flatMap((split) =>
      trainingRuns(summary, "sft", split).flatMap(({ parts }) => datasetsOfRun(parts)),
    ),
  ]
  const entries = datasets.map(({ name, path, split }) => [
    name,
    { file_name: path, split, formatting: "sharegpt", columns: COLUMNS },
  ])
  return { "dataset_info.json": `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n` }
}

const splitsOf = ({ partitions }: ExportSummary) => [...new Set(partitions.map(({ split }) => split))]

const namesOf = (parts: ReadonlyArray<PartitionSummary>) =>
  JSON.stringify(
    datasetsOfRun(parts)
      .map(({ name }) => name)
      .join(","),
  )

const TEMPLATES: Readonly<Record<VisionModel, string>> = { "qwen2.5-vl": "qwen2_vl", "qwen3-vl": "qwen3_vl_nothink" }

function config(summary: ExportSummary, { table, parts }: TrainingRun): string {
  const { vision } = summary.profile
  const { mediaPrefix, perStep } = summary.settings
  const heldOut = splitsOf(summary)
    .filter((split) => split !== "train")
    .flatMap((split) => trainingRuns(summary, "sft", split).filter((run) => run.table === table))
  return fenced("yaml", [
    `model_name_or_path: ${checkpointOf(summary)}`,
    "stage: sft",
    "do_train: true",
    "finetuning_type: lora",
    `dataset_dir: ${JSON.stringify(mediaPrefix || "path/to/this/folder")}`,
    `dataset: ${namesOf(parts)}`,
    ...heldOut.map((run) => `# eval_dataset: ${namesOf(run.parts)}`),
    `template: ${TEMPLATES[vision.model]}`,
    `image_max_pixels: ${pixelLimits(vision).image}`,
    `video_max_pixels: ${pixelLimits(vision).frame}`,
    `mask_history: ${perStep}`,
    `cutoff_len: ${maxLengthOf(summary)}`,
    `output_dir: checkpoints/${table}`,
  ])
}

function usage(summary: ExportSummary): string {
  const { perStep, format, media } = summary.settings
  const runs = trainingRuns(summary, "sft")
  return paragraphs(
    runs.length > 0 && "Save a config as `train.yaml`, and run `llamafactory-cli train train.yaml`.",
    ...runs.map((run) => config(summary, run)),
    runsNote(runs),
    runs.some(({ parts }) => hasUnevenMedia(parts)) &&
      `LLaMA-Factory takes its types from the first ${TYPING_ROWS} rows that it reads, and stops if images or videos first appear after them. ` +
        "The datasets above show it each kind in time, and hold every row once. Keep their order, and leave " +
        "`preprocessing_num_workers` and `preprocessing_batch_size` unset: each worker takes the types of its own first batch.",
    "This template trains the reasoning as it is written. With a reasoning template, set `enable_thinking: true` and `preserve_thinking: true`, or reasoning is stripped.",
    "The default `cutoff_len` of 2048 would cut rows short without a word, and the default `image_max_pixels` would shrink 1920 by 1080 to 1024 by 576. Token counts and coordinates in the model's pixels hold only with the value above.",
    perStep && "Each row is one step, so `mask_history` trains on its last turn alone.",
    media === "files" && "LLaMA-Factory finds media below `dataset_dir`, or at the `--media-prefix` of the conversion.",
    jpegNote(summary),
    format === "jsonl" &&
      "LLaMA-Factory guesses the types of JSONL from its first 10 MB, and stops if images or videos first appear after that. Convert to Parquet if they do.",
    summary.partitions.some(({ table }) => table === "sft-frames") &&
      "LLaMA-Factory times every list of frames at one rate. Set `video_fps` to the rate in the `video_fps` column.",
  )
}

const sftTable = (form: VideoForm): Table => ({ ...trajectoryTable(shareGptRows(form)), beside: mediaKindsOf })

export const llamaFactoryExporter: Exporter = {
  name: "llama-factory",
  version: 2,
  takesColumns: true,
  trainer: { loader: "llama-factory" },
  lossRule: ({ perStep }) => (perStep ? "unmasked turns" : "assistant"),
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place: (row) => (row.kind === "task" ? { filtered: "rl-task" } : byVideoForm("sft", row)),
  tables: { sft: sftTable("files"), "sft-frames": sftTable("frames") },
  companions,
  usage,
  unconverted,
}
