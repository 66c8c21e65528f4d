import { counted, quote } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"
import type { Draft } from "../dialect.ts"
import type { Mapping } from "../mapping.ts"

const SHOWN_CHARACTERS = 100
const SHOWN_TURNS = { first: 4, last: 2 }
const LABEL_WIDTH = 11

const yamlText = (text: string): string =>
  /^[a-z_][\w.*-]*$/i.test(text) && !/^(null|true|false)$/i.test(text) ? text : JSON.stringify(text)

function yamlOf(value: unknown): string {
  if (typeof value === "string") return yamlText(value)
  if (Array.isArray(value)) return `[${value.map(yamlOf).join(", ")}]`
  if (value === null || typeof value !== "object") return String(value)
  const members = Object.entries(value).map(([key, member]) => `${yamlText(key)}: ${yamlOf(member)}`)
  return `{ ${members.join(", ")} }`
}

/** A mapping as lines of YAML, but for those that `before` has too. */
export const linesOf = (mapping: Mapping, before: Mapping = {}): string[] =>
  Object.entries(mapping)
    .filter(([key, value]) => value !== before[key as keyof Mapping])
    .map(([key, value]) => `${key}: ${yamlOf(value)}`)

function shortened(text: string): string {
  const line = text
    .slice(0, 10 * SHOWN_CHARACTERS)
    .replace(/\s+/g, " ")
    .trim()
  return line.length > SHOWN_CHARACTERS ? `${line.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : line
}

function shownPart(part: Part, { media }: Draft): string {
  if (part.type === "tool_call") return `[call ${shortened(`${part.name} ${part.arguments}`)}]`
  if ("text" in part) return part.type === "text" ? shortened(part.text) : `[reasoning ${shortened(part.text)}]`
  return `[${part.type} ${shortened(media[part.media]?.path ?? "in the row")}]`
}

/** A row in a few lines, to show how it was understood. */
export function preview(draft: Draft): string[] {
  const line = (label: string, text: string): string => `  ${label.padEnd(LABEL_WIDTH)}${text}`
  const turns = draft.messages.map(({ role, parts }) => line(role, parts.map((one) => shownPart(one, draft)).join(" ")))
  const hidden = turns.length - SHOWN_TURNS.first - SHOWN_TURNS.last
  if (hidden > 1) turns.splice(SHOWN_TURNS.first, hidden, line("…", counted(hidden, "more turn")))
  const tools = draft.tools === null ? 0 : (JSON.parse(draft.tools) as unknown[]).length
  const answer = draft.targets?.answer
  return [
    ...(tools > 0 ? [line("tools", counted(tools, "schema"))] : []),
    ...turns,
    ...(answer ? [line("answer", `${shortened(answer)} (for the judge only)`)] : []),
  ]
}

export const listed = (keys: ReadonlyArray<string>): string => keys.slice(0, 12).map(quote).join(", ")
