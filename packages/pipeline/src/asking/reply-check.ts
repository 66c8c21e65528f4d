import { type Schema, Validator } from "@cfworker/json-schema"
import { usageError } from "@trajmill/engine/errors"
import { reasonOf } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import * as Either from "effect/Either"

/** Says what is wrong with a reply, if anything. Throws `UsageError` for a schema that cannot be applied. */
export type ReplyCheck = (text: string) => { readonly flaw: string; readonly detail?: string } | undefined

const SIGNS_OF_A_SCHEMA = ["type", "enum", "const", "anyOf", "oneOf", "allOf", "$ref"]

/** JSON can escape half of a character, which no dataset may hold. */
function requireWholeCharacters(key: string, value: unknown): unknown {
  if (key.isWellFormed() && (typeof value !== "string" || value.isWellFormed())) return value
  throw new SyntaxError("half of a character")
}

export function replyCheck(schema: Readonly<Record<string, unknown>> | undefined): ReplyCheck {
  if (!schema) return () => undefined
  // JSON Schema ignores unknown keys, so `{ right: boolean }` would let every reply through.
  if (
    ![...SIGNS_OF_A_SCHEMA, "properties"].some((key) => key in schema) ||
    (schema.properties && !isObject(schema.properties))
  )
    throw usageError(
      "ask.schema is not a JSON Schema, such as { type: object, properties: { right: { type: boolean } } }.",
    )
  const withSchema = <A>(use: () => A): A =>
    Either.getOrThrowWith(Either.try(use), (cause) => usageError(`ask.schema: ${reasonOf(cause).split("\n")[0]}`))
  const validator = withSchema(() => new Validator(structuredClone(schema) as Schema, "2020-12"))
  return (text) => {
    const parsed = Either.try((): unknown => JSON.parse(text, requireWholeCharacters))
    if (Either.isLeft(parsed)) return { flaw: "the reply is not valid JSON", detail: text }
    const last = withSchema(() => validator.validate(parsed.right)).errors.at(-1)
    return last && { flaw: "the reply does not fit the schema", detail: `${last.instanceLocation}: ${last.error}` }
  }
}
