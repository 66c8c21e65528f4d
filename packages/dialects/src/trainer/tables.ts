import { memberTexts } from "@trajmill/io/json/text"
import type { Columns } from "@trajmill/io/tables/columns"
import type { TableRecord } from "@trajmill/io/tables/format"
import { BadRow, quote } from "@trajmill/model/finding"
import { partMasksOf } from "@trajmill/model/masks"
import type { Trajectory } from "@trajmill/model/trajectory"
import type { ExportSettings, RowLabels, Table } from "../exporter.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import { conversationOf } from "./conversation.ts"
import { type Dialogue, dialogueOf, type Turn } from "./dialogue.ts"
import { JUDGE_COLUMNS, judgeFields } from "./judge.ts"
import { endingOnAssistant } from "./reshape.ts"

/** Each step repeats all before it, so a row's records grow with the square of its turns. */
export const MAX_STEPS = 500

/** Writes what the model sees. It is given a `Dialogue`, which holds nothing of the judge's. */
export interface PromptWriter {
  /** It can take a turn's prose, or one of its calls, out of the loss. */
  readonly masksCalls?: true
  columns(settings: ExportSettings): Columns
  write(dialogue: Dialogue, context: TrainerContext): Promise<TableRecord>
}

function checkUnknownKeys(row: Trajectory, { changed }: TrainerContext) {
  if (row.extra === null) return
  const others = [...memberTexts(row.extra)].filter(([, value]) => value !== "null").map(([key]) => key)
  const hasGroundingTag = () =>
    row.messages.some(({ parts }) => parts.some((part) => "text" in part && /<(bbox|ref-object)>/.test(part.text)))
  if (others.includes("objects") && hasGroundingTag()) {
    throw impossible('The row fills its <bbox> or <ref-object> tags from "objects", which no export carries.')
  }
  if (others.length > 0) changed("keys-dropped", `Left out: ${quote(others.join(", "))}.`)
}

function noteLostPartMasks({ turns }: Dialogue, { masksCalls }: PromptWriter, { changed }: TrainerContext) {
  const isLost = (turn: Turn) =>
    turn.role === "assistant" &&
    (masksCalls
      ? turn.maskedProse === "some"
      : turn.maskedProse !== undefined || turn.calls.some(({ masked }) => masked))
  if (turns.some(isLost))
    changed("part-mask-dropped", "The source masks a part of a turn from the loss, and this trainer will train on it.")
}

/** The dialogue up to each assistant turn that is trained on, with the earlier ones masked. */
function stepsOf(whole: Dialogue, context: TrainerContext) {
  const dialogue = endingOnAssistant(whole, context)
  const history = dialogue.turns.map((turn): Turn => (turn.role === "assistant" ? { ...turn, masked: true } : turn))
  const own = [...dialogue.turns.entries()].filter(([, turn]) => turn.role === "assistant")
  if (own.length > MAX_STEPS)
    throw new BadRow("limit-exceeded", `The row has ${own.length} assistant turns; --per-step takes ${MAX_STEPS}.`)
  const steps = own.flatMap(([at, turn], step) =>
    "masked" in turn && turn.masked
      ? []
      : [{ step, dialogue: { ...dialogue, turns: [...history.slice(0, at), turn] } }],
  )
  if (steps.length === 0)
    throw impossible("Every assistant turn is masked from the loss, so there is no step to write.")
  return steps
}

export const promptOf = (row: Trajectory, context: TrainerContext): Dialogue =>
  dialogueOf(conversationOf(row, context.settings), context, partMasksOf(row))

/** Finished trajectories, whole or a step at a time. */
export const trajectoryTable = (writer: PromptWriter): Table => ({
  columns: (settings) => ({
    id: "string",
    ...(settings.perStep ? { step: "int64" } : {}),
    ...writer.columns(settings),
  }),
  async render(row, context) {
    checkUnknownKeys(row, context)
    const whole = promptOf(row, context)
    noteLostPartMasks(whole, writer, context)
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
  render: async (row, context) => [
    {
      ...(await writer.write(promptOf(row, context), context)),
      solution: row.targets?.answer ?? null,
      ...judgeFields(row, context),
    },
  ],
})

/** A row's table, where those whose videos are lists of frames have their own. */
export const byVideoForm = (table: string, { videos }: RowLabels) => [
  { table: videos === "frames" ? `${table}-frames` : table },
]

export const cannotEmbedInJsonl = ({ format, media }: ExportSettings) =>
  media === "embed" && format === "jsonl"
    ? "cannot embed media in JSONL; use --format parquet, or --media files"
    : undefined
