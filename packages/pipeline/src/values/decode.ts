import { type UsageError, usageError } from "@trajmill/engine/errors"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { expectedFormsAt } from "./expected-forms.ts"
import { didYouMean } from "./values.ts"

/** How a message starts if no schema has given it plainer words. */
const EFFECTS_OWN_WORDING = "Expected "

/** Checks options. `nameOf` spells a key as its author would have, as a flag or a recipe key. */
export const decodeOptions = <A, I>(
  schema: Schema.Schema<A, I>,
  input: unknown,
  nameOf = (path: ReadonlyArray<PropertyKey>) => path.map(String).join("."),
): Effect.Effect<A, UsageError> =>
  Effect.mapError(Schema.decodeUnknown(schema, { onExcessProperty: "error" })(input), (error) => {
    // Of a union's members, the one that got furthest says most.
    const issues = ParseResult.ArrayFormatter.formatErrorSync(error)
    const { _tag, path = [], message = "" } = issues.sort((a, b) => b.path.length - a.path.length)[0] ?? {}
    if (_tag === "Missing") return usageError(`${nameOf(path)} is required.`)
    if (_tag !== "Unexpected") {
      const name = nameOf(path) || "The options"
      const forms = message.startsWith(EFFECTS_OWN_WORDING) && expectedFormsAt(error.issue, path)
      return usageError(forms ? `${name} must be ${forms}.` : `${name}: ${message}`)
    }
    const known = Array.from(message.matchAll(/"([^"]+)"/g), (match) => match[1] as string)
    return usageError(
      `${nameOf(path)} is not a known key.${didYouMean(String(path.at(-1)), known) || ` The keys are ${known.join(", ")}.`}`,
    )
  })
