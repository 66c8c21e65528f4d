import type { ExportSummary, PartitionSummary, Target } from "../target.ts"
import { EXAMPLE_LENGTH, EXAMPLE_MODEL, fenced, jpegNote, paragraphs, trainingParts } from "../trainer/card.ts"
import { byVideoForm, cannotEmbedInJsonl, trajectoryTable } from "../trainer/tables.ts"
import { shareGptRows } from "./rows.ts"
import { unconverted } from "./unconverted.ts"

const COLUMNS = { messages: "conversations", system: "system", tools: "tools", images: "images", videos: "videos" }

/** Its `dataset` setting is a list with commas. */
const datasetName = ({ name, split }: PartitionSummary) =>
  (split === "train" ? name : `${name}_${split}`).replaceAll(",", "_")

function companions({ partitions }: ExportSummary) {
  const entries = partitions.map((part) => [
    datasetName(part),
    { file_name: part.folder, formatting: "sharegpt", columns: COLUMNS },
  ])
  return { "dataset_info.json": `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n` }
}

function usage(summary: ExportSummary): string {
  const { mediaPrefix, perStep, format, media } = summary.settings
  return paragraphs(
    "Save this as `train.yaml`, and run `llamafactory-cli train train.yaml`.",
    fenced("yaml", [
      `model_name_or_path: ${EXAMPLE_MODEL}`,
      "stage: sft",
      "do_train: true",
      "finetuning_type: lora",
      `dataset_dir: ${JSON.stringify(mediaPrefix || "path/to/this/folder")}`,
      `dataset: ${JSON.stringify(trainingParts(summary, "sft").map(datasetName).join(","))}`,
      "template: qwen3_vl_nothink",
      `mask_history: ${perStep}`,
      `cutoff_len: ${EXAMPLE_LENGTH}`,
      "output_dir: checkpoints",
    ]),
    "This template trains the reasoning as it is written. With a reasoning template such as `qwen3_vl`, set `enable_thinking: true` and `preserve_thinking: true`, or reasoning is stripped.",
    "The default `cutoff_len` of 2048 would cut rows short without a word.",
    perStep && "Each row is one step, so `mask_history` trains on its last turn alone.",
    media === "files" && "LLaMA-Factory finds media below `dataset_dir`, or at the `--media-prefix` of the conversion.",
    jpegNote(summary),
    format === "jsonl" &&
      "LLaMA-Factory guesses the types of JSONL from its first 10 MB, and stops if images or videos first appear after that. Parquet has no such limit.",
    summary.partitions.some(({ table }) => table === "sft-frames") &&
      "LLaMA-Factory times every list of frames at one rate. Set `video_fps` to the rate in the `video_fps` column.",
  )
}

export const llamaFactoryTarget: Target = {
  name: "llama-factory",
  version: 2,
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place: (row) => (row.kind === "task" ? { filtered: "rl-task" } : byVideoForm("sft", row)),
  tables: { sft: trajectoryTable(shareGptRows("files")), "sft-frames": trajectoryTable(shareGptRows("frames")) },
  companions,
  usage,
  unconverted,
}
