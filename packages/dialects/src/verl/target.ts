import type { Trajectory } from "@trajmill/model/trajectory"
import type { ExportSummary, Harm, Target } from "../target.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import {
  command,
  EXAMPLE_LENGTH,
  EXAMPLE_MODEL,
  enterFolder,
  fenced,
  JUDGE_NOTE,
  mediaNote,
  paragraphs,
  shellWord,
} from "../trainer/card.ts"
import { MEDIA_TAGS } from "../trainer/reserved.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { byVideoForm, trajectoryTable } from "../trainer/tables.ts"
import { rlTable, sftRows } from "./rows.ts"

function usage(summary: ExportSummary): string {
  const filesOf = (table: string, training: boolean) =>
    summary.partitions
      .filter((part) => part.table === table && (part.split === "train") === training)
      .flatMap((part) => part.files)
  const listed = (key: string, files: string[]) => shellWord(`data.${key}_files=${JSON.stringify(files)}`)
  // verl joins its files into one table, so each schema needs a run of its own.
  const runs = (kind: string, program: string, flags: (table: string) => string[]) =>
    [kind, `${kind}-frames`]
      .filter((table) => filesOf(table, true).length > 0)
      .map((table) =>
        fenced("sh", [enterFolder(summary), command(program, listed("train", filesOf(table, true)), ...flags(table))]),
      )
  const sft = runs("sft", "torchrun --standalone --nproc-per-node=8 -m verl.trainer.sft_trainer", () => [
    `model.path=${EXAMPLE_MODEL} trainer.default_local_dir=$HOME/checkpoints`,
    `data.max_length=${EXAMPLE_LENGTH} data.max_token_len_per_gpu=${EXAMPLE_LENGTH} data.truncation=error`,
  ])
  const rl = runs("rl", "python -m verl.trainer.main_ppo algorithm.adv_estimator=grpo", (table) => [
    listed("val", filesOf(table, filesOf(table, false).length === 0)),
    `data.max_prompt_length=${EXAMPLE_LENGTH} data.max_response_length=4096 data.truncation=error`,
    `actor_rollout_ref.model.path=${EXAMPLE_MODEL} actor_rollout_ref.actor.use_dynamic_bsz=True`,
    `actor_rollout_ref.actor.ppo_max_token_len_per_gpu=${EXAMPLE_LENGTH + 4096}`,
    "actor_rollout_ref.rollout.name=vllm actor_rollout_ref.rollout.n=8",
    "reward.custom_reward_function.path=path/to/reward.py",
    "trainer.val_before_train=False trainer.default_local_dir=$HOME/checkpoints",
  ])
  return paragraphs(
    mediaNote(summary),
    ...sft,
    sft.length > 0 &&
      "Tool schemas and calls are already text. With a template that strips earlier reasoning, add " +
        "`data.ignore_input_ids_mismatch=True`: verl renders each turn alone, and so keeps it.",
    ...rl,
    rl.length > 0 &&
      "`reward.py` defines `compute_score(data_source, solution_str, ground_truth, extra_info)`. " +
        `${JUDGE_NOTE} For rollouts with tools, add \`actor_rollout_ref.rollout.agent.default_agent_loop=tool_agent\` and a tool config.`,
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

export const verlTarget: Target = {
  name: "verl",
  version: 2,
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
    rl: rlTable("files"),
    "rl-frames": rlTable("frames"),
    sft: trajectoryTable(sftRows("files")),
    "sft-frames": trajectoryTable(sftRows("frames")),
  },
  usage,
  unconverted,
}
