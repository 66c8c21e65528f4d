import { byKind } from "@trajmill/model/pairs"
import { CHAT_STYLES } from "../chat/dialects.ts"
import { TRAINING_COLUMNS } from "../conversation/traits.ts"
import type { Exporter, ExportSummary } from "../exporter.ts"
import {
  command,
  enterFolder,
  familySettings,
  fenced,
  JUDGE_NOTE,
  jpegNote,
  maxLengthOf,
  mediaNote,
  paragraphs,
  runsNote,
  shellWord,
  type TrainingRun,
  tablePartitions,
  trainingRuns,
} from "../trainer/card.ts"
import { listedImagesInPython, type VideoForm } from "../trainer/media.ts"
import { chatOf, frameRangeOf } from "../trainer/model.ts"
import { rewardColumns, trainingColumns, withOwnColumns } from "../trainer/own-columns.ts"
import { pairTable, unlessSideIsUntrained } from "../trainer/pair-table.ts"
import { byFrameRate, unlessVideoIsUnknown } from "../trainer/placing.ts"
import { TEXT_SCORE, TEXT_SCORE_NOTE } from "../trainer/reward.ts"
import { cannotEmbedInJsonl, taskTable, trajectoryTable } from "../trainer/tables.ts"
import { SWIFT_PAIRS } from "./pairs.ts"
import { swiftRows } from "./rows.ts"
import { unconverted } from "./unconverted.ts"

const GENERATIONS = 8

const REWARD_PLUGIN = [
  "from swift.rewards import ORM, orms",
  ...TEXT_SCORE,
  "class TextAnswer(ORM):",
  "    def __call__(self, completions, solution, **judge_only):",
  "        return [score(reply, answer) for reply, answer in zip(completions, solution)]",
  "",
  'orms["text_answer"] = TextAnswer',
]

const ALLOW_FRAME_LISTS = [
  "",
  "# A rollout refuses a video that is a list of frames, although the template reads one.",
  "from swift.infer_engine.protocol import RolloutInferRequest",
  'RolloutInferRequest.__annotations__["videos"] = list',
]

/** The variables from which the model's loader takes its limits. */
function variablesOf({ profile }: ExportSummary, { frameRate }: TrainingRun): string[] {
  const { maxPixels } = profile.vision
  const frame = frameRangeOf(profile)
  return [
    ...(maxPixels ? [`MAX_PIXELS=${maxPixels}`] : []),
    // Without a lower minimum, it would ignore a limit that is under its usual one.
    ...(frame ? [`VIDEO_MIN_PIXELS=${frame.least}`, `VIDEO_MAX_PIXELS=${frame.most}`] : []),
    ...(frameRate ? [`FPS=${frameRate}`] : []),
  ]
}

function usage(summary: ExportSummary): string {
  const commands = (runs: ReadonlyArray<TrainingRun>, program: string, ...flags: string[]) =>
    runs.map((run) =>
      fenced("sh", [
        enterFolder(summary),
        command(
          [...variablesOf(summary, run), program, `--model ${summary.profile.checkpoint} --use_hf true`].join(" "),
          ...familySettings(summary, "ms-swift"),
          `--dataset ${run.parts.map(({ name }) => `"$PWD":${shellWord(name)}`).join(" ")}`,
          `--max_length ${maxLengthOf(summary)} --strict true`,
          ...flags,
          `--output_dir ~/checkpoints/${run.name}`,
        ),
      ]),
    )
  const lossScale = chatOf(summary.profile).reasoning.empty ? "default+ignore_empty_think" : "default"
  const lossFlags = `--loss_scale ${lossScale}${summary.settings.hasWeights ? " --is_binary_loss_scale false" : ""}`
  const sft = trainingRuns(summary, "sft")
  const grpo = trainingRuns(summary, "grpo")
  const aboutSft = paragraphs(
    ...commands(sft, "swift sft", lossFlags),
    runsNote(sft),
    "`--loss_scale default` trains on every assistant turn and keeps its reasoning; `last_round` can strip it. " +
      "`--strict true` stops at a row that cannot be encoded or is longer than `--max_length`. Without it, ms-swift silently replaces that row.",
  )
  const aboutGrpo = paragraphs(
    "ms-swift's own `accuracy` reward checks mathematics, and cannot tell one text answer from another. Save this as `~/text_reward.py`:",
    fenced("python", [
      ...REWARD_PLUGIN,
      ...(tablePartitions(summary, "grpo-frames").length > 0 ? ALLOW_FRAME_LISTS : []),
    ]),
    TEXT_SCORE_NOTE,
    ...commands(
      grpo,
      "swift rlhf --rlhf_type grpo",
      "--external_plugins ~/text_reward.py --reward_funcs text_answer --truncation_strategy delete",
      // A step must hold all of a task's generations, which by default takes as many GPUs.
      `--num_generations ${GENERATIONS} --gradient_accumulation_steps ${GENERATIONS}`,
    ),
    runsNote(grpo),
    `Reward functions get \`solution\` and the other columns as keyword arguments. ${JUDGE_NOTE}`,
  )
  const dpo = trainingRuns(summary, "dpo")
  const aboutDpo = paragraphs(
    ...commands(dpo, "swift rlhf --rlhf_type dpo", lossFlags),
    "Keep `--loss_scale`: by default, DPO scores only the last round, so earlier tool calls would not count.",
  )
  return paragraphs(
    mediaNote(summary),
    jpegNote(summary),
    sft.length > 0 && aboutSft,
    grpo.length > 0 && aboutGrpo,
    dpo.length > 0 && aboutDpo,
  )
}

const OWN_COLUMNS = {
  trajectory: trainingColumns(TRAINING_COLUMNS["ms-swift"]),
  task: rewardColumns(({ dialect }) => dialect in CHAT_STYLES, TRAINING_COLUMNS["ms-swift"]),
}
const sftTable = (form: VideoForm) =>
  withOwnColumns("trajectory", OWN_COLUMNS.trajectory, trajectoryTable(swiftRows(form)))
const grpoTable = (form: VideoForm) => withOwnColumns("task", OWN_COLUMNS.task, taskTable(swiftRows(form)))

export const msSwiftExporter: Exporter = {
  name: "ms-swift",
  version: 5,
  takesColumns: true,
  trainer: { name: "ms-swift" },
  formats: ["parquet", "jsonl", "arrow"],
  mediaModes: ["files", "embed"],
  objection: cannotEmbedInJsonl,
  place: (row, settings) =>
    unlessVideoIsUnknown(row, settings) ??
    (row.kind === "pair" ? unlessSideIsUntrained(row) : undefined) ??
    byFrameRate(byKind(row.kind, { trajectory: "sft", task: "grpo", pair: "dpo" }), row),
  tables: {
    sft: sftTable("files"),
    "sft-frames": sftTable("frames"),
    grpo: grpoTable("files"),
    "grpo-frames": grpoTable("frames"),
    dpo: pairTable(swiftRows("files"), SWIFT_PAIRS),
  },
  ownColumns: OWN_COLUMNS,
  usage,
  imagesInPython: listedImagesInPython,
  unconverted,
}
