import { quote } from "@trajmill/model/finding"
import { LRUCache } from "lru-cache"
import type { RE2JS } from "re2js"

// CEL's regular expressions are RE2's: https://github.com/google/re2/wiki/Syntax

/** Whether the pattern occurs in the text. It throws for a pattern that RE2 refuses. */
export type Matches = (text: string, pattern: string) => boolean

/** By how the part that RE2 refuses begins. */
const ADVICE: ReadonlyArray<readonly [RegExp, string]> = [
  [
    /^\(\?<?[=!]/,
    'RE2 has no lookahead or lookbehind. Use a test for each part, as in question.matches("a") && !question.matches("ab")',
  ],
  [/^(?:\\[1-9gk]|\(\?P)/, "RE2 has no back-references. List the alternatives, or filter the rows with a script"],
  [/^\\[uU]/, String.raw`RE2 writes a code point as \x{4e00}`],
  [/^\\Z/, String.raw`RE2 writes the end of the text as \z or $`],
  [/^\\[pP]/, String.raw`RE2 names a script as \p{Han}, and a category as \p{Lu}`],
]

// Rows can bring patterns of their own, so their number has no bound.
const compiled = new LRUCache<string, RE2JS>({ max: 256 })

function refusalOf(pattern: string, error: Error & { getPattern?(): string | null }): Error {
  const refused = error.getPattern?.() ?? ""
  const advice = ADVICE.find(([start]) => start.test(refused))?.[1]
  const problem = error.message.replace("error parsing regexp: ", "")
  return new Error(`${quote(pattern)} is not an RE2 pattern (${problem})${advice ? `. ${advice}` : ""}`)
}

export async function loadMatches(): Promise<Matches> {
  const { RE2JS } = await import("re2js")
  function compile(pattern: string): RE2JS {
    try {
      const expression = RE2JS.compile(pattern)
      compiled.set(pattern, expression)
      return expression
    } catch (cause) {
      throw refusalOf(pattern, cause as Error)
    }
  }
  return (text, pattern) => (compiled.get(pattern) ?? compile(pattern)).test(text)
}
