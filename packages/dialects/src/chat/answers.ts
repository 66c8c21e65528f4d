import { isAcceptedList } from "../conversation/accepted-answers.ts"
import { ANSWER_KEYS } from "./flat.ts"
import { type Member, type RowReading, structuredJson } from "./row-reading.ts"

// Finds a row's answer for the judge.

const KEYS_BESIDE_TURNS = ["solution", "answer", "ground_truth"]
/** Of NeMo Gym's, OpenAI's and Bedrock's tasks, whose graders read them by these names. */
const GRADERS_KEYS = ["expected_answer", "reference_answer", "expected_action"]
export const ANSWER_LIST_KEYS = ["answers", "golden_answers"]

function answerIn(member: Member | undefined): string | null {
  if (!member) return null
  const { owner, key, value } = member
  return typeof value === "object" ? structuredJson(owner, key, false) : owner.text(key)
}

/** The answer, with its key left among the row's others. */
function keptAnswer(row: RowReading, member: Member | undefined): string | null {
  if (member) row.note(member.path, "answer")
  return answerIn(member)
}

/**
 * Trainers hand a task's other columns to the reward function, so a `prompt`'s answer stays among them too. So does a
 * list of accepted answers, which exports find there. `turnsKey` is absent for a flat row.
 */
export function answerOf(row: RowReading, turnsKey: string | undefined): string | null {
  const isUsual = row.mapping.answer === undefined
  const truth = isUsual ? row.fields.inner("reward_model")?.text("ground_truth") : null
  if (truth !== null && truth !== undefined) return truth
  const keys = turnsKey === undefined ? ANSWER_KEYS : KEYS_BESIDE_TURNS
  const member = row.find("answer", keys)
  if (!member)
    return keptAnswer(row, row.find("answer", ANSWER_LIST_KEYS, isAcceptedList) ?? row.find("answer", GRADERS_KEYS))
  if ((turnsKey === "prompt" && isUsual) || isAcceptedList(member.value)) return keptAnswer(row, member)
  return answerIn(row.take("answer", keys))
}

/** verl's dumps have a rollout's ground truth under `gts`. */
export const truthOf = (row: RowReading): string | null => keptAnswer(row, row.find("answer", ["gts"]))
