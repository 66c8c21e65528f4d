import { flat } from "@trajmill/dialects/chat/dialects"
import { holdsTurns, QUESTION_KEYS } from "@trajmill/dialects/chat/flat"
import { meaningOfKey } from "@trajmill/dialects/chat/key-meanings"
import { isMediaText } from "@trajmill/dialects/conversation/suspicions"
import { dialectOfRecords } from "@trajmill/dialects/registry/dialects"
import type { TopMember } from "@trajmill/io/json/members"
import { isObject } from "@trajmill/io/json/values"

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

/** Whether rows that were read without this member would lack something that the model was shown. */
const belongsToRows = ({ key, first }: TopMember): boolean =>
  first.some(
    ({ value }) =>
      value &&
      (meaningOfKey(key) !== null || CONTEXT_KEYS.includes(key) || (typeof value === "string" && isMediaText(value))),
  )

/** The one member that has the rows, if the others only describe them. */
export function wrappedRowsOf(members: ReadonlyArray<TopMember>): TopMember | undefined {
  const lists = members.filter(holdsRows)
  const known = lists.filter(({ first }) => dialectOfRecords(first.map(({ value }) => value)))
  const [rows, rival] = known.length > 0 ? known : lists
  const isPlain = members.every((member) => member === rows || (member.key !== rows?.key && !belongsToRows(member)))
  return rival || !isPlain ? undefined : rows
}
