import type { Exporter, ExportSummary, PartitionSummary, Table } from "../exporter.ts"
import {
  familySettings,
  fenced,
  jpegNote,
  maxLengthOf,
  paragraphs,
  runsNote,
  type TrainingRun,
  trainingRuns,
} from "../trainer/card.ts"
import { listedImagesInPython, type VideoForm } from "../trainer/media.ts"
import { familyOf } from "../trainer/model.ts"
import { lastTurnsApart, pairTable, unlessSidesAreOneTurn } from "../trainer/pair-table.ts"
import {
  byFrameRate,
  unlessAllIsMasked,
  unlessPartsAreMasked,
  unlessTurnsAreMasked,
  unlessVideoIsUnknown,
} from "../trainer/placing.ts"
import { cannotEmbedInJsonl, trajectoryTable } from "../trainer/tables.ts"
import { datasetsOf, datasetsOfRun, hasUnevenMedia, mediaKindsOf, TYPING_BYTES, TYPING_ROWS } from "./datasets.ts"
import { shareGptRows } from "./rows.ts"
import { unconverted } from "./unconverted.ts"

const COLUMNS = { messages: "conversations", system: "system", tools: "tools", images: "images", videos: "videos" }

const STAGES = ["sft", "dpo"] as const
type Stage = (typeof STAGES)[number]

const LAYOUTS: Readonly<Record<Stage, object>> = {
  sft: { formatting: "sharegpt", columns: COLUMNS },
  dpo: { formatting: "sharegpt", ranking: true, columns: { ...COLUMNS, chosen: "chosen", rejected: "rejected" } },
}

function companions(summary: ExportSummary) {
  const entries = STAGES.flatMap((stage) => {
    const runs = splitsOf(summary).flatMap((split) => trainingRuns(summary, stage, split))
    const datasets = [
      ...summary.partitions.filter(({ table }) => table.startsWith(stage)).flatMap(datasetsOf),
      ...runs.flatMap(({ parts }) => datasetsOfRun(parts)),
    ]
    return datasets.map(({ name, path, split }) => [name, { file_name: path, split, ...LAYOUTS[stage] }])
  })
  return { "dataset_info.json": `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n` }
}

const splitsOf = ({ partitions }: ExportSummary) => [...new Set(partitions.map(({ split }) => split))]

const namesOf = (parts: ReadonlyArray<PartitionSummary>) =>
  JSON.stringify(
    datasetsOfRun(parts)
      .map(({ name }) => name)
      .join(","),
  )

function mediaSettings({ profile }: ExportSummary, { frameRate }: TrainingRun): string[] {
  const { images, video } = familyOf(profile)
  return [
    ...(images.pixelRange ? [`image_max_pixels: ${images.pixelRange(profile.vision).most}`] : []),
    ...(video
      ? [`video_max_pixels: ${video.pixelRange(profile.vision).most}`, `video_maxlen: ${video.mostFrames}`]
      : []),
    ...(frameRate ? [`video_fps: ${frameRate}`] : []),
  ]
}

function config(summary: ExportSummary, stage: Stage, run: TrainingRun): string {
  const { mediaPrefix, perStep } = summary.settings
  const heldOut = splitsOf(summary)
    .filter((split) => split !== "train")
    .flatMap((split) => trainingRuns(summary, stage, split).filter(({ name }) => name === run.name))
  return fenced("yaml", [
    `model_name_or_path: ${summary.profile.checkpoint}`,
    `stage: ${stage}`,
    "do_train: true",
    "finetuning_type: lora",
    `dataset_dir: ${JSON.stringify(mediaPrefix || "path/to/this/folder")}`,
    `dataset: ${namesOf(run.parts)}`,
    ...heldOut.map(({ parts }) => `# eval_dataset: ${namesOf(parts)}`),
    ...familySettings(summary, "llama-factory"),
    ...mediaSettings(summary, run),
    stage === "sft" ? `mask_history: ${perStep}` : "pref_loss: sigmoid",
    `cutoff_len: ${maxLengthOf(summary)}`,
    `output_dir: checkpoints/${run.name}`,
  ])
}

function usage(summary: ExportSummary): string {
  const { perStep, media } = summary.settings
  const runs = STAGES.flatMap((stage) => trainingRuns(summary, stage).map((run) => ({ ...run, stage })))
  return paragraphs(
    runs.length > 0 && "Save a config as `train.yaml`, and run `llamafactory-cli train train.yaml`.",
    ...runs.map((run) => config(summary, run.stage, run)),
    runsNote(runs.filter(({ stage }) => stage === "sft")),
    runs.some(({ parts }) => hasUnevenMedia(parts)) &&
      `LLaMA-Factory takes its types from the first ${TYPING_ROWS} rows that it reads, and stops if images or videos first appear after them. ` +
        "The datasets above show it each kind in time, and hold every row once. Keep their order, and leave " +
        "`preprocessing_num_workers` and `preprocessing_batch_size` unset: each worker takes the types of its own first batch.",
    "These settings train the reasoning of every turn. Another `template` may strip it.",
    "The default `cutoff_len` of 2048 would cut rows short without a word, and the default `image_max_pixels` would shrink 1920 by 1080 to 1024 by 576. Token counts and coordinates in the model's pixels hold only with the `image_max_pixels` above.",
    perStep && "Each row is one step, so `mask_history` trains on its last turn alone.",
    media === "files" && "LLaMA-Factory finds media below `dataset_dir`, or at the `--media-prefix` of the conversion.",
    jpegNote(summary),
  )
}

const withMediaKinds = (table: Table): Table => ({
  ...table,
  beside: mediaKindsOf,
  typingBytes: ({ format }) => (format === "jsonl" ? TYPING_BYTES : undefined),
})

const sftTable = (form: VideoForm): Table => withMediaKinds(trajectoryTable(shareGptRows(form)))
const dpoTable = withMediaKinds(
  pairTable(shareGptRows("files"), lastTurnsApart("conversations", "conversations", false)),
)

export const llamaFactoryExporter: Exporter = {
  name: "llama-factory",
  version: 3,
  takesColumns: true,
  trainer: { name: "llama-factory" },
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place(row, settings) {
    if (row.kind === "task") return { filtered: "rl-task" }
    if (row.kind === "pair")
      return unlessSidesAreOneTurn(row) ?? unlessVideoIsUnknown(row, settings) ?? [{ table: "dpo" }]
    const unused =
      unlessAllIsMasked(row) ??
      unlessPartsAreMasked(row) ??
      unlessTurnsAreMasked(row, settings) ??
      unlessVideoIsUnknown(row, settings)
    return unused ?? byFrameRate("sft", row)
  },
  tables: { sft: sftTable("files"), "sft-frames": sftTable("frames"), dpo: dpoTable },
  companions,
  usage,
  imagesInPython: listedImagesInPython,
  unconverted,
}
