import { compareText } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import { isObject } from "@trajmill/io/json/values"
import { remembering, rememberingLast } from "@trajmill/io/remembering"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import { isPairEntry } from "@trajmill/model/pairs"
import type { Part } from "@trajmill/model/trajectory"
import { tupleColumn } from "../table/columns.ts"
import { type Key, keyOfText } from "./keys.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

/** JSON without its spacing and its choice of escapes. Numbers stay as written, since parsing would round them. */
function compact(json: string): string {
  if (!json.includes("\\")) return json.replace(/("[^"]*")|\s+/g, "$1")
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (found) =>
    found[0] === '"' ? JSON.stringify(JSON.parse(found)) : "",
  )
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value

function hashTools(tools: string): string {
  const schemas = (JSON.parse(tools) as Record<string, unknown>[]).map((tool) => tool.function ?? tool)
  return sha256(JSON.stringify(schemas, withSortedKeys))
}

/** Each text has its length before it, so that no two conversations run together alike. */
function essenceOf(part: Part, isMasked: boolean): string {
  if (part.type !== "tool_call" && "media" in part) return ` ${part.type} ${part.media}`
  const text =
    part.type === "tool_call" ? `${part.name.length} ${part.name}${compact(part.arguments)}` : part.text.trim()
  return text === "" ? "" : ` ${part.type}${isMasked ? " masked " : " "}${text.length} ${text}`
}

export const CONVERSATION = tupleColumn<Key>("conversation", 2)

/** What a row says, whichever dialect spelled it. Its media's bytes and its targets have no part in it. */
export const conversation: Measure<null, Key> = {
  name: "duplicates",
  version: 1,
  open() {
    const hashOfTools = rememberingLast(remembering(hashTools))
    return ({ draft }) => {
      const masks = partMasksOf(draft)
      let said = hashOfTools(draft.tools ?? "[]")
      if (draft.kind === "pair") said += draft.spelling?.find(isPairEntry)
      for (const [at, { role, loss, parts }] of draft.messages.entries()) {
        said += loss === false ? `\nmasked ${role}` : `\n${role}`
        for (const [place, part] of parts.entries())
          said += essenceOf(part, masks.size > 0 && masks.has(partMask(at, place)))
      }
      return keyOfText(said)
    }
  },
}

export const measureConversation: Measuring = measuring(conversation, {
  settings: null,
  column: CONVERSATION,
  reads: "text",
})
