import type { ColumnType } from "@trajmill/io/tables/columns"
import { RESULT } from "../conversation/spans.ts"
import type { TrainerContext } from "../trainer/changes.ts"
import { type Content, gapBeforeCalls, imagesIn, isShown, joined, type Turn } from "../trainer/dialogue.ts"
import { imageValues, noteQwenLimits } from "../trainer/media.ts"
import { noteLostMasks, requireMediaInInputs } from "../trainer/reshape.ts"
import type { PromptWriter } from "../trainer/tables.ts"
import { callJson, RESULT_JOINT } from "../trainer/tags.ts"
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
const message = (role: string, content: Content) => ({
  role,
  content: content.map((piece) => (isShown(piece) ? { type: "image", text: null } : { type: "text", text: piece })),
})

function messagesOf(turn: Turn, context: TrainerContext): object[] {
  if (turn.role === "user") return [message("user", turn.content)]
  if (turn.role === "assistant") {
    const calls = turn.calls.map(
      (call) => `{"type": "function", "function": ${callJson(call, exactArguments(call, context))}}`,
    )
    // The template writes one line break itself.
    const content = joined([...turn.content, gapBeforeCalls(turn).slice(1)])
    return [{ ...message("assistant", content), tool_calls: calls.length > 0 ? calls : undefined }]
  }
  if (!turn.results.some(({ content }) => content.some(isShown)))
    return turn.results.map(({ content, calls }) => ({ ...message("tool", content), name: calls[0]?.name }))
  // TRL counts no image in a tool turn. Qwen's templates render this user turn to the very tokens of the tool turns,
  // and do not take it for a new question, which would make them drop the reasoning before it.
  context.changed("result-as-user", "Results with an image are a user turn, each within <tool_response> tags.")
  const inner = turn.results.flatMap(({ content }, at) => (at === 0 ? content : [RESULT_JOINT, ...content]))
  return [message("user", joined([`${RESULT[0]}\n`, ...inner, `\n${RESULT[1]}`]))]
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
    const messages = dialogue.turns.flatMap((turn) => messagesOf(turn, context))
    if (dialogue.system) messages.unshift(message("system", dialogue.system))
    const images = await imageValues(imagesIn(dialogue), context)
    if (kind === "task") return { prompt: messages, images }
    if (!context.settings.perStep) return { messages, images }
    return { prompt: messages.slice(0, -1), completion: messages.slice(-1), images }
  },
})
