// What a search matches: its text in any case, with any spacing, with accents composed or not, and as JSON escapes it.
// The server finds it, and the app picks it out.

/** JSON is laid out anew for the page, so the space beside its punctuation may be there or not. */
const PUNCTUATION = /[[\]{},:]/
/** A character with its accents, a Korean syllable that is spelled in parts, or a run of backslashes. */
const LETTER = /[\u1100-\u115f][\u1160-\u11ff]+|\\+|.\p{M}*/gsu
/** Python's JSON escapes all but ASCII. These signs are those that the libraries of Go, Java and .NET escape. */
const OFTEN_ESCAPED = /[^ -~]|[<>&'"=+]/
/** JSON within JSON doubles the backslash. */
const ESCAPE = String.raw`\\{1,4}`

interface Spelling {
  /** A pattern for any one of these texts. */
  anyOf(texts: ReadonlyArray<string>): string
  readonly space: string
}

function formsOf(letter: string): string[] {
  const upper = letter.toUpperCase()
  const cases = [letter, letter.toLowerCase(), upper, upper.toLowerCase()]
  return [...new Set(cases.flatMap((one) => [one, one.normalize("NFC"), one.normalize("NFD")]))]
}

function escapePattern(unit: string): string {
  const digits = unit.charCodeAt(0).toString(16).padStart(4, "0")
  return `${ESCAPE}u${digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)}`
}

function letterPattern(letter: string, { anyOf }: Spelling): string {
  if (letter.startsWith("\\")) return `\\\\{${letter.length},${4 * letter.length}}`
  const forms = formsOf(letter)
  const unitPattern = (unit: string): string => (OFTEN_ESCAPED.test(unit) ? escapePattern(unit) : anyOf([unit]))
  const escaped = forms
    .filter((form) => OFTEN_ESCAPED.test(form))
    .map((form) => form.split("").map(unitPattern).join(""))
  if (letter === '"' || letter === "/") escaped.push(ESCAPE + letter)
  return escaped.length > 0 ? `(?:${anyOf(forms)}|${escaped.join("|")})` : anyOf(forms)
}

export function phrasePattern(typed: string, spelling: Spelling): string {
  const space = `(?:${spelling.space}|${ESCAPE}[nrt])`
  const letters =
    typed
      .replace(/[\s\0]+/g, " ")
      .trim()
      .match(LETTER) ?? []
  return letters
    .map((one, at) => {
      if (one === " ") return ""
      const isSpaced = letters[at - 1] === " "
      const previous = letters[at - (isSpaced ? 2 : 1)]
      const own = letterPattern(one, spelling)
      if (previous === undefined) return own
      return (PUNCTUATION.test(previous + one) ? `${space}*` : isSpaced ? `${space}+` : "") + own
    })
    .join("")
}

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

/** Undefined for a search of nothing. Its one group is the whole match. */
export function phraseOf(typed: string | null): RegExp | undefined {
  const pattern = phrasePattern(typed ?? "", {
    anyOf: (texts) => `(?:${texts.map(literally).join("|")})`,
    space: "\\s",
  })
  // The pattern lists each case. With the flag i as well, a near miss would try every combination of them.
  return pattern ? new RegExp(`(${pattern})`) : undefined
}
