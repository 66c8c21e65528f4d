import { objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { callPart } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { TurnText } from "../conversation/turn.ts"
import { isMaskedTurn } from "../conversation/turn-keys.ts"
import type { Fields } from "../fields.ts"
import { TurnParts } from "./parts.ts"
import { memberFields, type RowReading, structuredJson } from "./row-reading.ts"

// Harmony, the format of gpt-oss. A message's channel says whether it is reasoning, and a recipient makes it a call.

type Values = Fields["values"]

const CHANNELS: ReadonlyArray<unknown> = ["analysis", "commentary", "final"]
const SETTINGS_TYPES: ReadonlyArray<unknown> = ["system_content", "developer_content"]
const USERS_TOOLS = "functions"

/** The user's own tools are listed without their namespace. */
const toolNameOf = (address: string): string =>
  address.startsWith(`${USERS_TOOLS}.`) ? address.slice(USERS_TOOLS.length + 1) : address

/** An ordinary log may have a `recipient` too, such as a mail address. */
const isToolAddress = (recipient: unknown): recipient is string =>
  typeof recipient === "string" && /^[\w.-]+$/.test(recipient) && !["all", "user", "assistant"].includes(recipient)

interface Header {
  readonly role: string
  /** Of the tool that answers. */
  readonly name?: string | null
  readonly channel?: string | null
  readonly recipient?: string | null
}

function turnOf({ role, name, channel, recipient }: Header, content: Turn["content"]): Turn {
  if (role === "tool") return { role, content, toolName: name ? toolNameOf(name) : undefined }
  if (role !== "assistant") return { role, content }
  const { text } = new TurnText(content)
  if (isToolAddress(recipient)) {
    // The tool `python` takes bare code.
    const given = isObject(parseIfJson(text)) ? text.trim() : JSON.stringify(text)
    return { role: "function_call", content: [callPart(toolNameOf(recipient), given)] }
  }
  return { role, content: channel === "analysis" ? [{ type: "reasoning", text }] : content }
}

/** A rendered result has its tool's address in place of a role. */
const headerOf = (role: string): Header =>
  role.includes(".") || role === "python" ? { role: "tool", name: role } : { role }

const holdsSettings = ({ content }: Values): boolean =>
  Array.isArray(content) && isObject(content[0]) && SETTINGS_TYPES.includes(content[0].type)

const isInNamespace = (address: unknown): boolean =>
  typeof address === "string" && address.startsWith(`${USERS_TOOLS}.`)

export const hasChannel = (values: Values): boolean => CHANNELS.includes(values.channel)

/** A message that only has a channel is read as any other turn. */
export const isHarmonyMessage = (values: Values): boolean =>
  (hasChannel(values) && values.channel !== "final" && isToolAddress(values.recipient)) ||
  (hasChannel(values) && typeof values.role === "string" && headerOf(values.role).name !== undefined) ||
  (!values.role && !values.from && isObject(values.author) && typeof values.author.role === "string") ||
  isInNamespace(values.recipient) ||
  (values.role === "tool" && isInNamespace(values.name)) ||
  holdsSettings(values)

/** A namespace with no tools in it is itself the tool, as `python` is. */
function schemasIn(row: RowReading, namespaces: Fields): string[] {
  return Object.keys(namespaces.values).flatMap((space) => {
    const namespace = namespaces.inner(space)
    if (!namespace) return []
    const tools = memberFields(namespace, "tools")
    const schemaOf = (tool: Fields, name: string): string => {
      const given = ["description", "parameters"].filter((key) => tool.values[key])
      const members = given.map((key) => [key, structuredJson(tool, key, row.isTyped)] as const)
      return objectText([["name", JSON.stringify(name)], ...members])
    }
    if (tools.length === 0) return space === USERS_TOOLS ? [] : [schemaOf(namespace, space)]
    return tools.map((tool) => schemaOf(tool, toolNameOf(`${space}.${tool.text("name")}`)))
  })
}

/** The instructions of a system's or a developer's message. The rest, such as the channels, is the template's. */
function instructionsIn(read: TurnParts, message: Fields): string {
  const { row } = read
  const texts = memberFields(message, "content").flatMap((settings) => {
    read.leave(settings, ["type", "instructions", "text", "tools"], "content")
    const namespaces = settings.inner("tools")
    const schemas = namespaces ? schemasIn(row, namespaces) : []
    if (schemas.length > 0) {
      const earlier = row.toolsInTurn?.slice(1, -1)
      row.toolsInTurn = `[${earlier ? [earlier, ...schemas] : schemas}]`
      row.note("messages[].content.tools", "tools")
    }
    return settings.text("instructions") || settings.text("text") || []
  })
  return texts.join("\n\n")
}

/** A message as `openai_harmony` saves it, with its author's keys in it or under `author`. */
export function harmonyTurns(row: RowReading, message: Fields, field: string): Turn[] {
  const { values } = message
  const author = message.inner("author") ?? message
  const read = new TurnParts(row, field)
  const header: Header = {
    name: author.text("name"),
    ...headerOf(author.text("role") ?? "assistant"),
    channel: message.text("channel"),
    recipient: message.text("recipient"),
  }
  const mayBeJson = header.role === "tool" || header.recipient || typeof values.content === "string"
  const said = () => (mayBeJson ? read.resultOf(message, "content") : read.of(message, "content"))
  const content = holdsSettings(values) ? instructionsIn(read, message) : said()
  if (holdsSettings(values) && content === "") return []
  read.leave(message, ["author", "role", "name", "channel", "recipient", "content_type", "content"], "")
  return [{ ...turnOf(header, content), masked: isMaskedTurn(values), extra: read.extraWith(null) }]
}

const START = "<|start|>"
const BODY = "<|message|>"
const END = /<\|(?:end|call|return)\|>\s*$/
const REPLY_OPENING = /^\s*(?:<\|start\|>assistant)?\s*(?:to=[^\s<]+\s*)?<\|channel\|>/
/** Decoding without special tokens runs each header into the words around it. */
const BARE_REPLY = /^(?:analysis|commentary)\S.*assistant(?:final|commentary|analysis)|^assistant(?:final|analysis)\S/s

export const isBareHarmony = (reply: string): boolean => BARE_REPLY.test(reply)

/** The messages of rendered text. Undefined if one of them has no body. */
function renderedTurns(text: string): Turn[] | undefined {
  const turns: Turn[] = []
  for (const message of text.split(START).slice(1)) {
    const bodyAt = message.indexOf(BODY)
    const written = message.slice(0, bodyAt)
    const role = /^[\w.-]+/.exec(written)?.[0]
    const body = message.slice(bodyAt + BODY.length).replace(END, "")
    if (bodyAt === -1 || role === undefined || body.includes(BODY)) return undefined
    const isTemplates = role === "system" && body.includes("# Valid channels:") && !body.includes("# Tools")
    const channel = /<\|channel\|>(\w+)/.exec(written)?.[1]
    const recipient = /\bto=([^\s<]+)/.exec(written)?.[1]
    if (!isTemplates) turns.push(turnOf({ ...headerOf(role), channel, recipient }, body))
  }
  return turns
}

export const isRenderedReply = (reply: string): boolean => REPLY_OPENING.test(reply)

/** The turns of a reply that has Harmony's tokens in its text. Undefined if it is cut short in a header. */
export function renderedReplyTurns(reply: string): Turn[] | undefined {
  const text = reply.trimStart()
  return renderedTurns(text.startsWith(START) ? text : `${START}assistant${/^to=/.test(text) ? " " : ""}${text}`)
}

/** The turns of a prompt that has Harmony's tokens, without the header that opens the reply. */
export function renderedPromptTurns(prompt: string): Turn[] | undefined {
  const opening = `${START}assistant`
  return prompt.startsWith(START) && prompt.endsWith(opening)
    ? renderedTurns(prompt.slice(0, -opening.length))
    : undefined
}
