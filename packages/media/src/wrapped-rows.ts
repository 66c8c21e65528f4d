import { flat } from "@trajmill/dialects/chat/dialects"
import { holdsTurns, QUESTION_KEYS } from "@trajmill/dialects/chat/flat"
import { meaningOfKey } from "@trajmill/dialects/chat/key-meanings"
import { promptsIn } from "@trajmill/dialects/chat/nested-prompts"
import { isMediaText } from "@trajmill/dialects/conversation/suspicions"
import { dialectOfRecords } from "@trajmill/dialects/registry/dialects"
import type { TopMember } from "@trajmill/io/json/members"
import { isObject, printJson } from "@trajmill/io/json/values"

// A file that is one JSON object may be a row, a program's settings, or a wrapper around a list of rows.

const ROWS_KEY =
  /^(?:data|dataset|samples|rows|records|examples|items|instances|entries|annotations|questions|results|episodes|rollouts|trajectories|tasks)$/i
const CONTEXT_KEYS = [...QUESTION_KEYS, "goal", "context", "passage", "article"]

function holdsRows({ key, isList, first }: TopMember): boolean {
  const values = first.map(({ value }) => value).filter(isObject)
  if (!isList || values.length === 0 || holdsTurns(values[0])) return false
  const dialect = dialectOfRecords(values)
  // Questions with their answers may as well be the exchanges of one conversation.
  return ROWS_KEY.test(key) || (dialect !== undefined && dialect !== flat)
}

const promptsOf = ({ key, isList, first }: TopMember): string[] =>
  isList ? [] : Array.from(promptsIn(first[0]?.value, [key]), ({ text }) => text)

/** Whether rows that were read without this member would lack something that the model was shown. */
function belongsToRows(member: TopMember): boolean {
  const { key, first } = member
  const isShown = CONTEXT_KEYS.includes(key) || (meaningOfKey(key) !== null && promptsOf(member).length === 0)
  return first.some(({ value }) => value && (isShown || (typeof value === "string" && isMediaText(value))))
}

const SYSTEM_TURN = /"(?:role|from)":"(?:system|developer)"/

/** Whether some row has no system turn, and does not quote the prompt either. */
const isLackedBy = ({ first }: TopMember, prompt: string): boolean =>
  first
    .map(({ value }) => printJson(value))
    .some((json) => !SYSTEM_TURN.test(json) && !json.includes(JSON.stringify(prompt.trim()).slice(1, -1)))

export interface WrappedRows {
  readonly rows: TopMember
  /** The system prompt that the wrapper has for all of them, as a JSON object of keys for each row. */
  readonly facts?: string
}

/** The one member that has the rows, if the others only describe them. */
export function wrappedRowsOf(members: ReadonlyArray<TopMember>): WrappedRows | undefined {
  const lists = members.filter(holdsRows)
  const known = lists.filter(({ first }) => dialectOfRecords(first.map(({ value }) => value)))
  const [rows, rival] = known.length > 0 ? known : lists
  const isPlain = members.every((member) => member === rows || (member.key !== rows?.key && !belongsToRows(member)))
  if (!rows || rival || !isPlain) return undefined
  const [prompt, otherPrompt] = new Set(members.flatMap(promptsOf).filter((one) => isLackedBy(rows, one)))
  return otherPrompt ? undefined : { rows, facts: prompt && JSON.stringify({ system_prompt: prompt }) }
}
