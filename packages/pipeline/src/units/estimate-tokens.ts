// An estimate of what Qwen's tokenizer would count. The weights were fitted to English chat, JSON, HTML, code and Chinese.

const [LETTER, DIGIT, SPACE, SIGN, FOREIGN, WIDE] = [0, 1, 2, 3, 4, 5]
/** By class: what each character adds, and what a run of them adds at its start. */
const EACH = Float64Array.of(0.05, 1.04, 0, 0, 0.3, 0.9)
const RUN = Float64Array.of(0.64, 0, 0.2, 1, 0.4, 0.4)

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const sign = String.fromCharCode(code)
  return /[a-z]/i.test(sign) ? LETTER : /\d/.test(sign) ? DIGIT : /\s/.test(sign) ? SPACE : SIGN
})
const FIRST_WIDE = 0x2000

// Every run pays for the estimate, so a long text is judged by windows that are spread over it.
const WINDOW = 64
const WINDOWS = 16

function classAt(text: string, at: number) {
  const code = text.charCodeAt(at)
  return code < 128 ? (ASCII[code] as number) : code < FIRST_WIDE ? FOREIGN : WIDE
}

function weigh(text: string, start: number, end: number) {
  let tokens = 0
  for (let at = start, previous = start > 0 ? classAt(text, start - 1) : -1; at < end; at++) {
    const kind = classAt(text, at)
    tokens += (EACH[kind] as number) + (kind === previous ? 0 : (RUN[kind] as number))
    previous = kind
  }
  return tokens
}

export function estimateTokens(text: string): number {
  const { length } = text
  if (length <= WINDOW * WINDOWS) return Math.ceil(weigh(text, 0, length))
  let tokens = 0
  for (let window = 0; window < WINDOWS; window++) {
    const start = Math.floor(((window + 0.5) * length) / WINDOWS - WINDOW / 2)
    tokens += weigh(text, start, start + WINDOW)
  }
  return Math.ceil((tokens * length) / (WINDOW * WINDOWS))
}
