import type { Trajectory } from "@trajmill/model/trajectory"
import { TRAINING_COLUMNS } from "../conversation/traits.ts"
import type { Exporter, ExportSummary, Harm, PartitionSummary, Unused } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import {
  command,
  enterFolder,
  familySettings,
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
import { shippingForSft } from "../trainer/chat-format.ts"
import type { VideoForm } from "../trainer/media.ts"
import { trainingColumns, withOwnColumns } from "../trainer/own-columns.ts"
import { NO_PAIRS } from "../trainer/pair-table.ts"
import { tableFor, unlessAllIsMasked, unlessPartsAreMasked, unlessVideoIsUnknown } from "../trainer/placing.ts"
import { MEDIA_TAGS } from "../trainer/reserved.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { TEXT_SCORE, TEXT_SCORE_NOTE } from "../trainer/reward.ts"
import { trajectoryTable } from "../trainer/tables.ts"
import { rlSizes, sftSizes } from "./batches.ts"
import dataset from "./masked_dataset.py" with { type: "text" }
import { verlColumns, withDefaultAgent } from "./reward-columns.ts"
import { rlTable, sftRows } from "./rows.ts"

const RESPONSE_LENGTH = 4096
const STEPS_BETWEEN_SAVES = 50
const DATASET_FILE = "masked_dataset.py"

const REWARD_FILE = [
  ...TEXT_SCORE,
  "def compute_score(data_source, solution_str, ground_truth, extra_info=None, **others):",
  "    return score(solution_str, ground_truth)",
]

const rowsOf = ({ parts }: TrainingRun) => parts.reduce((sum, { rows }) => sum + rows, 0)

const listed = (key: string, parts: ReadonlyArray<PartitionSummary>) =>
  shellWord(`data.${key}_files=${JSON.stringify(parts.flatMap(({ files }) => files))}`)

// verl resumes from whatever it finds there, so runs must not share one.
const checkpoints = ({ name }: TrainingRun) => `trainer.default_local_dir=$HOME/checkpoints/${name}`

function sftCommand(run: TrainingRun, summary: ExportSummary): string {
  const length = maxLengthOf(summary)
  const { gpus, batch } = sftSizes(rowsOf(run))
  return command(
    `torchrun --standalone --nproc-per-node=${gpus} -m verl.trainer.sft_trainer`,
    listed("train", run.parts),
    `data.custom_cls.path=${DATASET_FILE} data.custom_cls.name=MaskedDataset`,
    `data.train_batch_size=${batch}`,
    `data.max_length=${length} data.max_token_len_per_gpu=${length} data.truncation=error`,
    `model.path=${summary.profile.checkpoint} ${checkpoints(run)}`,
  )
}

const heldOutOf = (run: TrainingRun, { partitions }: ExportSummary): PartitionSummary[] =>
  partitions.filter(({ table, split }) => table === run.name && split !== "train")

const VALIDATES_ON_TRAIN =
  "This run has no held-out rows, so its `data.val_files` names the train files. The validation score then says nothing about unseen tasks. Export with `--holdout`, or name the files of another export there."

function rlCommand(run: TrainingRun, summary: ExportSummary): string {
  const length = maxLengthOf(summary)
  const { rollouts, batch, update } = rlSizes(rowsOf(run))
  const heldOut = heldOutOf(run, summary)
  return command(
    "python -m verl.trainer.main_ppo algorithm.adv_estimator=grpo",
    listed("train", run.parts),
    listed("val", heldOut.length > 0 ? heldOut : run.parts),
    `data.train_batch_size=${batch} actor_rollout_ref.actor.ppo_mini_batch_size=${update}`,
    `data.max_prompt_length=${length} data.max_response_length=${RESPONSE_LENGTH} data.truncation=error`,
    `actor_rollout_ref.model.path=${summary.profile.checkpoint} actor_rollout_ref.actor.use_dynamic_bsz=True`,
    `actor_rollout_ref.actor.ppo_max_token_len_per_gpu=${length + RESPONSE_LENGTH}`,
    `actor_rollout_ref.rollout.name=vllm actor_rollout_ref.rollout.n=${rollouts}`,
    ...familySettings(summary, "verl"),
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
    `Keep \`data.custom_cls\`, which names a file in this folder. It takes masked turns out of the loss, and keeps the reasoning of every turn. verl's own class does neither. Tool schemas and calls are already text.`,
  )
  const aboutRl = paragraphs(
    "verl has scorers only for certain values of `data_source`, and stops on any other value. Save this as `~/text_reward.py`:",
    fenced("python", REWARD_FILE),
    TEXT_SCORE_NOTE,
    ...rl.flatMap((run) => [
      inFolder(rlCommand(run, summary)),
      heldOutOf(run, summary).length === 0 && VALIDATES_ON_TRAIN,
    ]),
    runsNote(rl),
    `${JUDGE_NOTE} For rollouts with tools, add \`actor_rollout_ref.rollout.agent.default_agent_loop=tool_agent\` and a tool config.`,
  )
  return paragraphs(
    mediaNote(summary),
    Boolean(summary.profile.vision.maxPixels ?? summary.profile.vision.maxFramePixels) &&
      "The limits on pixels are in the record of each image and video, since that is where verl reads them.",
    sft.length > 0 && aboutSft,
    rl.length > 0 && aboutRl,
    sft.length + rl.length > 0 &&
      "The batch sizes fit this export. verl drops a batch that is not full, so a batch size above the number of rows means no training at all.",
  )
}

const SFT_VIDEO: Unused = {
  filtered: "video",
  remedy: "Its SFT raises an error on a video, or times it wrongly. Use --to ms-swift or --to llama-factory.",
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

export const verlExporter: Exporter = {
  name: "verl",
  version: 6,
  takesColumns: true,
  trainer: { name: "verl" },
  formats: ["parquet"],
  mediaModes: ["files", "embed"],
  place(row, settings) {
    if (row.kind === "pair") return NO_PAIRS
    if (row.kind === "trajectory")
      return row.videos ? SFT_VIDEO : (unlessAllIsMasked(row) ?? unlessPartsAreMasked(row) ?? [{ table: "sft" }])
    // verl reads no video file from a row, but it does read frames.
    const showsFrames = settings.media === "embed" && settings.frames === "all" && row.videos === "both"
    return unlessVideoIsUnknown(row, settings) ?? [{ table: showsFrames ? "rl-frames" : tableFor("rl", row) }]
  },
  tables: {
    rl: tasks("files"),
    "rl-frames": tasks("frames"),
    sft: withOwnColumns("trajectory", OWN_COLUMNS.trajectory, trajectoryTable(sftRows)),
  },
  ownColumns: OWN_COLUMNS,
  companions: shippingForSft(DATASET_FILE, dataset),
  usage,
  imagesInPython(form) {
    if (form === "embed") return { expression: '[image["bytes"] for image in row["images"]]' }
    const images = form === "decoded" ? 'row["images"]' : '[image["image"] for image in row["images"]]'
    const frames = 'frame for video in row["videos"] if "sample_fps" in video for frame in video["video"]'
    return { expression: `${images} or [\n    ${frames}\n]` }
  },
  unconverted,
}
