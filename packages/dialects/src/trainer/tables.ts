import type { Columns } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import { wasFound } from "@trajmill/model/found-keys"
import { partMasksOf } from "@trajmill/model/masks"
import type { Trajectory } from "@trajmill/model/trajectory"
import { trainedReplies } from "../conversation/replies.ts"
import { keysIn, noteDroppedKeys, unreadTurnKeys } from "../conversation/turn-keys.ts"
import type { Exporter, ExportSettings, Table } from "../exporter.ts"
import { withOwnSyntaxAsked } from "./asked-syntax.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import { conversationOf } from "./conversation.ts"
import { type Dialogue, dialogueOf, type Turn } from "./dialogue.ts"
import { JUDGE_COLUMNS, judgeFields } from "./judge.ts"
import { endingOnAssistant, withoutClosingUser } from "./reshape.ts"

/** Writes what the model sees. It is given a `Dialogue`, which holds nothing of the judge's. */
export interface PromptWriter {
  /** It can give a part of a turn a share of the loss of its own. */
  readonly masksParts?: true
  /** The unknown keys that its trainer reads, and that are written as own columns. */
  readonly keeps?: ReadonlyArray<string>
  /** Changes a whole trajectory, before it is cut into steps. */
  reshape?(dialogue: Dialogue, context: TrainerContext): Dialogue
  columns(settings: ExportSettings): Columns
  write(dialogue: Dialogue, context: TrainerContext): Promise<TableRecord>
}

/** Names what the record will lack. A task's own keys all go to the judge. */
export function checkUnknownKeys(
  row: Trajectory,
  { keeps = [], masksParts }: Partial<PromptWriter>,
  context: TrainerContext,
): void {
  const hasGroundingTag = () =>
    row.messages.some(({ parts }) => parts.some((part) => "text" in part && /<(bbox|ref-object)>/.test(part.text)))
  const others = keysIn(row.extra).filter((key) => !wasFound(row, key) && (row.kind === "task" || !keeps.includes(key)))
  const lacksObjects = !keeps.includes("objects") && [...others, ...keysIn(row.targets?.extra)].includes("objects")
  if (lacksObjects && hasGroundingTag())
    throw impossible('The row fills its <bbox> or <ref-object> tags from "objects", which only ms-swift reads.')
  if (row.kind !== "task" && row.targets !== null) others.push("targets")
  noteDroppedKeys(others.concat(unreadTurnKeys(row.messages, masksParts)), context)
}

/** The dialogue up to each assistant turn that is trained on, with the earlier ones masked. */
function stepsOf(whole: Dialogue, context: TrainerContext) {
  const dialogue = endingOnAssistant(whole, context)
  const history = dialogue.turns.map((turn): Turn => (turn.role === "assistant" ? { ...turn, masked: true } : turn))
  const replies = trainedReplies(dialogue.turns, (turn) => "masked" in turn && turn.masked)
  const steps = replies.map(({ at, step }) => ({
    step,
    dialogue: { ...dialogue, turns: [...history.slice(0, at), dialogue.turns[at] as Turn] },
  }))
  if (steps.length === 0)
    throw impossible("Every assistant turn is masked from the loss, so there is no step to write.")
  return steps
}

export function promptOf(row: Trajectory, context: TrainerContext): Dialogue {
  const whole = dialogueOf(conversationOf(row, context.settings), context, partMasksOf(row))
  const dialogue = row.kind === "task" ? whole : withoutClosingUser(whole, context)
  return context.settings.vision ? withOwnSyntaxAsked(dialogue, context) : dialogue
}

/** Finished trajectories, whole or a step at a time. */
export const trajectoryTable = (writer: PromptWriter): Table => ({
  columns: (settings) => ({
    id: "string",
    ...(settings.perStep ? { step: "int64" } : {}),
    ...writer.columns(settings),
  }),
  async render(row, context) {
    checkUnknownKeys(row, writer, context)
    const given = promptOf(row, context)
    const whole = writer.reshape?.(given, context) ?? given
    if (!context.settings.perStep) return [{ id: row.id, ...(await writer.write(whole, context)) }]
    const records: TableRecord[] = []
    for (const { step, dialogue } of stepsOf(whole, context))
      records.push({ id: row.id, step, ...(await writer.write(dialogue, context)) })
    return records
  },
})

/** RL tasks, for trainers that hand every column but the prompt to the reward functions. */
export const taskTable = (writer: PromptWriter): Table => ({
  columns: (settings) => ({ id: "string", ...writer.columns(settings), solution: "string", ...JUDGE_COLUMNS }),
  async render(row, context) {
    checkUnknownKeys(row, writer, context)
    return [
      {
        ...(await writer.write(promptOf(row, context), context)),
        solution: row.targets?.answer ?? null,
        ...judgeFields(row, context),
      },
    ]
  },
})

const ALL_HELD_OUT =
  "This export has no train rows, so there is nothing to train on. Load a config and a split of the table below to " +
  "evaluate. To train on a source's held-out rows, give `--read` a mapping with `split: null`."

/** A trainer must learn neither an answer that its source marks as unwanted, nor a row that is held out. */
export const forTraining = (exporter: Exporter): Exporter => ({
  ...exporter,
  place: (row, settings) =>
    row.traits?.includes("unwanted") ? { filtered: "unwanted-answer" } : exporter.place(row, settings),
  usage(summary) {
    const { partitions } = summary
    const isAllHeldOut = partitions.length > 0 && partitions.every(({ split }) => split !== "train")
    return isAllHeldOut ? ALL_HELD_OUT : exporter.usage(summary)
  },
})

export const cannotEmbedInJsonl = ({ format, media }: ExportSettings) =>
  media === "embed" && format === "jsonl"
    ? "cannot embed media in JSONL; use --format parquet, or --media files"
    : undefined
