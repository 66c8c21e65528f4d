import type { Trajectory } from "@trajmill/model/trajectory"
import { PROCESSOR_MIN_PIXELS } from "@trajmill/model/vision"
import type { Exporter, ExportSummary, Harm } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import { checkpointOf, fenced, JUDGE_NOTE, mediaNote, paragraphs, tablePartitions } from "../trainer/card.ts"
import { rewardColumns, withOwnColumns } from "../trainer/own-columns.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { TEXT_SCORE, TEXT_SCORE_NOTE } from "../trainer/reward.ts"
import { cannotEmbedInJsonl, taskTable, trajectoryTable } from "../trainer/tables.ts"
import { trlRows } from "./rows.ts"

function usage(summary: ExportSummary): string {
  const { perStep, mediaPrefix } = summary.settings
  const { model, maxPixels } = summary.profile.vision
  const checkpoint = JSON.stringify(checkpointOf(summary))
  const processor = maxPixels ? ", processing_class=processor" : ""
  // Releases of transformers differ in which of the two limits they read.
  const processorLines = (kind: string, most: number) => [
    `processor = AutoProcessor.from_pretrained(${checkpoint}, max_pixels=${most}${kind === "GRPO" ? ', padding_side="left"' : ""})`,
    `processor.image_processor.size = {"shortest_edge": ${Math.min(most, PROCESSOR_MIN_PIXELS[model])}, "longest_edge": ${most}}`,
  ]
  const script = (kind: "SFT" | "GRPO", ...training: string[]) => {
    const names = tablePartitions(summary, kind.toLowerCase()).map(({ name }) => JSON.stringify(name))
    if (names.length === 0) return false
    return fenced("python", [
      "import os",
      "from datasets import concatenate_datasets, load_dataset",
      ...(maxPixels ? ["from transformers import AutoProcessor"] : []),
      `from trl import ${kind}Config, ${kind}Trainer`,
      "",
      `output = os.path.abspath("checkpoints/${kind.toLowerCase()}")`,
      `os.chdir(${JSON.stringify(mediaPrefix || "path/to/this/folder")})`,
      `rows = concatenate_datasets([load_dataset(os.getcwd(), name, split="train") for name in [${names.join(", ")}]])`,
      ...(maxPixels ? processorLines(kind, maxPixels) : []),
      ...training,
    ])
  }
  const sft = script(
    "SFT",
    `args = SFTConfig(output, max_length=None${perStep ? ", completion_only_loss=True" : ""})`,
    `SFTTrainer(${checkpoint}, args=args, train_dataset=rows${processor}).train()`,
  )
  const grpo = script(
    "GRPO",
    "",
    ...TEXT_SCORE,
    "def reward(completions, solution, **judge_only):",
    '    return [score(turns[-1]["content"], answer) for turns, answer in zip(completions, solution)]',
    "",
    "args = GRPOConfig(output, max_completion_length=4096)",
    `GRPOTrainer(${checkpoint}, reward, args=args, train_dataset=rows${processor}).train()`,
  )
  return paragraphs(
    `This needs \`datasets\` 4.7 or later, and a vision model. ${mediaNote(summary)}`,
    sft,
    sft && "The default `max_length` of 1024 would cut rows short.",
    sft &&
      (model === "qwen2.5-vl"
        ? "**This model's own chat template drops `tool_calls`.** Give `SFTConfig` a `chat_template_path` to one that renders them."
        : "The model's chat template must render `tool_calls`, as this one's does."),
    sft &&
      !perStep &&
      "TRL trains a vision model on every token, tool results too. Convert with `--per-step` to train on the assistant's turns alone.",
    grpo,
    grpo && `${TEXT_SCORE_NOTE} ${JUDGE_NOTE}`,
  )
}

function unconverted(row: Trajectory): Harm[] {
  const layout = layoutHarms(row)
  if (layout.length > 0) return layout
  const { typed, hasToolImage, hasVideo, roleOutside } = asWritten(row)
  const role = roleOutside("system", "user", "assistant", "tool")
  const hasImage = row.media.some(({ kind }) => kind === "image")
  return harms(
    [role, "role-refused", `The role "${role}" raises an error.`],
    [
      !typed && hasImage,
      "images-misplaced",
      "Every image is put at the start of the first user turn, and its <image> tag stays as text.",
    ],
    [typed && hasToolImage, "images-misplaced", "An image in a tool turn is not counted, which raises an error."],
    [hasImage && row.tools !== null, "tools-unseen", "The vision collator never shows the model the tool schemas."],
    [hasVideo, "video-unseen", "TRL reads no column of videos."],
  ).concat(reservedHarms(row))
}

// TRL's tasks are read as verl's.
const REWARD_COLUMNS = rewardColumns(({ dialect }) => dialect === "verl")

export const trlExporter: Exporter = {
  name: "trl",
  version: 3,
  takesColumns: true,
  trainer: { loader: "trl" },
  // Its vision collator trains on every token of `messages`.
  lossRule: ({ perStep }) => (perStep ? "unmasked turns" : "everything"),
  formats: ["parquet", "arrow", "jsonl"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place: ({ kind, videos }) => (videos ? { filtered: "video" } : [{ table: kind === "task" ? "grpo" : "sft" }]),
  tables: {
    sft: trajectoryTable(trlRows("trajectory")),
    grpo: withOwnColumns("task", REWARD_COLUMNS, taskTable(trlRows("task"))),
  },
  ownColumns: { task: REWARD_COLUMNS },
  usage,
  unconverted,
}
