import { byKind } from "@trajmill/model/pairs"
import type { Trajectory } from "@trajmill/model/trajectory"
import type { Exporter, ExportSummary, Harm } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import { fenced, JUDGE_NOTE, mediaNote, paragraphs, tablePartitions } from "../trainer/card.ts"
import { shippingForSft } from "../trainer/chat-format.ts"
import { familyOf, setupOf } from "../trainer/model.ts"
import { rewardColumns, withOwnColumns } from "../trainer/own-columns.ts"
import { lastTurnsApart, pairTable, unlessSidesAreOneTurn } from "../trainer/pair-table.ts"
import { unlessAllIsMasked, unlessPartsAreMasked } from "../trainer/placing.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { TEXT_SCORE, TEXT_SCORE_NOTE } from "../trainer/reward.ts"
import { cannotEmbedInJsonl, taskTable, trajectoryTable } from "../trainer/tables.ts"
import collator from "./masked_collator.py" with { type: "text" }
import { trlRows } from "./rows.ts"

/** Loads the model's processor, with the export's limit on pixels. */
function processorLines({ profile }: ExportSummary, options: string): string[] {
  const load = (limit: string): string =>
    `processor = AutoProcessor.from_pretrained(${JSON.stringify(profile.checkpoint)}${limit}${options})`
  const range = profile.vision.maxPixels ? familyOf(profile).images.pixelRange?.(profile.vision) : undefined
  if (!range) return [load("")]
  // Releases of transformers differ in which of the two limits they read.
  return [
    load(`, max_pixels=${range.most}`),
    `processor.image_processor.size = {"shortest_edge": ${range.least}, "longest_edge": ${range.most}}`,
  ]
}

function usage(summary: ExportSummary): string {
  const checkpoint = JSON.stringify(summary.profile.checkpoint)
  const script = (kind: "SFT" | "GRPO" | "DPO", ...training: string[]) => {
    const names = tablePartitions(summary, kind.toLowerCase()).map(({ name }) => JSON.stringify(name))
    if (names.length === 0) return false
    return fenced("python", [
      "import os",
      ...(kind === "SFT" ? ["import sys"] : []),
      "from datasets import concatenate_datasets, load_dataset",
      "from transformers import AutoProcessor",
      `from trl import ${kind}Config, ${kind}Trainer`,
      "",
      `output = os.path.abspath("checkpoints/${kind.toLowerCase()}")`,
      `os.chdir(${JSON.stringify(summary.settings.mediaPrefix || "path/to/this/folder")})`,
      `rows = concatenate_datasets([load_dataset(os.getcwd(), name, split="train") for name in [${names.join(", ")}]])`,
      ...processorLines(summary, kind === "GRPO" ? ', padding_side="left"' : ""),
      "",
      ...training,
    ])
  }
  const sft = script(
    "SFT",
    "sys.path.insert(0, os.getcwd())",
    "from masked_collator import MaskedCollator",
    "",
    "args = SFTConfig(output, max_length=None)",
    `SFTTrainer(${checkpoint}, args=args, train_dataset=rows, processing_class=processor, data_collator=MaskedCollator(processor)).train()`,
  )
  const grpo = script(
    "GRPO",
    ...TEXT_SCORE,
    "def reward(completions, solution, **judge_only):",
    '    return [score(turns[-1]["content"], answer) for turns, answer in zip(completions, solution)]',
    "",
    "args = GRPOConfig(output, max_completion_length=4096)",
    `GRPOTrainer(${checkpoint}, reward, args=args, train_dataset=rows, processing_class=processor).train()`,
  )
  const dpo = script(
    "DPO",
    "args = DPOConfig(output, max_length=None)",
    `DPOTrainer(${checkpoint}, args=args, train_dataset=rows, processing_class=processor).train()`,
  )
  return paragraphs(
    `This needs \`datasets\` 4.7 or later, and a vision model. ${mediaNote(summary)}`,
    sft,
    sft &&
      "Keep the `data_collator`, which is in this folder. It trains on the assistant's unmasked turns alone, and keeps their reasoning. TRL's own trains a vision model on every token.",
    grpo,
    grpo && `${TEXT_SCORE_NOTE} ${JUDGE_NOTE}`,
    dpo,
    dpo && "Keep `max_length=None`. The default of 1024 tokens would cut rows short without a word.",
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
  version: 5,
  takesColumns: true,
  trainer: { name: "trl" },
  formats: ["parquet", "arrow", "jsonl"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place(row, settings) {
    if (row.videos) return { filtered: "video", remedy: "It reads no video. Use --to ms-swift." }
    if (row.kind === "task" && setupOf(settings, "trl").refusesTasks)
      return { filtered: "rl-task", remedy: `Its GRPO fails on ${familyOf(settings).name}. Use --to ms-swift.` }
    const unused =
      row.kind === "pair" ? unlessSidesAreOneTurn(row) : (unlessAllIsMasked(row) ?? unlessPartsAreMasked(row))
    return unused ?? [{ table: byKind(row.kind, { trajectory: "sft", task: "grpo", pair: "dpo" }) }]
  },
  tables: {
    sft: trajectoryTable(trlRows("trajectory")),
    grpo: withOwnColumns("task", REWARD_COLUMNS, taskTable(trlRows("task"))),
    dpo: pairTable(trlRows("trajectory"), lastTurnsApart("messages", "prompt", true)),
  },
  ownColumns: { task: REWARD_COLUMNS },
  companions: shippingForSft("masked_collator.py", collator),
  usage,
  unconverted,
}
