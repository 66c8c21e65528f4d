import { createHash } from "node:crypto"
import { elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import { joinSides, type Mismatch } from "../conversation/sides.ts"
import type { Draft, DraftMedia, FiledRecord } from "../dialect.ts"
import type { Mapping } from "../mapping.ts"
import { ANSWER_KEYS, QUESTION_KEYS, RESPONSE_KEYS, TURNS_KEYS } from "./flat.ts"
import { keysMeaning, meaningOfKey } from "./key-meanings.ts"
import { listOf } from "./media.ts"

// Reads a preference pair as two trajectories, each with the usual keys, and joins them.

type Values = Readonly<Record<string, unknown>>

const LOSER = /rejected|reject|dispreferred|non_?preferred|losing|loser|negative/i
const WINNERS = ["chosen", "Chosen", "accepted", "accept", "preferred", "winning", "winner", "positive"]

const isGiven = (value: unknown): boolean => value !== null && value !== undefined

/** The keys of a pair's sides, if each has one of its own. */
export function sideKeysOf(values: Values): { readonly chosen: string; readonly rejected: string } | undefined {
  for (const key in values) {
    if (meaningOfKey(key) !== "rejected" || !isGiven(values[key])) continue
    const chosen = WINNERS.map((word) => key.replace(LOSER, word)).find((name) => isHalf(values, name))
    if (chosen !== undefined) return { chosen, rejected: key }
  }
  return undefined
}

const roleOf = (turn: Values): string => String(turn.role ?? turn.from)

const isReplyTurn = (turn: unknown): boolean => isObject(turn) && /^(assistant|gpt)$/.test(roleOf(turn))

const hasOwnAnswer = (values: Values): boolean =>
  [...RESPONSE_KEYS, ...ANSWER_KEYS].some((key) => isGiven(values[key])) ||
  TURNS_KEYS.some((key) => isReplyTurn(listOf(values[key]).at(-1)))

/** `rejected: "false"` or a number may be a verdict on the row, and `rejected_response: "False"` is an answer. */
function mayBeVerdict(values: Values, key: string): boolean {
  const value = values[key]
  if (typeof value !== "string") return typeof value === "number"
  return !/response|answer|completion/i.test(key) && /^(?:true|false)$/i.test(value)
}

function isHalf(values: Values, key: string): boolean {
  if (mayBeVerdict(values, key)) return !hasOwnAnswer(values)
  return isGiven(values[key]) && typeof values[key] !== "boolean"
}

const startsWithSystem = (turns: unknown): boolean =>
  Array.isArray(turns) && isObject(turns[0]) && roleOf(turns[0]) === "system"

/** Whether a side has the prompt too. */
function holdsWhole(side: unknown): boolean {
  const [first] = listOf(side)
  return isObject(first) && /^(user|human|system)$/.test(roleOf(first))
}

/** The mapping that takes the chosen half, which may also be the row's usual conversation, as in ms-swift. */
export function chosenHalfOf(values: Values): Mapping {
  const chosen = sideKeysOf(values)?.chosen
  if (chosen !== undefined) return holdsWhole(values[chosen]) ? { messages: chosen } : { response: chosen }
  const firstOf = (keys: ReadonlyArray<string>) => keys.find((key) => isGiven(values[key]))
  const turns = firstOf(TURNS_KEYS.filter((key) => key !== "prompt"))
  return turns === undefined ? { response: firstOf([...RESPONSE_KEYS, ...ANSWER_KEYS]) } : { messages: turns }
}

/** The record with some keys gone, and others holding what a key held before. */
function withKeys(record: FiledRecord, gone: ReadonlyArray<string>, moved: Readonly<Record<string, string>>) {
  const rekeyed = <A>(members: Iterable<readonly [string, A]>): Map<string, A> => {
    const all = new Map(members)
    for (const [key, from] of Object.entries(moved)) all.set(key, all.get(from) as A)
    for (const key of gone) all.delete(key)
    return all
  }
  const value = Object.fromEntries(rekeyed(Object.entries(record.value as Values)))
  return { ...record, value, text: record.text && objectText(rekeyed(memberTexts(record.text.trim()))) }
}

/** ms-swift replaces all that follows the last turn whose role is spelt `user` or `tool`. */
const REPLACED_ROLES = /^(assistant|gpt|tool_call|tool_response)$/

/** The record with only the turns before the last reply. */
function withoutLastReply(record: FiledRecord, key: string): FiledRecord {
  const values = record.value as Values
  const turns = listOf(values[key])
  const isReply = (turn: unknown): boolean => isObject(turn) && REPLACED_ROLES.test(roleOf(turn))
  const end = turns.findLastIndex((turn) => !isReply(turn)) + 1
  const members = record.text === undefined ? undefined : memberTexts(record.text.trim())
  const written = members?.get(key)
  if (written?.startsWith("[")) members?.set(key, `[${elementTexts(written).slice(0, end)}]`)
  return { ...record, value: { ...values, [key]: turns.slice(0, end) }, text: members && objectText(members) }
}

/** How to read one side as a trajectory. */
type SideReading = readonly [record: FiledRecord, mapping: Mapping]

/** TRL's and LLaMA-Factory's form: each side has a key, and follows the prompt or holds it. */
function keyedSides(record: FiledRecord, chosen: string, rejected: string): SideReading[] {
  const values = record.value as Values
  const sideUnder = (key: string, other: string): SideReading => {
    if (!holdsWhole(values[key])) return [withKeys(record, [other], {}), { response: key }]
    // Such a dataset may repeat the prompt, or the chosen side, under a key of its own.
    return [withKeys(record, [other, ...TURNS_KEYS, ...QUESTION_KEYS], {}), { messages: key }]
  }
  return [sideUnder(chosen, rejected), sideUnder(rejected, chosen)]
}

const BESIDE_REJECTED = ["images", "videos", "tools"]

/** ms-swift's form: the row itself is the chosen side. */
function swiftSides(record: FiledRecord): SideReading[] | undefined {
  const values = record.value as Values
  const others = ["response", "messages", ...BESIDE_REJECTED].map((key) => `rejected_${key}`)
  const given = BESIDE_REJECTED.filter((key) => isGiven(values[`rejected_${key}`]))
  const moved = Object.fromEntries(given.map((key) => [key, `rejected_${key}`]))
  const chosen: SideReading = [withKeys(record, others, {}), {}]
  const turnsKey = TURNS_KEYS.find((key) => key !== "prompt" && Array.isArray(values[key]))
  if (turnsKey && isHalf(values, "rejected_messages"))
    return [chosen, [withKeys(record, others, { ...moved, [turnsKey]: "rejected_messages" }), {}]]
  if (!isHalf(values, "rejected_response")) return undefined
  const prompt = turnsKey ? withoutLastReply(record, turnsKey) : record
  return [chosen, [withKeys(prompt, others, { ...moved, response: "rejected_response" }), { response: "response" }]]
}

const MISMATCHES: Readonly<Record<Mismatch, string>> = {
  "other-prompt": "its sides have different prompts",
  "other-tools": "its sides have different tools",
  "same-reply": "its sides are the same",
}

const identify = ({ path, bytes }: DraftMedia): unknown =>
  bytes ? createHash("sha256").update(bytes).digest("hex") : path

/**
 * Undefined for a row that is no preference pair, and under a mapping that takes one half. `decode` reads a trajectory.
 * Throws `BadRow`.
 */
export function readPair(
  record: FiledRecord,
  mapping: Mapping | undefined,
  decode: (record: FiledRecord, mapping: Mapping) => Draft,
): Draft | undefined {
  const { value: values } = record
  if (!isObject(values) || mapping?.response || mapping?.messages || mapping?.answer !== undefined) return undefined
  const rejectedKey = keysMeaning(values, "rejected").find(
    (name) => isHalf(values, name) && !mayBeVerdict(values, name),
  )
  const keys = sideKeysOf(values)
  if (!keys && rejectedKey === undefined) return undefined
  const refusal = (problem: string): BadRow =>
    new BadRow("preference-pair", `The row is a preference pair, but ${problem}.`, keys?.chosen ?? rejectedKey)
  if (keys && typeof values[keys.chosen] === "number")
    throw refusal("its sides are numbers, which may be replies or the places of replies. Write each reply as text")
  const hasPrompt = mapping?.question || [...TURNS_KEYS, ...QUESTION_KEYS].some((key) => isGiven(values[key]))
  if (keys && !hasPrompt && !holdsWhole(values[keys.chosen])) throw refusal("nothing says where its prompt ends")
  const ownPrompt = keys && holdsWhole(values[keys.chosen]) ? values[keys.chosen] : undefined
  if (ownPrompt && !startsWithSystem(ownPrompt) && TURNS_KEYS.some((key) => startsWithSystem(values[key])))
    throw refusal("its prompt has a system message that its sides lack")
  const readings = keys ? keyedSides(record, keys.chosen, keys.rejected) : swiftSides(record)
  if (!readings) throw refusal("in no form of TRL, LLaMA-Factory or ms-swift")
  const [chosen, rejected] = readings.map(([own, more]) => decode(own, { ...mapping, ...more })) as [Draft, Draft]
  if (chosen.kind !== "trajectory" || rejected.kind !== "trajectory") throw refusal("a side has no reply")
  const pair = joinSides<DraftMedia, Draft>(chosen, rejected, identify)
  if (typeof pair === "string") throw refusal(MISMATCHES[pair])
  return {
    ...pair,
    media: pair.media.map(({ kept: _, ...item }) => item),
    problems: chosen.problems?.length ? chosen.problems : rejected.problems,
    takenKeys: {
      ...chosen.takenKeys,
      [keys?.rejected ?? (rejectedKey as string)]: "the rejected side",
      ...(keys && { [keys.chosen]: "the chosen side" }),
    },
  }
}
