import type { ColumnType } from "@trajmill/io/tables/columns"
import { RESULT } from "../conversation/spans.ts"
import type { TrainerContext } from "../trainer/changes.ts"
import { type Content, gapBeforeCalls, imagesIn, isShown, joined, type Turn } from "../trainer/dialogue.ts"
import { imageValues, noteQwenLimits } from "../trainer/media.ts"
import { noteLostMasks, requireMediaInInputs } from "../trainer/reshape.ts"
import type { PromptWriter } from "../trainer/tables.ts"
import { callJson, RESULT_JOINT, Tags } from "../trainer/tags.ts"
import { withToolsInSystem } from "../trainer/tool-prompt.ts"
import { exactArguments } from "./numbers.ts"

// A part with an `image` key, even a null one, is no placeholder.
const MESSAGES: ColumnType = {
  list: {
    struct: {
      role: "string",
      content: { list: { struct: { type: "string", text: "string" } } },
      tool_calls: { list: "json" },
      name: "string",
    },
  },
}

// Always parts: TRL gives all of a row's images to the first user turn that is a plain string.
const partsOf = (content: Content, tokens: Tags, place: string) =>
  content.map((piece) =>
    isShown(piece) ? { type: "image", text: null } : { type: "text", text: tokens.literal(piece, place) },
  )

function messagesOf(turn: Turn, tokens: Tags, context: TrainerContext): object[] {
  if (turn.role === "user") return [{ role: "user", content: partsOf(turn.content, tokens, "a user turn") }]
  if (turn.role === "assistant") {
    const calls = turn.calls
      .map((call) => tokens.json(callJson(call, exactArguments(call, context)), "a call"))
      .map((call) => `{"type": "function", "function": ${call}}`)
    // The template writes one line break itself.
    const content = partsOf(joined([...turn.content, gapBeforeCalls(turn).slice(1)]), tokens, "an assistant turn")
    return [{ role: "assistant", content, tool_calls: calls.length > 0 ? calls : undefined }]
  }
  const resultParts = (content: Content) => partsOf(content, tokens, "a tool result")
  if (!turn.results.some(({ content }) => content.some(isShown)))
    return turn.results.map(({ content, calls }) => ({
      role: "tool",
      content: resultParts(content),
      name: calls[0]?.name,
    }))
  // TRL counts no image in a tool turn. Qwen's templates render this user turn to the very tokens of the tool turns,
  // and do not take it for a new question, which would make them drop the reasoning before it.
  context.changed("result-as-user", "Results with an image are a user turn, each within <tool_response> tags.")
  const inner = turn.results.flatMap(({ content }, at) => (at === 0 ? content : [RESULT_JOINT, ...content]))
  return [{ role: "user", content: resultParts(joined([`${RESULT[0]}\n`, ...inner, `\n${RESULT[1]}`])) }]
}

export const trlRows = (kind: "trajectory" | "task"): PromptWriter => ({
  columns: ({ perStep }) => ({
    ...(kind === "task"
      ? { prompt: MESSAGES }
      : perStep
        ? { prompt: MESSAGES, completion: MESSAGES }
        : { messages: MESSAGES }),
    images: { list: "image" },
  }),

  async write(given, context) {
    requireMediaInInputs(given, "TRL")
    noteLostMasks(given, context)
    noteQwenLimits(given, context)
    const dialogue = withToolsInSystem(given, context)
    const tokens = new Tags([], context)
    const messages = dialogue.turns.flatMap((turn) => messagesOf(turn, tokens, context))
    if (dialogue.system)
      messages.unshift({ role: "system", content: partsOf(dialogue.system, tokens, "the system prompt") })
    const images = await imageValues(imagesIn(dialogue), context)
    if (kind === "task") return { prompt: messages, images }
    if (!context.settings.perStep) return { messages, images }
    return { prompt: messages.slice(0, -1), completion: messages.slice(-1), images }
  },
})
