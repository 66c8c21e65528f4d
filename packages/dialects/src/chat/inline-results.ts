import { partMask, partMasksOf } from "@trajmill/model/masks"
import { QUOTED } from "../conversation/spans.ts"
import type { Draft } from "../dialect.ts"
import type { RowReading } from "./row-reading.ts"

// A tool's result within the assistant's words enters the loss, and teaches the model to invent results. Making a
// call of such a syntax would need the tool's name and arguments, which the row does not give.

const CALL_TAG = "code|python|search|query|sql|bash|action|execute|tool|[a-z_]*calls?|tool_(?:use|code)|llm-code"
/** After a call, any of these is its result. */
const RESULT_TAG = String.raw`information|results?|observations?|interpreter|outputs?|documents?|[\w-]+[_-](?:results?|outputs?|responses?)`
/** These are a result wherever they stand. */
const SURE_RESULT_TAG =
  "(?:sandbox|tool|function|execution|interpreter)_(?:outputs?|results?|responses?)|interpreter|llm-code-output"

const RESULT_IN_TAGS = new RegExp(`${QUOTED}|</(?:${CALL_TAG})>\\s*<(${RESULT_TAG})>|<(${SURE_RESULT_TAG})>`, "gi")
const RESULT_IN_FENCE = /```\s*```output\n/
const REACT_CALL = /^Action(?: Input| \d+):/m
const REACT_RESULT = /^Observation(?: \d+)?:\s*\S/m

function resultTagIn(text: string): string | undefined {
  const unclosed = new Set<string>()
  for (const match of text.matchAll(RESULT_IN_TAGS)) {
    const [whole, afterCall, sure] = match
    const tag = afterCall ?? sure
    if (tag === undefined || unclosed.has(tag)) continue
    const start = match.index + whole.length
    const end = text.indexOf(`</${tag}>`, start)
    if (end === -1) unclosed.add(tag)
    // Prose that only names the tags has nothing between them.
    else if (afterCall || /[^\s.…]/.test(text.slice(start, end))) return `<${tag}>`
  }
  return undefined
}

function resultIn(text: string): string | undefined {
  const tag = text.includes("</") && resultTagIn(text)
  if (tag) return tag
  if (text.includes("```output") && RESULT_IN_FENCE.test(text)) return "```output"
  const call = text.includes("Observation") ? text.search(REACT_CALL) : -1
  return call !== -1 && REACT_RESULT.test(text.slice(call)) ? "Observation:" : undefined
}

/** Objects to a trajectory that would be trained on a tool's result. */
export function checkInlineResults(row: RowReading, draft: Draft): void {
  if (draft.kind === "task") return
  const masks = partMasksOf(draft)
  for (const [at, { role, parts, loss }] of draft.messages.entries()) {
    if (role !== "assistant" || loss === false) continue
    let trained = ""
    for (const [place, part] of parts.entries()) {
      if (masks.size === 0 || !masks.has(partMask(at, place))) trained += "text" in part ? part.text : `<${part.type}>`
    }
    const syntax = resultIn(trained)
    if (syntax === undefined) continue
    const problem = `The assistant's words hold a tool's result, after ${syntax}, and the model would learn to write it.`
    const remedy = "A --read script can make it a tool's turn, as examples/reading/inline_results.py does."
    row.objectTo("result-in-reply", `${problem} ${remedy}`, "messages")
  }
}
