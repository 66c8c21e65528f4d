import { asTemplatesPrint } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { rememberingLast } from "@trajmill/io/remembering"
import { FAMILIES } from "@trajmill/model/families/families"
import type { ChatSyntax } from "@trajmill/model/families/family"
import { toolsListedIn } from "@trajmill/model/plain-calls"
import { toolListOf } from "./tools.ts"

// Tool schemas that a chat template has written into a system prompt.

interface CutPrompt {
  readonly rest: string
  readonly tools: string
}

const LISTED_SCHEMAS = /<tools>\n(\{[\s\S]*?\})\n<\/tools>/

/** A prompt without the list of tools that this syntax's template put into it, and that list. */
export function cutSection(prompt: string, chat: ChatSyntax): CutPrompt | undefined {
  const [, listed] = LISTED_SCHEMAS.exec(prompt) ?? []
  const schemas = listed?.split("\n") ?? []
  if (!listed || !schemas.every((schema) => isObject(parseIfJson(schema)))) return undefined
  const tools = `[${schemas.join(",")}]`
  // It throws for a schema that has no name.
  toolListOf(tools)
  const printed = prompt.replace(listed, () => schemas.map(asTemplatesPrint).join("\n"))
  const around = printed.split(chat.tools.write(schemas))
  if (around.length !== 2) return undefined
  return {
    rest: around
      .map((text) => text.trim())
      .filter(Boolean)
      .join("\n\n"),
    tools,
  }
}

/** The same for a prompt that the template of any known model may have written. */
export const cutAnySection = rememberingLast((prompt: string): CutPrompt | undefined => {
  for (const { chat } of FAMILIES) {
    const cut = chat.tools.write([]).includes("<tools>") ? cutSection(prompt, chat) : undefined
    if (cut) return cut
  }
  return undefined
})

/** The tools that a prompt lists in any wording, as JSON. */
export const toolsShownIn = rememberingLast((prompt: string): string | null => {
  const tools = toolsListedIn(prompt)
  return tools.length > 0 ? JSON.stringify(tools) : null
})
