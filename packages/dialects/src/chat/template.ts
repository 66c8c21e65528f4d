import type { Turn } from "../conversation/turn.ts"
import { renderedPromptTurns, renderedReplyTurns } from "./harmony.ts"

// Trainers dump a rollout as two texts: the prompt as the chat template rendered it, and all that followed. verl and
// TRL decode them without special tokens, which leaves each role as a bare line.

/** ChatML's, Llama 3's, Gemma's and DeepSeek's. */
const HEADER =
  /<\|im_start\|>(\w+)\n|<\|start_header_id\|>(\w+)<\|end_header_id\|>\n\n|<start_of_turn>(\w+)\n|<｜(User|Assistant)｜>/
const OPENING = /^(?:<\|begin_of_text\|>|<\|endoftext\|>|<bos>|<｜begin▁of▁sentence｜>)+/
const END_TOKENS = [
  "<|im_end|>",
  "<|eot_id|>",
  "<|eom_id|>",
  "<end_of_turn>",
  "<|endoftext|>",
  "<eos>",
  "<｜end▁of▁sentence｜>",
]
const QWEN_MEDIA = /<\|vision_start\|>(?:(?:<\|(image|video)_pad\|>)+|\[(\d+) \* \d+\])<\|vision_end\|>/g
/** ms-swift prints a run of pads as `[151655 * 729]`. These are the numbers of the video's, up to Qwen3 and in Qwen3.5. */
const VIDEO_PADS = ["151656", "248057"]

const BARE_HEADER = /(?:^|\n)(system|user|assistant|model)\n/
/** Llama's bare roles have a blank line after them, and nothing before them. */
const LLAMA_HEADER = /(system|user|assistant|ipython)\n\n/
const LLAMA_START = /^(?:system|user)\n\n/
const BARE_START = /^(?:system|user)\n/
/** The token that ended the assistant's turn is gone, so the next role can follow its last word at once. */
const BARE_RESULT = /(?<=<\/tool_call>)\s*(?:user|tool)\n|\n?(?:user|tool)\n(?=<tool_response>)/
const BARE_REPLY = /(?:(?<=<\/tool_response>)\n?|\n)(?:assistant|model)(?:\n|$)/
const STRAY_HEADER = /(?:^|\n)assistant\n/
/** What templates put before a reply. With other words there, a bare prompt may as well be a transcript to read. */
const THINKING_PREFILL = /^\s*(?:<think>\s*(?:<\/think>\s*)?)?$/

/** How the prompts of templates end, also of those that are not read. */
const PROMPT_END = new RegExp(
  `(?:${[
    String.raw`<\|im_start\|>assistant|<\|im_assistant\|>assistant<\|im_middle\|>|<\|start\|>assistant`,
    String.raw`assistant<\|end_header_id\|>|<start_of_turn>model|<\|assistant\|>|<｜Assistant｜>|\[/INST\]`,
  ].join("|")})\\s*(?:<think>\\s*(?:</think>\\s*)?)?$`,
)
const LABELLED_END = /(?:Assistant|ASSISTANT):\s*(?:<think>\s*)?$/
const LABELLED_USER = /(?:User|USER|Human): /
const END_CHARACTERS = 100

/** Whether a question is really a whole prompt, with the roles of a chat template in it. */
export function isRendered(text: string): boolean {
  if (BARE_START.test(text) && /assistant\n|\nmodel\n|assistant$/.test(text)) return true
  // Harmony, decoded without special tokens.
  if (text.startsWith("systemYou are ChatGPT")) return true
  if (text[0] === "<" && text.replace(OPENING, "").search(HEADER) === 0) return true
  const end = text.slice(-END_CHARACTERS)
  return PROMPT_END.test(end) || (LABELLED_END.test(end) && LABELLED_USER.test(text))
}

interface Written {
  readonly role: string
  readonly content: string
}

const isReply = (turn: Written | undefined): boolean => turn?.role === "assistant" || turn?.role === "model"

function withoutEndTokens(text: string): string {
  let rest = text
  for (;;) {
    const trimmed = rest.trimEnd()
    const token = END_TOKENS.find((one) => trimmed.endsWith(one))
    if (!token) return rest
    rest = trimmed.slice(0, -token.length)
  }
}

/** The text before the first header, and the turns after it. */
function cutAt(header: RegExp, text: string): { before: string; turns: Written[] } {
  const found = [...text.matchAll(new RegExp(header, "g"))]
  const turns = found.map((match, at) => ({
    role: (match.slice(1).find(Boolean) as string).toLowerCase(),
    content: withoutEndTokens(text.slice(match.index + match[0].length, found[at + 1]?.index)),
  }))
  return { before: withoutEndTokens(text.slice(0, found[0]?.index)), turns }
}

/** A line of the content can look like a bare role, and then the roles no longer take turns. */
function takeTurns(turns: ReadonlyArray<Written>): boolean {
  const dialogue = turns[0]?.role === "system" ? turns.slice(1) : turns
  return dialogue.every((turn, at) => (at % 2 === 0 ? turn.role === "user" : isReply(turn)))
}

const isBareLlama = (prompt: string): boolean => LLAMA_START.test(prompt) && prompt.endsWith("assistant\n\n")

/** The last is the start of the reply. */
function promptTurns(prompt: string, hasTokens: boolean): Written[] | undefined {
  const bareHeader = isBareLlama(prompt) ? LLAMA_HEADER : BARE_HEADER
  const { before, turns } = cutAt(hasTokens ? HEADER : bareHeader, prompt.replace(OPENING, ""))
  const last = turns.at(-1)
  // DeepSeek's system prompt has no header.
  if (before !== "" && prompt.includes(`${before}<｜User｜>`)) turns.unshift({ role: "system", content: before })
  else if (before !== "") return undefined
  if (!last || !isReply(last)) return undefined
  return hasTokens || (takeTurns(turns) && THINKING_PREFILL.test(last.content)) ? turns : undefined
}

function bareReplyTurns(reply: string): Written[] | undefined {
  const turns: Written[] = []
  for (let rest = reply; rest !== "" || turns.length === 0; ) {
    const isAssistants = turns.length % 2 === 0
    const next = (isAssistants ? BARE_RESULT : BARE_REPLY).exec(rest)
    const content = rest.slice(0, next?.index)
    const isCutShort = !isAssistants && content.lastIndexOf("<tool_response>") > content.lastIndexOf("</tool_response>")
    if (isCutShort || STRAY_HEADER.test(content)) return undefined
    turns.push({ role: isAssistants ? "assistant" : "user", content })
    rest = next ? rest.slice(next.index + next[0].length) : ""
  }
  return turns
}

function replyTurns(reply: string): Written[] | undefined {
  const { before, turns } = cutAt(HEADER, reply)
  if (turns.length === 0) return bareReplyTurns(before)
  const hasEmptyEnd = isReply(turns.at(-1)) && turns.at(-1)?.content === ""
  return [{ role: "assistant", content: before }, ...(hasEmptyEnd ? turns.slice(0, -1) : turns)]
}

const withMediaTags = (text: string): string =>
  text.replace(
    QWEN_MEDIA,
    (_, kind?: string, pad = "") => `<${kind ?? (VIDEO_PADS.includes(pad) ? "video" : "image")}>`,
  )

export interface Rollout {
  readonly turns: Turn[]
  /** It was decoded without special tokens, so any images have left no trace. */
  readonly isStripped: boolean
}

/** The turns of a rendered prompt, and of the reply if there is one. Undefined where that would take a guess. */
export function readRollout(prompt: string, reply: string | undefined): Rollout | undefined {
  const inHarmony = renderedPromptTurns(prompt)
  if (inHarmony) {
    const said = reply === undefined ? [] : renderedReplyTurns(reply)
    return said && { turns: [...inHarmony, ...said], isStripped: false }
  }
  const hasTokens = HEADER.test(prompt)
  const asked = promptTurns(prompt, hasTokens)
  const prefill = asked?.pop()?.content
  if (!asked || prefill === undefined) return undefined
  // Without their tokens, Llama's later turns cannot be told from words, and DeepSeek's calls have a syntax of their own.
  const hasHiddenTurns =
    (isBareLlama(prompt) && /(?:assistant|ipython)\n\n/.test(reply ?? "")) || (prompt + reply).includes("<｜tool▁")
  if (hasHiddenTurns) return undefined
  const said = reply === undefined ? [] : replyTurns(prefill + reply)
  if (!said || (reply === undefined && !THINKING_PREFILL.test(prefill))) return undefined
  const turnOf = ({ role, content }: Written): Turn => ({ role, content: withMediaTags(content) })
  // Within a rollout, only the tool answers a call, whatever role the template gives it.
  const turns = [...asked.map(turnOf), ...said.map((turn) => ({ ...turnOf(turn), answersCalls: true }))]
  return { turns, isStripped: !hasTokens }
}
