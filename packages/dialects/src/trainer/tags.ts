import { CALL, RESULT } from "../conversation/spans.ts"
import { callOpening } from "../conversation/spelling.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import type { Call, Content } from "./dialogue.ts"

// Trainers that mark media with tags have no escape for them. `<video >` is the same element to a browser.

export const MEDIA_TAGS = ["image", "video", "audio"] as const

export const RESULT_JOINT = `\n${RESULT[1]}\n${RESULT[0]}\n`
export const callJson = (call: Pick<Call, "name">, given: string) => `${callOpening(call)}${given}}`
export const callBlock = (json: string) => `${CALL[0]}\n${json}\n${CALL[1]}`

export type Tags = ReturnType<typeof tagsOf>

/** Writes text for a trainer that gives a meaning to the tags with these names. */
export function tagsOf(names: ReadonlyArray<string>, { settings, changed }: TrainerContext) {
  const inText = new RegExp(`<(${names.join("|")})>`, "g")
  // A parser turns an escaped bracket into a plain one. A pair of backslashes is passed over, as it starts no escape.
  const inJson = new RegExp(String.raw`\\\\|(<|\\u003[cC])(${names.join("|")})(>|\\u003[eE])`, "g")

  const found = (name: string, place: string) => {
    if (settings.literalTags === "reject") {
      throw impossible(
        `There is a literal <${name}> in ${place}, which the trainer would take for its own tag. ` +
          `--literal-tags respell keeps the row, and writes <${name} >.`,
      )
    }
    changed("tag-respelled", `A literal <${name}> in ${place} is written <${name} >.`)
  }

  const json = (text: string, place: string, hasSlots = false) =>
    text.replace(inJson, (match, open?: string, name = "", close = "") => {
      if (open === undefined || (hasSlots && match === "<image>")) return match
      found(name, place)
      return `${open}${name} ${close}`
    })

  return {
    json,
    call: (call: Call) => json(callJson(call, call.arguments), "a call", call.images.length > 0),
    text: (content: Content, place: string): string =>
      content
        .map((piece) => {
          if (typeof piece !== "string") return `<${piece.kind}>`
          return piece.replace(inText, (_, name: string) => {
            found(name, place)
            return `<${name} >`
          })
        })
        .join(""),
  }
}
