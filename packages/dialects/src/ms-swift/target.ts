import type { ExportSummary, Target } from "../target.ts"
import {
  command,
  EXAMPLE_LENGTH,
  EXAMPLE_MODEL,
  enterFolder,
  fenced,
  JUDGE_NOTE,
  jpegNote,
  mediaNote,
  paragraphs,
  shellWord,
  trainingParts,
} from "../trainer/card.ts"
import { byVideoForm, cannotEmbedInJsonl, taskTable, trajectoryTable } from "../trainer/tables.ts"
import { swiftRows } from "./rows.ts"
import { unconverted } from "./unconverted.ts"

function usage(summary: ExportSummary): string {
  const run = (kind: string, program: string, ...flags: string[]) => {
    const datasets = trainingParts(summary, kind).map(({ name }) => `"$PWD":${shellWord(name)}`)
    if (datasets.length === 0) return false
    const start = [`${program} --model ${EXAMPLE_MODEL}`, `--dataset ${datasets.join(" ")}`]
    return fenced("sh", [
      enterFolder(summary),
      command(...start, `--max_length ${EXAMPLE_LENGTH} --strict true`, ...flags),
    ])
  }
  const sft = run("sft", "swift sft", "--agent_template hermes --loss_scale default --output_dir ~/checkpoints")
  const grpo = run(
    "grpo",
    "swift rlhf --rlhf_type grpo",
    "--reward_funcs accuracy --truncation_strategy delete --output_dir ~/checkpoints",
  )
  return paragraphs(
    mediaNote(summary),
    jpegNote(summary),
    sft,
    sft &&
      "`--loss_scale default` trains on every assistant turn and keeps its reasoning; `last_round` can strip it. " +
        "`--strict true` makes an error of a row that fails or passes `--max_length`, which would otherwise be replaced without a word.",
    grpo,
    grpo && `Reward functions get \`solution\` and the other columns as keyword arguments. ${JUDGE_NOTE}`,
    summary.partitions.some(({ table }) => table.endsWith("-frames")) &&
      "ms-swift times every list of frames at one rate. Set the variable `FPS` to the rate in the `video_fps` column.",
  )
}

export const msSwiftTarget: Target = {
  name: "ms-swift",
  version: 2,
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place: (row) => byVideoForm(row.kind === "task" ? "grpo" : "sft", row),
  tables: {
    sft: trajectoryTable(swiftRows("files")),
    "sft-frames": trajectoryTable(swiftRows("frames")),
    grpo: taskTable(swiftRows("files")),
    "grpo-frames": taskTable(swiftRows("frames")),
  },
  usage,
  unconverted,
}
