import { itemsShownBy, type Said } from "@trajmill/dialects/conversation/excerpt"
import { usageError } from "@trajmill/engine/errors"
import { reasonOf } from "@trajmill/io/errors"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Message } from "@trajmill/model/trajectory"
import { piecesOf } from "../expressions/column-templates.ts"
import { toJson } from "../expressions/json-values.ts"
import type { GivenExpressions } from "./step.ts"

/** Text and expressions in turn, as `piecesOf` gives them. */
export type Prompt = ReadonlyArray<string>

/** As Python's `format` and Jinja write it. */
const OTHER_PLACEHOLDER = /\{\{?\s*((?:question|answer|reply|transcript|extra)(?:\.\w+)*)\s*\}\}?/

/** Throws `UsageError`, also for a slip that would ask the same about every row. */
export function parsePrompt(text: string): Prompt {
  if (text.trim() === "") throw usageError("ask: the prompt is empty.")
  if (/^[\w./\\-]+\.(txt|md|j2|jinja2?|prompt)$/.test(text))
    throw usageError(`ask.prompt: to read a file, write { file: ${text} }.`)
  const prompt = piecesOf(text, "ask.prompt")
  const [typed, name] = (prompt.length === 1 && OTHER_PLACEHOLDER.exec(text)) || []
  if (typed) throw usageError(`ask.prompt: ${typed} would be sent as it stands. Write \${${name}}.`)
  return prompt
}

const nameOf = (piece: number): string => `prompt[${(piece - 1) / 2}]`

export const expressionsIn = (prompt: Prompt): GivenExpressions =>
  Object.fromEntries(prompt.flatMap((text, piece) => (piece % 2 ? [[nameOf(piece), { text }]] : [])))

/** Any other expression, such as one with `orValue("")`, may mean to give nothing. */
const isBareName = (expression: string): boolean => /^[\w.\s]+$/.test(expression)

function textOf(value: unknown, expression: string): string | undefined {
  if (value === undefined || value === null) return undefined
  if (typeof value === "string") return value.trim() === "" && isBareName(expression) ? undefined : value
  try {
    return toJson(value)
  } catch (cause) {
    throw new BadRow("step-failed", `ask: ${quote(expression)} fails: ${reasonOf(cause)}.`)
  }
}

/** The prompt for a row, whose `values` are put in as they are. Undefined if it lacks one. Throws `BadRow`. */
export function fillPrompt(prompt: Prompt, values: Readonly<Record<string, unknown>>): string | undefined {
  const texts = prompt.map((text, piece) => (piece % 2 ? textOf(values[nameOf(piece)], text) : text))
  return texts.includes(undefined) ? undefined : texts.join("")
}

export const SHOWN_IMAGES = ["query", "all", "none"] as const

/** The indexes of the media that goes with a prompt. A video goes as its frames, so this is undefined if it has none. */
export function itemsToShow({ messages, media }: Said, which: (typeof SHOWN_IMAGES)[number]): number[] | undefined {
  const isMeant = ({ role }: Message): boolean =>
    which === "all" || (which === "query" && (role === "user" || role === "system"))
  const items: number[] = []
  for (const part of messages.filter(isMeant).flatMap(({ parts }) => parts)) {
    const pictures = itemsShownBy(part, media).filter((index) => media[index]?.kind !== "video")
    if (part.type === "video" && pictures.length === 0) return undefined
    items.push(...pictures)
  }
  return items
}
