import { rememberingLast } from "@trajmill/io/remembering"
import type { Conversation } from "@trajmill/model/trajectory"

// An estimate of what Qwen's tokenizer would count. The weights were fitted to English chat, JSON, HTML, code and Chinese.

// The classes of characters. A GAP is a second blank in a line, or any after it, as between the columns of a table.
const LETTER = 0
const DIGIT = 1
const BLANK = 2
const SIGN = 3
const FOREIGN = 4
const WIDE = 5
const BREAK = 6
const GAP = 7
const INDENT = 8
const START = 9
const CLASSES = 10

/** By class: what each character adds, and what a run of them adds at its start. */
const EACH = [0.05, 1.04, 0, 0, 0.3, 0.9, 0, 0, 0]
const RUN = [0.64, 0, 0.2, 1, 0.4, 0.4, 0.2, 1, 0]
/** A word takes the blank before it into its token, and a number does not. */
const BLANK_BEFORE_DIGIT = 0.8

const FIRST_WIDE = 0x2000

function classOfAscii(sign: string): number {
  if (/[a-z]/i.test(sign)) return LETTER
  if (/\d/.test(sign)) return DIGIT
  if (/[ \t]/.test(sign)) return BLANK
  return /\s/.test(sign) ? BREAK : SIGN
}

const CLASS_OF = new Uint8Array(1 << 16).fill(FOREIGN).fill(WIDE, FIRST_WIDE)
for (let code = 0; code < 128; code++) CLASS_OF[code] = classOfAscii(String.fromCharCode(code))

function classAfter(previous: number, own: number): number {
  if (own !== BLANK) return own
  if (previous === BREAK || previous === INDENT) return INDENT
  return previous === BLANK || previous === GAP ? GAP : BLANK
}

function addedAfter(previous: number, own: number): number {
  const kind = classAfter(previous, own)
  const followsBlank = [BLANK, GAP, INDENT].includes(previous)
  const continues = kind === previous || (kind === BREAK && followsBlank)
  const forBlank = kind === DIGIT && followsBlank ? BLANK_BEFORE_DIGIT : 0
  return (EACH[kind] ?? 0) + (continues ? 0 : (RUN[kind] ?? 0)) + forBlank
}

/** A value for each class of the character before, and each of the character itself. */
const byPair = (entryFor: (previous: number, own: number) => number): number[] =>
  Array.from({ length: CLASSES * CLASSES }, (_, pair) => entryFor(Math.floor(pair / CLASSES), pair % CLASSES))

const ADDED = Float64Array.from(byPair(addedAfter))
const NEXT = Uint8Array.from(byPair(classAfter))

// Every run pays for the estimate, so a long text is judged by windows that are spread over it.
const WINDOW = 64
const WINDOWS = 16
/** Two characters tell whether a window starts inside a gap. */
const LEAD = 2

// A text is copied here, since `charCodeAt` is several times slower where strings are of many inner kinds.
const units = new Uint16Array(1 << 15)
const bytes = Buffer.from(units.buffer)

/** Only the characters from `start` count. Those from `lead` tell what comes before them. */
function weigh(lead: number, start: number, end: number): number {
  // The bundler makes variables of a module's constants, and V8 would look at each of them again for every character.
  const text = units
  const classOf = CLASS_OF
  const added = ADDED
  const next = NEXT
  const classes = CLASSES
  let tokens = 0
  let previous = START
  for (let at = lead; at < end; at++) {
    const pair = previous * classes + (classOf[text[at] as number] as number)
    if (at >= start) tokens += added[pair] as number
    previous = next[pair] as number
  }
  return tokens
}

export function estimateTokens(text: string): number {
  const { length } = text
  const fits = length <= units.length
  if (fits) bytes.write(text, 0, "utf16le")
  if (length <= WINDOW * WINDOWS) return Math.ceil(weigh(0, 0, length))
  let tokens = 0
  for (let window = 0; window < WINDOWS; window++) {
    const start = Math.max(LEAD, Math.floor(((window + 0.5) * length) / WINDOWS - WINDOW / 2))
    if (!fits) bytes.write(text.slice(start - LEAD, start + WINDOW), 0, "utf16le")
    tokens += fits ? weigh(start - LEAD, start, start + WINDOW) : weigh(0, LEAD, LEAD + WINDOW)
  }
  return Math.ceil((tokens * length) / (WINDOW * WINDOWS))
}

/** For a tool list, which row after row has. */
export const estimateTools: (tools: string) => number = rememberingLast(estimateTokens)

// What a ChatML template writes around each piece, such as `<|im_start|>user\n` and `<|im_end|>\n`.
const FRAMING = { message: 5, result: 4, reasoning: 4, call: 13, tools: 80 }

/** The tokens of all that a model reads as text, with `count` giving those of one piece. */
export function countText(
  { tools, messages }: Pick<Conversation, "tools" | "messages">,
  count: (text: string) => number,
  countTools = count,
): number {
  let tokens = tools === null || tools === "[]" ? 0 : FRAMING.tools + countTools(tools)
  for (const { role, parts } of messages) {
    tokens += FRAMING.message + (role === "tool" ? FRAMING.result : 0)
    for (const part of parts) {
      if (part.type === "tool_call") tokens += FRAMING.call + count(part.name) + count(part.arguments)
      else if ("text" in part) tokens += count(part.text) + (part.type === "reasoning" ? FRAMING.reasoning : 0)
    }
  }
  return tokens
}
