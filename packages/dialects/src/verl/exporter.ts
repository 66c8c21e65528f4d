import type { Trajectory } from "@trajmill/model/trajectory"
import { TRAINING_COLUMNS } from "../conversation/traits.ts"
import type { Exporter, ExportSummary, Harm, PartitionSummary } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import {
  checkpointOf,
  command,
  enterFolder,
  fenced,
  JUDGE_NOTE,
  maxLengthOf,
  mediaNote,
  paragraphs,
  runsNote,
  shellWord,
  type TrainingRun,
  trainingRuns,
} from "../trainer/card.ts"
import type { VideoForm } from "../trainer/media.ts"
import { trainingColumns, withOwnColumns } from "../trainer/own-columns.ts"
import { MEDIA_TAGS } from "../trainer/reserved.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { TEXT_SCORE, TEXT_SCORE_NOTE } from "../trainer/reward.ts"
import { byVideoForm, trajectoryTable } from "../trainer/tables.ts"
import { rlSizes, sftSizes } from "./batches.ts"
import { verlColumns, withDefaultAgent } from "./reward-columns.ts"
import { rlTable, sftRows } from "./rows.ts"

const RESPONSE_LENGTH = 4096
const STEPS_BETWEEN_SAVES = 50

const REWARD_FILE = [
  ...TEXT_SCORE,
  "def compute_score(data_source, solution_str, ground_truth, extra_info=None, **others):",
  "    return score(solution_str, ground_truth)",
]

const rowsOf = ({ parts }: TrainingRun) => parts.reduce((sum, { rows }) => sum + rows, 0)

const listed = (key: string, parts: ReadonlyArray<PartitionSummary>) =>
  shellWord(`data.${key}_files=${JSON.stringify(parts.flatMap(({ files }) => files))}`)

// verl resumes from whatever it finds there, so runs must not share one.
const checkpoints = ({ table }: TrainingRun) => `trainer.default_local_dir=$HOME/checkpoints/${table}`

function sftCommand(run: TrainingRun, summary: ExportSummary): string {
  const length = maxLengthOf(summary)
  const { gpus, batch } = sftSizes(rowsOf(run))
  return command(
    `torchrun --standalone --nproc-per-node=${gpus} -m verl.trainer.sft_trainer`,
    listed("train", run.parts),
    `data.train_batch_size=${batch}`,
    `data.max_length=${length} data.max_token_len_per_gpu=${length} data.truncation=error`,
    `model.path=${checkpointOf(summary)} ${checkpoints(run)}`,
  )
}

function rlCommand(run: TrainingRun, summary: ExportSummary): string {
  const [{ partitions }, length] = [summary, maxLengthOf(summary)]
  const { rollouts, batch, update } = rlSizes(rowsOf(run))
  const heldOut = partitions.filter(({ table, split }) => table === run.table && split !== "train")
  return command(
    "python -m verl.trainer.main_ppo algorithm.adv_estimator=grpo",
    listed("train", run.parts),
    listed("val", heldOut.length > 0 ? heldOut : run.parts),
    `data.train_batch_size=${batch} actor_rollout_ref.actor.ppo_mini_batch_size=${update}`,
    `data.max_prompt_length=${length} data.max_response_length=${RESPONSE_LENGTH} data.truncation=error`,
    `actor_rollout_ref.model.path=${checkpointOf(summary)} actor_rollout_ref.actor.use_dynamic_bsz=True`,
    `actor_rollout_ref.actor.ppo_max_token_len_per_gpu=${length + RESPONSE_LENGTH}`,
    `actor_rollout_ref.rollout.name=vllm actor_rollout_ref.rollout.n=${rollouts}`,
    "reward.custom_reward_function.path=$HOME/text_reward.py",
    // By default it saves nothing, not even after the last step.
    `trainer.val_before_train=False trainer.save_freq=${STEPS_BETWEEN_SAVES} ${checkpoints(run)}`,
  )
}

function usage(summary: ExportSummary): string {
  const inFolder = (line: string) => fenced("sh", [enterFolder(summary), line])
  const sft = trainingRuns(summary, "sft")
  const rl = trainingRuns(summary, "rl")
  const aboutSft = paragraphs(
    ...sft.map((run) => inFolder(sftCommand(run, summary))),
    runsNote(sft),
    "Tool schemas and calls are already text. With a template that strips earlier reasoning, add " +
      "`data.ignore_input_ids_mismatch=True`: verl renders each turn alone, and so keeps it.",
  )
  const aboutRl = paragraphs(
    "verl's own scorers are each for one `data_source`, and it stops at any other. Save this as `~/text_reward.py`:",
    fenced("python", REWARD_FILE),
    TEXT_SCORE_NOTE,
    ...rl.map((run) => inFolder(rlCommand(run, summary))),
    runsNote(rl),
    `${JUDGE_NOTE} For rollouts with tools, add \`actor_rollout_ref.rollout.agent.default_agent_loop=tool_agent\` and a tool config.`,
  )
  return paragraphs(
    mediaNote(summary),
    summary.settings.maxPixels !== undefined &&
      `Each image's record has \`max_pixels: ${summary.settings.maxPixels}\`, since that is where verl reads it.`,
    sft.length > 0 && aboutSft,
    rl.length > 0 && aboutRl,
    sft.length + rl.length > 0 &&
      "The batch sizes fit this export. verl drops a batch that is not full, so one larger than the export leaves no step to train.",
  )
}

function unconverted(row: Trajectory): Harm[] {
  const layout = layoutHarms(row)
  if (layout.length > 0) return layout
  const { hasLiteral, roleOutside } = asWritten(row)
  const role = roleOutside("system", "user", "assistant", "tool")
  const literal = MEDIA_TAGS.find(hasLiteral)
  return harms(
    [
      row.kind === "task" ? row.dialect !== "verl" : row.dialect === "sharegpt",
      "layout-unreadable",
      `verl needs the turns under "${row.kind === "task" ? "prompt" : "messages"}", each with a role and a content.`,
    ],
    [role, "turns-skipped", `Chat templates skip a turn whose role is "${role}", and verl computes no loss for it.`],
    [
      literal && row.media.length > 0,
      "literal-tag",
      `A literal <${literal}> counts as a media slot, and the mismatch raises an error.`,
    ],
  ).concat(reservedHarms(row))
}

const OWN_COLUMNS = { task: verlColumns, trajectory: trainingColumns(TRAINING_COLUMNS.verl) }
const tasks = (form: VideoForm) => withDefaultAgent(withOwnColumns("task", OWN_COLUMNS.task, rlTable(form)))
const trajectories = (form: VideoForm) =>
  withOwnColumns("trajectory", OWN_COLUMNS.trajectory, trajectoryTable(sftRows(form)))

export const verlExporter: Exporter = {
  name: "verl",
  version: 4,
  takesColumns: true,
  trainer: { loader: "verl" },
  lossRule: () => "assistant",
  formats: ["parquet"],
  mediaModes: ["files", "embed"],
  objection: ({ perStep }) =>
    perStep
      ? "masks tool results itself, and trains on every assistant turn of a row; leave out --per-step, or use --to trl"
      : undefined,
  place(row, { media, frames }) {
    if (row.kind === "trajectory") return byVideoForm("sft", row)
    // verl reads no video file from a row, but it does read frames.
    const showsFrames = media === "embed" && frames === "all" && row.videos === "both"
    return showsFrames ? [{ table: "rl-frames" }] : byVideoForm("rl", row)
  },
  tables: {
    rl: tasks("files"),
    "rl-frames": tasks("frames"),
    sft: trajectories("files"),
    "sft-frames": trajectories("frames"),
  },
  ownColumns: OWN_COLUMNS,
  usage,
  unconverted,
}
