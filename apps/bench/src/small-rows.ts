import { appendFileSync, mkdirSync } from "node:fs"
import { dirname } from "node:path"
import { Random } from "@trajmill/testkit/random/random"

const WORDS = "red green axis peak label bar line total second third above below left right which is the of in".split(
  " ",
)
const PARAMETERS = { type: "object", properties: { query: { type: "string" } } }
const TOOLS = JSON.stringify([{ name: "search", description: "Search the web.", parameters: PARAMETERS }])
const WRITTEN_AT_ONCE = 10_000

/** Writes ShareGPT rows of about 800 bytes, each with one call, as JSON lines or as one JSON array. */
export function writeSmallRows(file: string, count: number, form: "lines" | "array"): void {
  const random = new Random("small rows")
  const prose = (words: number) => Array.from({ length: words }, () => random.pick(WORDS)).join(" ")
  const rowOf = (number: number) => ({
    id: `row-${number}`,
    tools: TOOLS,
    conversations: [
      { from: "human", value: `${prose(18)}?` },
      { from: "function_call", value: JSON.stringify({ name: "search", arguments: { query: prose(3) } }) },
      { from: "observation", value: prose(30) },
      { from: "gpt", value: prose(36) },
    ],
  })
  mkdirSync(dirname(file), { recursive: true })
  let text = ""
  for (let number = 0; number < count; number++) {
    if (form === "array") text += number === 0 ? "[" : ","
    text += `${JSON.stringify(rowOf(number))}\n`
    if (number % WRITTEN_AT_ONCE > 0) continue
    appendFileSync(file, text)
    text = ""
  }
  appendFileSync(file, form === "array" ? `${text}]` : text)
}
