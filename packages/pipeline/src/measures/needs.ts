import { conversationsIn } from "@trajmill/dialects/conversation/sides"
import { plainMessages } from "@trajmill/dialects/plain/objects"
import { keyOf } from "@trajmill/engine/digest"
import { rememberingLast } from "@trajmill/io/remembering"
import type { PlainMessage } from "@trajmill/model/plain"
import { textIn } from "@trajmill/model/plain-calls"
import type { VisionRules } from "@trajmill/model/vision"
import { hasAnswerTags } from "../steps/answer-tags.ts"
import { longestLoop } from "../steps/drop-loops.ts"
import { turnsAnswered } from "../steps/mask-calls.ts"
import { jsonColumn } from "../table/columns.ts"
import { COUNTED_TEXT, textLengthIn, visionTokensIn } from "./length.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

interface Settings {
  /** The pattern of a result that tells of a failure. */
  readonly failedResult: string
  readonly loopRepeats: number
  /** Null if only text counts as tokens. */
  readonly vision: VisionRules | null
}

type Ending = "tags" | "text" | "call" | "open"

/** What a row's text has that steps deal with. */
export interface Needs {
  /** A hash of its system prompt, or "" for none. */
  readonly prompt: string
  readonly ending: Ending
  /** In a turn that is trained on. */
  readonly hasFailedCall: boolean
  readonly loops: boolean
  readonly toolTokens: number
  readonly tokens: number
}

export const NEEDS = jsonColumn<Needs>("needs")

function endingOf(last: PlainMessage | undefined): Ending {
  if (last?.role !== "assistant") return "open"
  return last.content.some(({ type }) => type === "tool_call") ? "call" : hasAnswerTags(textIn(last)) ? "tags" : "text"
}

const hashPrompt = rememberingLast((prompt) => keyOf(prompt).slice(0, 12))

export const needs: Measure<Settings, Needs> = {
  name: "needs",
  version: 1,
  open:
    ({ failedResult, loopRepeats, vision }) =>
    (row) => {
      const conversations = conversationsIn(row.draft).map(plainMessages)
      const [messages = []] = conversations
      const [text, toolTokens] = textLengthIn(row)
      return {
        prompt: messages[0]?.role === "system" ? hashPrompt(textIn(messages[0])) : "",
        ending: endingOf(messages.at(-1)),
        hasFailedCall: conversations.some((one) => turnsAnswered(one, failedResult).some(({ loss }) => loss)),
        // Media may be unread, so images of one name are taken for one.
        loops: conversations.some((one) => longestLoop(one, ({ path, ref }) => path ?? ref) >= loopRepeats),
        toolTokens,
        tokens: text + (vision ? visionTokensIn(row, vision) : 0),
      }
    },
}

export const measureNeeds = (settings: Settings): Measuring =>
  measuring(needs, {
    settings,
    column: NEEDS,
    reads: settings.vision ? "sizes" : "text",
    wants: { columns: [COUNTED_TEXT] },
  })
