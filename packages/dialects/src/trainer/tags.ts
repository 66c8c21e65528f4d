import { CALL, RESULT } from "../conversation/spans.ts"
import { callOpening } from "../conversation/spelling.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import type { Call, Content } from "./dialogue.ts"
import { CONTROL_TOKEN, slotPattern } from "./reserved.ts"

// Reserved text gets a space before its end. `<video >` is the same to a browser, and `{{idx }}` to a template engine.

export const RESULT_JOINT = `\n${RESULT[1]}\n${RESULT[0]}\n`
export const callJson = (call: Pick<Call, "name">, given: string) => `${callOpening(call)}${given}}`
export const callBlock = (json: string) => `${CALL[0]}\n${json}\n${CALL[1]}`

// Any character of a tag may be an escape, which a parser undoes. A pair of backslashes is passed over, as it starts none.
const TAG_IN_JSON = /\\\\|((?:<|\\u003c)(?:[\w|-]|\\u00(?!3[ce])[2-7][\da-f])+)(>|\\u003e)/gi

export const withoutAsciiEscapes = (json: string): string =>
  json.replace(/\\\\|\\u00([2-7][\da-f])/gi, (pair, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : pair,
  )

export type Tags = ReturnType<typeof tagsOf>

/** Writes text for a trainer that gives a meaning to control tokens, and to the tags and slots with these names. */
export function tagsOf(
  names: ReadonlyArray<string>,
  { settings, changed }: TrainerContext,
  slots: ReadonlyArray<string> = [],
) {
  const tag = `<(?:${[...names, CONTROL_TOKEN].join("|")})>`
  const inText = new RegExp(slots.length > 0 ? `${tag}|${slotPattern(slots)}` : tag, "g")
  const wholeTag = new RegExp(`^${tag}$`)

  const respelled = (literal: string, place: string) => {
    const spaced = literal.replace(/>|\}\}/, " $&")
    if (settings.literalTags === "reject") {
      throw impossible(
        `There is a literal ${literal} in ${place}, which the trainer would take for its own tag. ` +
          `--literal-tags respell keeps the row, and writes ${spaced}.`,
      )
    }
    changed("tag-respelled", `A literal ${literal} in ${place} is written ${spaced}.`)
    return spaced
  }

  const literal = (text: string, place: string) => text.replace(inText, (found) => respelled(found, place))

  const json = (text: string, place: string, hasImages = false) =>
    text.replace(TAG_IN_JSON, (match, start?: string, end = "") => {
      if (start === undefined || (hasImages && match === "<image>")) return match
      const parsed = withoutAsciiEscapes(match)
      if (!wholeTag.test(parsed)) return match
      respelled(parsed, place)
      return `${start} ${end}`
    })

  return {
    literal,
    json,
    call: (call: Call) => json(callJson(call, call.arguments), "a call", call.images.length > 0),
    text: (content: Content, place: string): string =>
      content.map((piece) => (typeof piece === "string" ? literal(piece, place) : `<${piece.kind}>`)).join(""),
  }
}
