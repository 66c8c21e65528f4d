import { isObject } from "@trajmill/io/json/values"
import { RECORDS } from "@trajmill/io/open/as-one"
import { holdsTurns } from "../chat/flat.ts"
import { logOf } from "../chat/logs.ts"
import { exchangeKeysOf } from "../chat/turns.ts"
import type { Mapping } from "../mapping.ts"
import { EACH } from "../registry/wildcards.ts"
import {
  areTurns,
  entriesUnder,
  holdsRollouts,
  type Leaf,
  leafFor,
  leavesOf,
  mediaAmong,
  questionAmong,
} from "./keys.ts"

// Mappings to try on rows that no dialect knows. One is only ever printed, and never used unasked.

const DIALOGUE = /dialog|turns|conversation|chat|history|rounds/

/** The path to the turns that a list holds, each by itself or under a key of its entry. */
function turnsPathOf(leaf: Leaf): string | undefined {
  const entries = entriesUnder(leaf)
  const [first] = entries
  if (!first) return undefined
  if (holdsTurns(first) || (DIALOGUE.test(leaf.name) && exchangeKeysOf(first))) return leaf.path
  const areMost = (some: ReadonlyArray<unknown>): boolean => 2 * some.filter(holdsTurns).length >= entries.length
  if (areMost(entries)) return `${leaf.path}.${EACH}`
  const keys = new Set(entries.flatMap((entry) => Object.keys(entry).filter((key) => isObject(entry[key]))))
  const key = [...keys].find((one) => areMost(entries.map((entry) => entry[one])))
  return key === undefined ? undefined : `${leaf.path}.${EACH}.${key}`
}

/** A log's header may have the system prompt. */
function systemBefore(list: Leaf): string | undefined {
  const headers = list.values.map((entries) => (entries as unknown[])[0]).filter(isObject)
  const system = headers.some(holdsTurns) ? undefined : leafFor("system", leavesOf(headers))
  return system && `${list.path}.0.${system.path}`
}

const withoutGaps = (mapping: Mapping): Mapping =>
  Object.fromEntries(Object.entries(mapping).filter(([, value]) => value !== undefined))

/** The likeliest comes first. What is unsure is left out. */
export function guessMappings(records: ReadonlyArray<Readonly<Record<string, unknown>>>): Mapping[] {
  // A log of a known form needs only `per-file`.
  if (records.some((record) => RECORDS in record && logOf(record))) return [{}]
  const leaves = leavesOf(records)
  const pathFor = (meaning: Parameters<typeof leafFor>[0]): string | undefined => leafFor(meaning, leaves)?.path
  const common = { system: pathFor("system"), domain: pathFor("domain") }
  const question = questionAmong(leaves)?.path

  // The longest list is the whole conversation, where another is its prompt.
  const lists = leaves.toSorted((a, b) => entriesUnder(b).length - entriesUnder(a).length)
  const ofTurns = lists.flatMap((list): Mapping[] => {
    const messages = turnsPathOf(list)
    if (messages === undefined) return []
    const system = common.system ?? (messages === list.path ? undefined : systemBefore(list))
    const others = leaves.filter((leaf) => leaf !== list)
    const response = pathFor("response") ?? leafFor("replies", others)?.path
    const endsOnUser = list.values.every((turns) =>
      /user|human/.test((turns as { role?: string }[]).at(-1)?.role ?? ""),
    )
    return [{ messages, response: endsOnUser ? response : undefined, ...common, system, tools: pathFor("tools") }]
  })

  // A mapping of the question alone would hide what belongs to it, or the steps that answer it.
  const isMore =
    pathFor("passage") ?? pathFor("choices") ?? leaves.find((leaf) => leaf.path === "A" || holdsRollouts(leaf))
  const response = pathFor("response")
  const answer = pathFor("answer")
  const hasSteps =
    response === undefined && answer === undefined && leaves.some((leaf) => entriesUnder(leaf).length > 0)
  const [images, videos] = (["images", "videos"] as const).map((field) => mediaAmong(leaves, field)[0]?.path)
  const flat = { question, response, answer, images, videos, ...common }
  const isFlat = question !== undefined && !isMore && !hasSteps && ofTurns.length === 0 && !areTurns(leaves)
  return [...ofTurns, ...(isFlat ? [flat] : [])].map(withoutGaps)
}
