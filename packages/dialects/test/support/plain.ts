import { printPlain } from "../../src/plain/print.ts"
import { revise } from "../../src/plain/revise.ts"
import { decode } from "./rows.ts"

export function named(dialect, row) {
  const { problems, ...draft } = decode(dialect, row)
  return { ...draft, id: draft.id ?? "1", source: draft.source ?? "src" }
}

// Python keeps a float a float, and an integer of any length. Here such numbers travel as marked strings.
const marked = (json) =>
  json.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) => {
    if (token[0] === '"') return token
    const value = Number(token)
    if (/[.eE]/.test(token)) return Number.isInteger(value) ? `"#${value.toFixed(1)}"` : token
    return Number.isSafeInteger(value) ? token : `"#${token}"`
  })

export const MODES = ["doubles", "exact"]

/** What a script that runs `edit` on the row makes of it. `edit` changes the row in place. */
export function scripted(before, edit = () => {}, numbers = "doubles", blobs = []) {
  const row = JSON.parse(numbers === "exact" ? marked(printPlain(before)) : printPlain(before))
  edit(row)
  return revise(before, JSON.stringify(row).replace(/"#([\d.-]+)"/g, "$1"), numbers, blobs)
}
