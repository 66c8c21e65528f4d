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

/** Undefined if it took too long, and was stopped. */
function within<A>(milliseconds: number, match: () => A): { readonly result: A } | undefined {
  matchContext ??= createContext()
  try {
    return { result: CALL_MATCH.runInContext(Object.assign(matchContext, { match }), { timeout: milliseconds }) }
  } catch (cause) {
    if ((cause as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw cause
    return undefined
  }
}

/** The share of a row's time after which a batch is given up, and its rows are timed one by one. */
const BATCH_SHARE = 0.1

/**
 * Maps rows with a function that runs a pattern, and may be called twice for one. A timeout costs more than most rows
 * do, so a batch shares one. Throws `UsageError` if a row takes too long, as with a pattern such as `(a+)+$`.
 */
export function mapWithinPatternTime<A, B>(
  pattern: string,
  rows: ReadonlyArray<A>,
  match: (row: A) => B,
  seconds: number = PATTERN_SECONDS,
): B[] {
  // Without a repeat or a choice, it cannot backtrack.
  if (!/[*+?{|]/.test(pattern)) return rows.map(match)
  const results: B[] = []
  within(Math.ceil(1000 * seconds * BATCH_SHARE), () => {
    for (const row of rows) results.push(match(row))
  })
  for (const row of rows.slice(results.length)) {
    const matched = within(1000 * seconds, () => match(row))
    const advice = "Avoid a repeat inside a repeat, as in (a+)+, and a .* at the start."
    if (!matched) throw usageError(`The pattern ${quote(pattern)} took over ${seconds} seconds on one row. ${advice}`)
    results.push(matched.result)
  }
  return results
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
