import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import { BadRow } from "@trajmill/model/finding"
import { NO_TARGETS, UNSPECIFIED_DOMAIN } from "@trajmill/model/trajectory"
import type { Turn } from "../conversation/messages.ts"
import type { Style } from "../conversation/spelling.ts"
import { type MediaItem, unify } from "../conversation/unify.ts"
import type { Draft } from "../dialect.ts"
import { Fields, idOf } from "../fields.ts"
import { listedMedia } from "./media.ts"
import { turnsOf } from "./turns.ts"

export function fieldsOf(record: SourceRecord): Fields {
  if (isObject(record.value)) return Fields.of(record)
  throw new BadRow("row-shape", "The row is not a JSON object.")
}

// In what runs for every row, no object begins with a spread. V8 gives each such object a hidden class of its own,
// which slows down all code that reads it.

/**
 * What the general formats share: turns under `key`, media lists, and an optional id, domain, system prompt and tools.
 * It gives a trajectory with no unknown keys, and the keys that it took.
 */
export function readChat(record: SourceRecord, fields: Fields, key: string, dialect: string, style: Style) {
  const { values } = fields
  if (!Array.isArray(values[key])) throw new BadRow("row-shape", `The row has no list of turns under "${key}".`, key)
  const inline: MediaItem[] = []
  const turns: Turn[] = turnsOf(fields, key, inline)
  const { keys: known, image, video } = listedMedia(values)
  known.push(key, "tools")
  const take = (name: string) => {
    const value = values[name]
    if (typeof value !== "string" || value === "") return undefined
    known.push(name)
    return value
  }
  // A system turn overrides the column, which then stays among the unknown keys.
  const system = turns[0]?.role === "system" ? undefined : take("system")
  if (system) turns.unshift({ role: "system", content: system })
  const id = idOf(record)
  if (id !== null) known.push("id")
  const [domain, tools] = [take("domain") ?? UNSPECIFIED_DOMAIN, fields.text("tools") || null]
  const { messages, media } = unify(turns, { image, video, inline }, style)
  const row: Draft = {
    id,
    kind: "trajectory",
    domain,
    licence: null,
    tools,
    messages,
    media,
    targets: null,
    dialect,
    spelling: null,
    extra: null,
  }
  return { known, row }
}

/** One decoder serves ShareGPT, ms-swift and OpenAI, since a file's first rows often cannot tell them apart. */
export const chatDecoder =
  (dialect: string, style: Style) =>
  (record: SourceRecord): Draft => {
    const fields = fieldsOf(record)
    const key = Array.isArray(fields.values.conversations) ? "conversations" : "messages"
    const { row, known } = readChat(record, fields, key, dialect, style)
    const endsOnUser = row.messages.at(-1)?.role === "user"
    const answerKey = endsOnUser ? ["solution", "answer"].find((name) => fields.text(name) !== null) : undefined
    // A prompt for RL ends on the user. So does a conversation that lost its answer, but that has nothing to judge by.
    const unanswered = endsOnUser && key === "messages" && !row.messages.some(({ role }) => role === "assistant")
    if (answerKey === undefined && !unanswered) return Object.assign(row, { extra: fields.others(known) })
    // Trainers hand a task's other columns to the reward function.
    const extra = fields.others(answerKey ? [...known, answerKey] : known)
    const targets = { ...NO_TARGETS, answer: answerKey ? fields.text(answerKey) : null, extra }
    return Object.assign(row, { kind: "task", targets } as const)
  }
