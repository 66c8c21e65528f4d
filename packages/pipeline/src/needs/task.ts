import { plainExchanges } from "@trajmill/dialects/plain/exchanges"
import { keyOf } from "@trajmill/engine/digest"
import { defineTask } from "@trajmill/engine/task"
import { rememberingLast } from "@trajmill/io/remembering"
import type { PlainMessage } from "@trajmill/model/plain"
import { textIn } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { countText, estimateTokens } from "../rows/estimate-tokens.ts"
import { ROWS_INPUT, ROWS_PLACES } from "../rows/row-text.ts"
import { mapStoredRows } from "../rows/stored-rows.ts"
import { hasAnswerTags } from "../steps/answer-tags.ts"
import { longestLoop } from "../steps/drop-loops.ts"
import { turnsAnswered } from "../steps/mask-calls.ts"
import { FAILED_RESULT, LOOP_REPEATS } from "./report.ts"

const Ending = Schema.Literal("tags", "text", "call", "open")
export type Ending = typeof Ending.Type

/** What a row's text has that steps deal with. It is a list, since there is one for each row. */
const RowNeeds = Schema.Tuple(
  Schema.String, // a hash of its system prompt, or "" for none
  Ending,
  Schema.Boolean, // a call failed in a turn that is trained on
  Schema.Boolean, // it loops
  Schema.Number, // the tokens of its tool list
)

function endingOf(last: PlainMessage | undefined): Ending {
  if (last?.role !== "assistant") return "open"
  return last.content.some(({ type }) => type === "tool_call") ? "call" : hasAnswerTags(textIn(last)) ? "tags" : "text"
}

const hashOf = rememberingLast((prompt) => keyOf(prompt).slice(0, 12))
const estimateTools = rememberingLast(estimateTokens)

export const needsTask = defineTask({
  name: "needs",
  version: 1,
  input: Schema.Struct(ROWS_INPUT),
  places: Schema.Struct(ROWS_PLACES),
  output: Schema.Array(RowNeeds),
  run: ({ rows }, storages) =>
    mapStoredRows(storages, rows, (row): typeof RowNeeds.Type => {
      const { messages } = plainExchanges({ ...row, tools: null })
      return [
        messages[0]?.role === "system" ? hashOf(textIn(messages[0])) : "",
        endingOf(messages.at(-1)),
        turnsAnswered(messages, FAILED_RESULT).some(({ loss }) => loss),
        // Media may be unread, so images of one name are taken for one.
        longestLoop(messages, ({ path, ref }) => path ?? ref) >= LOOP_REPEATS,
        countText({ tools: row.tools, messages: [] }, estimateTools),
      ]
    }),
})
