import { rememberingLast } from "@trajmill/io/remembering"
import type { Json, JsonObject, PlainCall, PlainImage, PlainMessage, PlainRow, PlainTool } from "./plain.ts"

// Ways to read a plain row's calls, which steps, checks and the viewer share.

export type Exchanges = Pick<PlainRow, "messages" | "tools">

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value)

export const objectIn = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Models also write the object as a string. Empty if it is neither. */
export const argumentsOf = ({ arguments: given }: PlainCall): JsonObject =>
  objectIn(typeof given === "string" ? parsed(given) : given)

/** Keeps the form in which the model wrote them. */
export function setArguments(call: PlainCall, given: JsonObject): void {
  const text = JSON.stringify(given)
  if (text !== JSON.stringify(argumentsOf(call))) call.arguments = typeof call.arguments === "string" ? text : given
}

export function textIn({ content }: PlainMessage): string {
  let text = ""
  for (const part of content) if (part.type === "text") text += part.text
  return text
}

export function imagesOf({ content }: PlainMessage): PlainImage[] {
  const images: PlainImage[] = []
  for (const part of content) {
    if (part.type === "image") images.push(part)
    else if (part.type === "tool_call") for (const image of part.images ?? []) images.push(image)
  }
  return images
}

/** A call with the turn that made it, and its result, which several calls may share. */
export interface Exchange {
  readonly call: PlainCall
  readonly turn: PlainMessage
  result?: PlainMessage
}

export function exchangesOf(messages: ReadonlyArray<PlainMessage>): Exchange[] {
  const exchanges: Exchange[] = []
  let answered = 0
  for (const turn of messages) {
    for (const call of turn.content) if (call.type === "tool_call") exchanges.push({ call, turn })
    if (turn.role !== "tool") continue
    for (const exchange of exchanges.slice(answered, answered + (turn.calls ?? 1))) exchange.result = turn
    answered += turn.calls ?? 1
  }
  return exchanges
}

/** A schema, out of OpenAI's wrapper. */
export function toolIn(value: unknown): PlainTool | undefined {
  const tool = objectIn(objectIn(value).function ?? value)
  return typeof tool.name === "string" ? (tool as PlainTool) : undefined
}

export const toolsListedIn = rememberingLast((prompt): PlainTool[] =>
  prompt
    .split("<tools>")
    .slice(1)
    .flatMap((piece) => {
      const [list = ""] = piece.split("</tools>", 1)
      return [parsed(list) ?? list.split("\n").map(parsed)].flat().flatMap((value) => toolIn(value) ?? [])
    }),
)

/** The schemas that a system prompt lists between `<tools>` tags, as one list or one on each line. Rows share them. */
export function toolsInPrompt(messages: ReadonlyArray<PlainMessage>): PlainTool[] {
  const prompt = messages[0]?.role === "system" ? textIn(messages[0]) : ""
  return prompt.includes("<tools>") ? toolsListedIn(prompt) : []
}

/** Each schema that the model was shown, by name. */
export function schemasOf({ messages, tools }: Exchanges): Map<string, PlainTool> {
  const schemas = new Map<string, PlainTool>()
  for (const tool of toolsInPrompt(messages)) schemas.set(tool.name, tool)
  for (const tool of tools) schemas.set(tool.name, tool)
  return schemas
}

export const propertiesOf = (tool: PlainTool | undefined): JsonObject => objectIn(objectIn(tool?.parameters).properties)

export const descriptionOf = (schema: unknown): string => {
  const { description } = objectIn(schema)
  return typeof description === "string" ? description : ""
}
