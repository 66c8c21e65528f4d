import { isObject } from "@trajmill/io/json/values"
import { BadRow, quote } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"
import { callPart } from "../conversation/spans.ts"
import type { Turn } from "../conversation/turn.ts"
import { isMaskedTurn } from "../conversation/turn-keys.ts"
import type { Fields } from "../fields.ts"
import { TurnParts } from "./parts.ts"
import { memberFields, type RowReading, structuredJson } from "./row-reading.ts"

// The items of OpenAI's Responses API that stand between its messages, and have a type in place of a role.

/** The API gives its tool for screens no name. */
export const COMPUTER_TOOL = "computer"

const ITEM_TYPE = /_call(?:_output)?$|^(?:mcp_|item_reference$|compaction$)/

/** A typed part may be `reasoning` or `tool_call` too, but then it has no summary and no `call_id`. */
export function isItem(value: unknown): boolean {
  if (!isObject(value) || typeof value.type !== "string") return false
  if (value.type === "reasoning") return Array.isArray(value.summary) || Array.isArray(value.content)
  return value.type !== "tool_call" && ITEM_TYPE.test(value.type)
}

/** The keys of an item that say only what it is, and that it is whole. */
export const itemKeysOf = ({ status }: Fields["values"]): string[] =>
  status === "completed" ? ["type", "status"] : ["type"]

/** Servers of open models put the whole reasoning under `summary`. One that is only encrypted gives no part. */
function reasoningOf(row: RowReading, item: Fields): Part[] {
  const textUnder = (key: string): string =>
    memberFields(item, key)
      .flatMap((entry) => entry.text("text") || [])
      .join("\n\n")
  const whole = textUnder("content")
  const text = whole || textUnder("summary")
  if (text && !whole) row.note("a reasoning item's summary", "reasoning")
  return text ? [{ type: "reasoning", text }] : []
}

function computerCall(row: RowReading, item: Fields): Part {
  const given = item.values.action
    ? structuredJson(item, "action", row.isTyped)
    : `{"actions": ${structuredJson(item, "actions", row.isTyped)}}`
  return callPart(COMPUTER_TOOL, given, item.text("call_id"))
}

/** An item as a turn, or as none if it holds nothing that a model can be shown. Throws `BadRow`. */
export function itemTurns(row: RowReading, item: Fields, field: string): Turn[] {
  const { values } = item
  const read = new TurnParts(row, field)
  const turnOf = (role: string, content: Turn["content"], known: ReadonlyArray<string>): Turn => {
    const left = new TurnParts(row, field)
    left.leave(item, [...itemKeysOf(values), ...known], "")
    const answers = role === "tool" ? (item.text("call_id") ?? undefined) : undefined
    return { role, content, answers, masked: isMaskedTurn(values), extra: left.extraWith(null) }
  }
  switch (values.type) {
    case "reasoning": {
      const parts = reasoningOf(row, item)
      return parts.length > 0 ? [turnOf("assistant", parts, ["summary", "content"])] : []
    }
    case "function_call":
    case "custom_tool_call":
      return [turnOf("function_call", [read.call(item, field)], ["call_id", "name", "arguments", "input"])]
    case "computer_call":
      return [turnOf("function_call", [computerCall(row, item)], ["call_id", "action", "actions"])]
    case "function_call_output":
    case "custom_tool_call_output":
    case "computer_call_output":
      return [turnOf("tool", read.resultOf(item, "output"), ["call_id", "output"])]
    default: {
      const problem = `${field} is the item ${quote(String(values.type))}, which is no message, reasoning, or call to a function.`
      throw new BadRow("row-shape", `${problem} A --read script can make a call and a result of it.`, field)
    }
  }
}
