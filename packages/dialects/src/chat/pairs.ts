import { isObject } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import { ANSWER_KEYS, RESPONSE_KEYS, TURNS_KEYS } from "./flat.ts"
import { keysMeaning, meaningOfKey } from "./key-meanings.ts"
import { listOf } from "./media.ts"
import type { RowReading } from "./row-reading.ts"

type Values = Readonly<Record<string, unknown>>

const LOSER = /rejected|reject|dispreferred|losing|loser|negative/i
const WINNERS = ["chosen", "Chosen", "accepted", "accept", "preferred", "winning", "winner", "positive"]

const isGiven = (value: unknown): boolean => value !== null && value !== undefined

/** The key of a pair's chosen half, if each half has a key of its own. */
export function chosenKeyOf(values: Values): string | undefined {
  for (const key in values) {
    if (meaningOfKey(key) !== "rejected" || !isGiven(values[key])) continue
    const chosen = WINNERS.map((word) => key.replace(LOSER, word)).find((name) => isHalf(values[name]))
    if (chosen !== undefined) return chosen
  }
  return undefined
}

/** `rejected: false` is a verdict on the row, and no answer. */
const isHalf = (value: unknown): boolean =>
  isGiven(value) && (typeof value === "object" || (typeof value === "string" && !/^(?:true|false)$/i.test(value)))

/** The line of a mapping that takes the chosen half, which may also be the row's usual conversation, as in ms-swift. */
function lineForChosen(values: Values, chosen: string | undefined): string {
  if (chosen !== undefined) {
    const [first] = listOf(values[chosen])
    const isWhole = isObject(first) && /^(user|human|system)$/.test(String(first.role ?? first.from))
    return `${isWhole ? "messages" : "response"}: ${chosen}`
  }
  const firstOf = (keys: ReadonlyArray<string>) => keys.find((key) => isGiven(values[key]))
  const turns = firstOf(TURNS_KEYS.filter((key) => key !== "prompt"))
  if (turns !== undefined) return `messages: ${turns}`
  return `response: ${firstOf([...RESPONSE_KEYS, ...ANSWER_KEYS]) ?? "KEY"}`
}

/** Without a mapping that takes one half, a pair would pass for a task or for a plain trajectory. */
export function refusePair({ values, mapping }: RowReading): void {
  if (mapping.response || mapping.messages || mapping.answer !== undefined) return
  const chosen = chosenKeyOf(values)
  const key = chosen ?? keysMeaning(values, "rejected").find((name) => isHalf(values[name]))
  if (key === undefined) return
  const remedy = `To train on its chosen half, give --read a mapping with "${lineForChosen(values, chosen)}".`
  throw new BadRow("preference-pair", `The row is a preference pair, which no target holds. ${remedy}`, key)
}
