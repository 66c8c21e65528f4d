import { isObject } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import type { Turn } from "../conversation/turn.ts"
import { kindOf, TurnText } from "../conversation/turn.ts"
import { TurnParts } from "./parts.ts"
import { isItem } from "./responses.ts"
import type { Member, RowReading } from "./row-reading.ts"
import { hasRoleAsType, hasText, turnsOf, withReasoning } from "./turns.ts"

// Rows that have a question and a response under keys of their own, in place of a list of turns or after one.

export const TURNS_KEYS = ["conversations", "messages", "conversation", "texts", "prompt"]
export const QUESTION_KEYS = ["question", "query", "problem", "prompt", "instruction", "input"]
export const RESPONSE_KEYS = ["response", "completion", "output"]
export const ANSWER_KEYS = ["answer", "ground_truth", "solution"]

const isTurn = (value: unknown): boolean =>
  isObject(value) &&
  ("role" in value || "from" in value || Array.isArray(value.parts) || isItem(value) || hasRoleAsType(value))

/** Whether a value is one turn or several, and not the content of one. */
export const holdsTurns = (value: unknown): boolean => isTurn(Array.isArray(value) ? value[0] : value)

function turnFrom(row: RowReading, member: Member, role: "user" | "assistant"): Turn[] {
  const { owner, key, value, path } = member
  if (holdsTurns(value)) return turnsOf(row, member, role === "user")
  if (typeof value !== "object") return [{ role, content: owner.text(key) as string }]
  const isParts = Array.isArray(value) && value.length > 0 && value.every((part) => isObject(part) && "type" in part)
  if (isParts) {
    const read = new TurnParts(row, path)
    const parts = read.of(owner, key)
    return [
      { role, content: role === "assistant" ? withReasoning(parts, undefined) : parts, extra: read.extraWith(null) },
    ]
  }
  if (Array.isArray(value) && value.length === 1 && typeof value[0] === "string") return [{ role, content: value[0] }]
  if (Array.isArray(value) && value.length === 0)
    throw new BadRow("row-shape", `"${path}" is an empty list, so the row has no turn of the ${role}.`, path)
  throw new BadRow(
    "row-shape",
    `"${path}" is neither text, turns nor typed parts. A --read mapping or script can choose within it.`,
    path,
  )
}

export const RIVAL_QUESTIONS = "could each be the question"

export const isAsked = (value: unknown) => value !== ""

export function questionTurns(row: RowReading): Turn[] {
  const { values, mapping } = row
  const question = row.take("question", QUESTION_KEYS, isAsked)
  if (!question) {
    const key = mapping.messages ?? mapping.question
    const problem = key ? `has nothing under "${key}"` : 'has no list of turns under "messages", and no question'
    throw new BadRow("row-shape", `The row ${problem}.`, key ?? "messages")
  }
  const rival = QUESTION_KEYS.find((key) => key !== "input" && hasText(values[key]) && values[key] !== question.value)
  if (rival && !mapping.question)
    throw new BadRow("row-shape", `"${question.key}" and "${rival}" ${RIVAL_QUESTIONS}.`, rival)
  const asked = turnFrom(row, question, "user")
  const { input } = values
  // Alpaca's instruction and its input make one turn, joined as LLaMA-Factory and ms-swift join them.
  if (question.path === "instruction" && typeof question.value === "string" && typeof input === "string") {
    row.pass("input")
    if (input !== "") {
      row.note("input", "question")
      asked[0] = { role: "user", content: `${question.value}\n${input}` }
    }
  }
  return asked
}

const wordsOf = ({ content }: Turn): string => new TurnText(content).text

/** A response that begins with the user is the whole conversation. In a verbatim log, it must repeat the prompt. */
export function withResponse(
  row: RowReading,
  turns: ReadonlyArray<Turn>,
  response: Member,
  isVerbatim = false,
): Turn[] {
  const said = turnFrom(row, response, "assistant")
  const first = kindOf(said[0])
  const repeats = (turn: Turn, at: number): boolean => at < said.length && wordsOf(turn) === wordsOf(said[at] as Turn)
  const isWhole = (first === "user" || first === "system") && (!isVerbatim || turns.every(repeats))
  return isWhole ? said : [...turns, ...said]
}
