import type { Conversation } from "@trajmill/model/trajectory"

// An estimate of what Qwen's tokenizer would count. The weights were fitted to English chat, JSON, HTML, code and Chinese.

const [LETTER, DIGIT, SPACE, SIGN, FOREIGN, WIDE] = [0, 1, 2, 3, 4, 5]
/** By class: what each character adds, and what a run of them adds at its start. */
const EACH = Float64Array.of(0.05, 1.04, 0, 0, 0.3, 0.9)
const RUN = Float64Array.of(0.64, 0, 0.2, 1, 0.4, 0.4)

const CLASSES = EACH.length
const FIRST_WIDE = 0x2000

const CLASS_OF = new Uint8Array(1 << 16).fill(FOREIGN).fill(WIDE, FIRST_WIDE)
for (let code = 0; code < 128; code++) {
  const sign = String.fromCharCode(code)
  CLASS_OF[code] = /[a-z]/i.test(sign) ? LETTER : /\d/.test(sign) ? DIGIT : /\s/.test(sign) ? SPACE : SIGN
}
/** What a character adds, by the class before it and its own. One more class stands for the start of the text. */
const ADDED = Float64Array.from({ length: (CLASSES + 1) * CLASSES }, (_, pair) => {
  const kind = pair % CLASSES
  return (EACH[kind] as number) + (kind === Math.floor(pair / CLASSES) ? 0 : (RUN[kind] as number))
})

// Every run pays for the estimate, so a long text is judged by windows that are spread over it.
const WINDOW = 64
const WINDOWS = 16

// A text is copied here, since `charCodeAt` is several times slower where strings are of many inner kinds.
const units = new Uint16Array(1 << 15)
const bytes = Buffer.from(units.buffer)

function weigh(start: number, end: number) {
  // The bundler makes variables of a module's constants, and V8 would look at each of them again for every character.
  const [text, classOf, added, classes] = [units, CLASS_OF, ADDED, CLASSES]
  let tokens = 0
  let previous = start > 0 ? (classOf[text[start - 1] as number] as number) : classes
  for (let at = start; at < end; at++) {
    const kind = classOf[text[at] as number] as number
    tokens += added[previous * classes + kind] as number
    previous = kind
  }
  return tokens
}

export function estimateTokens(text: string): number {
  const { length } = text
  const fits = length <= units.length
  if (fits) bytes.write(text, 0, "utf16le")
  if (length <= WINDOW * WINDOWS) return Math.ceil(weigh(0, length))
  let tokens = 0
  for (let window = 0; window < WINDOWS; window++) {
    const start = Math.floor(((window + 0.5) * length) / WINDOWS - WINDOW / 2)
    if (!fits) bytes.write(text.slice(start - 1, start + WINDOW), 0, "utf16le")
    tokens += fits ? weigh(start, start + WINDOW) : weigh(1, 1 + WINDOW)
  }
  return Math.ceil((tokens * length) / (WINDOW * WINDOWS))
}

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
