import { memberTexts, replaceStrings } from "@trajmill/io/json/text"
import { VISUAL_EXTENSIONS, VISUAL_FILE } from "@trajmill/io/media/file-names"
import type { FindingCode, Problem } from "@trajmill/model/finding"
import { quote } from "@trajmill/model/finding"
import type { Message } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import type { Draft } from "../dialect.ts"
import { labelOf } from "./labels.ts"
import { toolsShownIn } from "./prompt-tools.ts"
import { QUOTED, RESULT } from "./spans.ts"
import { toolListOf } from "./tools.ts"
import { TurnText } from "./turn.ts"

// Signs that a row was not understood. Each keeps the row, and says what would be trained wrongly.
// A message names no value of the row, so that a million rows can share it.

/** The layouts of these are known in full, and their text may hold any tag. */
const PUBLISHED = ["openvistool", "vc-tooler", "onesearch"]

const CALL_MARKUP = new RegExp(String.raw`${QUOTED}|(<\/?tool_(?:call|response)>|<function=)`, "g")
const FOREIGN_PLACEHOLDER = new RegExp(
  `${QUOTED}|(${[
    "<(?:IMG|IMAGE|VIDEO)(?:_CONTEXT|_TOKEN)?>(?![^<]*</(?:IMG|VIDEO)>)",
    String.raw`<\|(?:image|video|vision)(?:_[a-z\d]+)?\|>`,
    String.raw`<(?:image|video)(?:[ _-]?\d+|_placeholder|_soft_token)>`,
    String.raw`<ImageHere>|<start_of_image>|<img>(?=[^<>]*<\/img>)|\[IMG\]`,
  ].join("|")})`,
  "g",
)

/** What logs put in place of an image that a tool returned, such as `[image viewed * 1]`. */
const STRIPPED_IMAGE = /^\[(?:image|screenshot)(?=[ :][^\]\n]{0,60}\](?!\())/i

/** The first match that is not quoted. */
function unquoted(text: string, pattern: RegExp) {
  if (text.includes("<") || text.includes("[IMG]"))
    for (const [, found] of text.matchAll(pattern)) if (found) return found
  return undefined
}

export const foreignPlaceholderIn = (text: string): string | undefined => unquoted(text, FOREIGN_PLACEHOLDER)

function markupIn({ role, parts }: Message, isFirstQuestion: boolean): string | undefined {
  for (const part of parts) {
    if (!("text" in part)) continue
    const { text } = part
    // A prompt may explain the tags.
    const call =
      role === "assistant"
        ? unquoted(part.type === "text" || text.includes(RESULT[1]) ? text : "", CALL_MARKUP)
        : role !== "system" && !isFirstQuestion && text.includes(RESULT[1]) && unquoted(text, CALL_MARKUP)
    if (call) {
      return `${call} is left as text in a turn of the ${role}, since no call and result were found there.`
    }
    if (role === "assistant" || role === "system") continue
    const isBesideImage = text.includes("<image>") && parts.some(({ type }) => type === "image")
    const stripped = role === "tool" && parts.length === 1 ? STRIPPED_IMAGE.exec(text)?.[0] : undefined
    const placeholder = isBesideImage ? "<image>" : (foreignPlaceholderIn(text) ?? (stripped && `${stripped}…]`))
    if (placeholder) return `${placeholder} is left as text, and may stand for media.`
  }
  return undefined
}

const ANSWER_TAGS =
  /^(?:answer|final_answer|think|thinking|reasoning|response|solution|html|body|div|p|table|svg|script|style|ul|span)$/i
const CLOSING_TAG = /<\/([a-z_][\w-]{1,30})>$/i
const RESULT_IN_TURN =
  /<\/([a-z_][\w-]{1,30})>\s*<(?:information|results?|observations?|interpreter|output|documents?|\w+_(?:results?|output|response))>/i
const OTHER_CALLS = /<functioncall>|\[TOOL_CALLS\]|<\|python_tag\|>|<function_calls>|^Action(?: Input)?:|```output\n/m

function privateCallIn(text: string, next: Message | undefined): string | undefined {
  const isAnswered = next?.role === "user" || next?.role === "assistant"
  const tag =
    RESULT_IN_TURN.exec(text)?.[1] ?? (isAnswered ? CLOSING_TAG.exec(text.trimEnd().slice(-40))?.[1] : undefined)
  if (tag && !ANSWER_TAGS.test(tag) && !tag.startsWith("tool_")) return `<${tag}>`
  const other = OTHER_CALLS.exec(text)?.[0].trim()
  return other === "Action:" && !isAnswered ? undefined : other
}

function privateCalls(messages: ReadonlyArray<Message>): string | undefined {
  if (callsOf(messages).length > 0) return undefined
  for (const [at, { role, parts }] of messages.entries()) {
    const last = parts.at(-1)
    const syntax = role === "assistant" && last?.type === "text" && privateCallIn(last.text, messages[at + 1])
    if (syntax)
      return `The assistant's turns look like calls written with ${syntax}, but were read as text, and their results as the user's or the assistant's words. A --read script can make calls of them.`
  }
  return undefined
}

/** A line that starts a call as Python writes one, perhaps in a list, a tag or Gemini's `print(default_api.`. */
const PYTHON_CALL = /(?:^|>)[ \t]*\[?(?:print\()?(?:default_api\.|functions\.)?([\w.-]{1,100})\(/gm
const PYTHON_CALL_END = /\)\]?\s*(?:```|<[^<>]{1,30}>)?$/
const END_CHARACTERS = 60

/** Making a call of it would change the syntax that is trained, which the prompt may have asked for. */
function pythonCalls({ messages, tools }: Draft): string | undefined {
  for (const { role, parts } of messages) {
    const last = parts.at(-1)
    if (role !== "assistant" || last?.type !== "text") continue
    if (!PYTHON_CALL_END.test(last.text.trimEnd().slice(-END_CHARACTERS))) continue
    const prompt = messages[0]?.role === "system" ? new TurnText(messages[0].parts).text : ""
    const listed = tools ?? toolsShownIn(prompt)
    if (listed === null) return undefined
    const { schemas } = toolListOf(listed)
    for (const [, name = ""] of last.text.matchAll(PYTHON_CALL))
      if (schemas.has(name))
        return "The assistant calls one of the row's tools in Python's syntax, which was read as text, and is trained as it stands. A --read script can make a call of it."
  }
  return undefined
}

export const MAY_NAME_MEDIA = new RegExp(
  String.raw`\.(?:${VISUAL_EXTENSIONS})"|"(?:iVBORw0KGgo|\\?/9j\\?/|data:image)`,
  "i",
)
const EMBEDDED_MEDIA = /^(?:iVBORw0KGgo|\/9j\/|data:image\/)/

/** Whether a text is an image, or the name of an image or a video. */
export const isMediaText = (text: string): boolean =>
  EMBEDDED_MEDIA.test(text) || (VISUAL_FILE.test(text) && !text.includes("\n"))

const fileName = (path: string | null) => path?.slice(path.lastIndexOf("/") + 1)

/** The first unknown key that holds an image, or names one that the row does not show. */
function mediaKeyIn(extra: string | null | undefined, { media }: Draft): string | undefined {
  if (!extra || !MAY_NAME_MEDIA.test(extra)) return undefined
  const shown = new Set(media.map(({ path }) => fileName(path)))
  for (const [key, json] of memberTexts(extra)) {
    let isMedia = false
    replaceStrings(json, (text) => {
      isMedia ||= isMediaText(text) && !shown.has(fileName(text))
      return undefined
    })
    if (isMedia) return key
  }
  return undefined
}

function unshownMedia(draft: Draft): string | undefined {
  let key = mediaKeyIn(draft.extra, draft) ?? mediaKeyIn(draft.targets?.extra, draft)
  for (const { spelling } of draft.messages) for (const { extra } of spelling ?? []) key ??= mediaKeyIn(extra, draft)
  return key && `${quote(key)} names or holds media that the model is not shown, and that is not stored.`
}

const PLACEHOLDER_PROMPT = /^\W*(?:placeholder|dummy)(?: (?:prompt|question|text|content))?\W*$/i

export const PLACEHOLDER_MESSAGE = "The prompt is a placeholder, and no question."

export function hasPlaceholderPrompt({ kind, messages }: Draft): boolean {
  const parts = kind === "task" ? messages.find(({ role }) => role === "user")?.parts : undefined
  return (
    parts !== undefined &&
    parts.length > 0 &&
    parts.every((part) => "text" in part && PLACEHOLDER_PROMPT.test(part.text))
  )
}

export const SUSPICIONS: ReadonlyArray<FindingCode> = [
  ...["answer-missing", "prompt-placeholder", "markup-in-text", "private-calls", "media-key", "label-unclear"],
] as FindingCode[]

export function suspicionsOf(draft: Draft): Problem[] {
  const problems: Problem[] = []
  if (PUBLISHED.includes(draft.dialect)) return problems
  const { kind, messages, targets } = draft
  const warn = (code: FindingCode, field: string, message: string | false | undefined) =>
    message && problems.push({ code, message, field })
  const firstQuestion = messages.findIndex(({ role }) => role === "user")

  if (kind === "task") {
    warn("answer-missing", "answer", !targets?.answer?.trim() && "The task has no answer to judge by.")
    warn("prompt-placeholder", "prompt", hasPlaceholderPrompt(draft) && PLACEHOLDER_MESSAGE)
  }
  let markup: string | undefined
  for (let at = 0; at < messages.length; at++) markup ??= markupIn(messages[at] as Message, at === firstQuestion)
  warn("markup-in-text", "messages", markup)
  warn("private-calls", "messages", pythonCalls(draft) ?? privateCalls(messages))
  warn("media-key", "extra", unshownMedia(draft))
  warn(
    "label-unclear",
    "label",
    labelOf(draft) === "unclear" &&
      "The label is 0, and the row is kept. If that marks an unwanted answer, write false.",
  )
  return problems
}
