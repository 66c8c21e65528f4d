// What a search matches: its text in any case and with any spacing. The server finds it, and the app picks it out.

/** JSON is laid out anew for the page, so the space beside its punctuation may be there or not. */
const PUNCTUATION = /[[\]{},:]/

interface Spelling {
  character(one: string): string
  readonly space: string
}

export function phrasePattern(typed: string, { character, space }: Spelling): string {
  const characters = [...typed.replace(/[\s\0]+/g, " ").trim()]
  return characters
    .map((one, at) => {
      if (one === " ") return ""
      const isSpaced = characters[at - 1] === " "
      const previous = characters[at - (isSpaced ? 2 : 1)]
      if (previous === undefined) return character(one)
      return (PUNCTUATION.test(previous + one) ? `${space}*` : isSpaced ? `${space}+` : "") + character(one)
    })
    .join("")
}

/** Undefined for a search of nothing. Its one group is the whole match. */
export function phraseOf(typed: string | null): RegExp | undefined {
  const character = (one: string) => one.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")
  const pattern = phrasePattern(typed ?? "", { character, space: "\\s" })
  return pattern ? new RegExp(`(${pattern})`, "i") : undefined
}
