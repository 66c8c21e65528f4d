import { checkDraft } from "../../src/conversation/rules.ts"
import { dialectOfRecords } from "../../src/registry/dialects.ts"
import { problemOf } from "./rows.ts"

/** A row as the first line of a file would be read, with no option unless there is a mapping. */
export const read = (value, mapping) =>
  dialectOfRecords([value]).decode({ value, text: JSON.stringify(value) }, mapping)

/** Each message on a line, as `assistant: (reasoning) text tide{"port":"Elm"}`. */
export function linesOf(value, mapping) {
  const { messages, media } = read(value, mapping)
  const written = (part) =>
    ({
      text: () => part.text,
      reasoning: () => `(${part.text})`,
      tool_call: () => part.name + part.arguments,
    })[part.type]?.() ?? `[${media[part.media].path ?? `${media[part.media].bytes.length} bytes`}]`
  return messages.map(({ role, calls, parts }) => `${role}${calls ?? ""}: ${parts.map(written).join(" ")}`)
}

/** The codes of all that is found in a row, errors or warnings. */
export function codesOf(value, mapping) {
  let found = []
  const thrown = problemOf(() => {
    found = checkDraft(read(value, mapping))
  })
  return thrown ? [thrown.code] : found.map(({ code }) => code)
}
