import type { Part, Trajectory } from "@trajmill/model/trajectory"
import type { Harm } from "../exporter.ts"
import { harms } from "./as-written.ts"
import { CONTROL_TOKEN, slotPattern, type TemplateSlots } from "./reserved.ts"
import { withoutAsciiEscapes } from "./tags.ts"

const TOKEN = new RegExp(`<${CONTROL_TOKEN}>`)

const textOf = (part: Part): string => {
  if (part.type === "tool_call") return `${part.name} ${withoutAsciiEscapes(part.arguments)}`
  return "text" in part ? part.text : " "
}

/** The control tokens and template slots in a row as its source wrote it. */
export function reservedHarms({ messages, tools }: Trajectory, slots?: TemplateSlots): Harm[] {
  const turns = messages.map(({ role, parts }) => ({ names: slots?.[role] ?? [], text: parts.map(textOf).join("") }))
  const texts = [...turns.map(({ text }) => text), withoutAsciiEscapes(tools ?? "")]
  const [token] = texts.flatMap((text) => text.match(TOKEN) ?? [])
  const [slot] = turns.flatMap(({ names, text }) => (names.length > 0 && text.match(slotPattern(names))) || [])
  return harms(
    [token, "literal-token", `A literal ${token} becomes a control token, which stops the job or breaks the turn.`],
    [slot, "literal-slot", `A literal ${slot} is taken for a slot of the template, and replaced without a word.`],
  )
}
