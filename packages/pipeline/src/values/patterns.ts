import { createContext, Script } from "node:vm"
import { usageError } from "@trajmill/engine/errors"
import { reasonOf } from "@trajmill/io/errors"
import { remembering } from "@trajmill/io/remembering"
import { quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"

// The patterns that users write in steps.

export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

const globOf = remembering((glob) => new RegExp(`^${glob.split(/\*+/).map(literally).join(".*")}$`, "s"))

/** In a name, `*` stands for any text. */
export const matchesGlob = (glob: string, name: string): boolean => globOf(glob).test(name)

/** Python's spellings, some of which JavaScript would silently take for letters. */
const FROM_PYTHON: Readonly<Record<string, string>> = { "\\A": "(?<![^])", "\\Z": "(?![^])", "(?P<": "(?<" }

/** A regular expression in which `.` matches a line break. It is global, so use it with `search` or `replace`. */
export const regexOf = remembering((text) => {
  const [, flags = "", rest = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(text) ?? []
  const source = rest.replace(/\\.|\(\?P</gs, (token) => FROM_PYTHON[token] ?? token)
  return new RegExp(source, [...new Set(`gs${flags}${/\\p\{/i.test(source) ? "u" : ""}`)].join(""))
})

/** docs/steps.md states it. */
export const PATTERN_SECONDS = 5

// Only a script's timeout can stop a regular expression that backtracks.
const CALL_MATCH = new Script("match()")
let matchContext: object | undefined

/** Runs the matching of one row. Throws `UsageError` if it takes too long, as a pattern such as `(a+)+$` can. */
export function withinPatternTime<A>(pattern: string, match: () => A, seconds: number = PATTERN_SECONDS): A {
  matchContext ??= createContext()
  try {
    return CALL_MATCH.runInContext(Object.assign(matchContext, { match }), { timeout: 1000 * seconds })
  } catch (cause) {
    if ((cause as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause
    const advice = "Avoid a repeat inside a repeat, as in (a+)+, and a .* at the start."
    throw usageError(`The pattern ${quote(pattern)} took over ${seconds} seconds on one row. ${advice}`)
  }
}

export const Pattern = Schema.NonEmptyString.annotations({ message: () => "is empty, or is not text." }).pipe(
  Schema.filter(
    (text) => {
      try {
        return Boolean(regexOf(text))
      } catch (cause) {
        return `${reasonOf(cause)}.`
      }
    },
    { jsonSchema: {} },
  ),
)
