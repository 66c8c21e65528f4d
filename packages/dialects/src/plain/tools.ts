import { elementTexts, membersOf, oneLine, textOf } from "@trajmill/io/json/text"
import { rememberingLast } from "@trajmill/io/remembering"
import { isUntouched, type Numbers } from "./equality.ts"
import { anyOrder, pairUp } from "./pairing.ts"
import { nodeOf, SourceTexts } from "./source-text.ts"

/** A tool's text, cut where OpenAI's wrapper ends and begins again. */
interface Tool {
  readonly opening: string
  readonly schema: string
  readonly closing: string
}

function toolOf(entry: string): Tool {
  const inner = membersOf(entry).get("function")
  if (!inner || entry[inner.start] !== "{") return { opening: "", schema: entry, closing: "" }
  return { opening: entry.slice(0, inner.start), schema: textOf(entry, inner), closing: entry.slice(inner.end) }
}

const listOf = (tools: string) => elementTexts(tools).map(toolOf)

/** The schemas without their wrappers, on one line. */
export const flatTools = rememberingLast((tools) => oneLine(`[${listOf(tools).map(({ schema }) => schema)}]`))

function restore(source: string, answer: string, numbers: Numbers): string {
  if (isUntouched(flatTools(source), answer, numbers)) return source
  const withNodes = (tools: string) => listOf(tools).map((tool) => ({ ...tool, node: nodeOf(tool.schema, numbers) }))
  const olds = withNodes(source)
  const news = withNodes(answer)
  const origins = pairUp(
    olds,
    news,
    [
      ({ node }) => node.key,
      ({ node }) => node.members?.get("name")?.key,
      ({ node }) => node.members?.get("parameters")?.key,
      anyOrder,
    ],
    ({ schema }) => schema,
  )
  const texts = new SourceTexts([source], numbers)
  // Some templates print each entry as it is, so a new tool is wrapped if its neighbours are.
  const usual = olds[0]?.opening ? toolOf('{"type": "function", "function": {}}') : undefined
  const entries = news.map((tool, at) => {
    const old = olds[origins[at] ?? -1]
    const { opening, closing } = tool.opening ? tool : (old ?? usual ?? tool)
    return opening + texts.restore(old?.schema, tool.schema, `tools[${at}]`) + closing
  })
  const written = elementTexts(source)
  const isSame = entries.length === written.length && entries.every((entry, at) => entry === written[at])
  return isSame ? source : `[${entries.join(", ")}]`
}

// A script mostly does the same to one long list in every row.
const restorers = {
  exact: rememberingLast((source) => rememberingLast((answer) => restore(source, answer, "exact"))),
  doubles: rememberingLast((source) => rememberingLast((answer) => restore(source, answer, "doubles"))),
}

/** The tools that a script returned, with the wrappers and the text that they had in the source. */
export function restoreTools(source: string | null, answer: string | null, numbers: Numbers): string | null {
  if (answer !== null) return restorers[numbers](source ?? "[]")(answer)
  return source !== null && flatTools(source) === "[]" ? source : null
}
