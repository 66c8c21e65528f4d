import type { TrainerContext } from "../trainer/changes.ts"
import { type AssistantTurn, type Call, gapBeforeCalls, imagesIn } from "../trainer/dialogue.ts"
import { listColumns, listedMedia, noteQwenLimits, type VideoForm } from "../trainer/media.ts"
import { MEDIA_TAGS, type TemplateSlots } from "../trainer/reserved.ts"
import { alternating } from "../trainer/reshape.ts"
import type { PromptWriter } from "../trainer/tables.ts"
import { type Tags, tagsOf } from "../trainer/tags.ts"
import { unlistedTools } from "../trainer/tool-prompt.ts"
import { SLOTS } from "./slots.ts"

interface SwiftMessage {
  readonly role: string
  readonly content: string
  readonly loss?: false
}

/** ms-swift parses arguments that are a string once more, and loses the row if that fails. */
function quotedIfText(call: Call, { changed }: TrainerContext): Call {
  if (!call.arguments.startsWith('"')) return call
  changed("arguments-quoted", `The arguments of call ${call.index + 1} are a string, and are quoted once more.`)
  return { ...call, arguments: JSON.stringify(call.arguments) }
}

function assistantMessages(turn: AssistantTurn, tags: Tags, context: TrainerContext): SwiftMessage[] {
  const lossUnless = (masked: boolean | undefined) => (turn.masked || masked ? false : undefined)
  // The template puts nothing between the prose and the first call.
  const prose = tags.text(turn.content, "an assistant turn") + gapBeforeCalls(turn)
  const calls = turn.calls.map((call) => tags.call(quotedIfText(call, context)))
  const says = (keyword: string) => [prose, ...calls].some((text) => text.includes(keyword))
  if (calls.length > 0 && says("Action:") && says("Action Input:")) {
    const detail = 'A turn has "Action:" and "Action Input:", so the template may give its results in ReAct form.'
    context.changed("react-keywords", detail)
  }
  return [
    ...(prose !== "" || calls.length === 0
      ? [{ role: "assistant", content: prose, loss: lossUnless(turn.maskedProse === "all") } as const]
      : []),
    ...calls.map((content, at) => ({ role: "tool_call", content, loss: lossUnless(turn.calls[at]?.masked) }) as const),
  ]
}

export const swiftRows = (form: VideoForm): PromptWriter => ({
  masksCalls: true,
  columns: (settings) => ({
    messages: { list: { struct: { role: "string", content: "string", loss: "bool" } } },
    tools: "string",
    ...listColumns(form, settings),
  }),

  async write(given, context) {
    const dialogue = alternating(given, context)
    noteQwenLimits(dialogue, context)
    const names = [...MEDIA_TAGS, "start-image"]
    // In a row with no images, it takes <img>…</img> for one.
    const withImg = imagesIn(dialogue).length > 0 ? names : [...names, "img"]
    const closesImg = (text: unknown) => typeof text === "string" && text.includes("</img>")
    const tagsFor = (role: keyof TemplateSlots, texts: ReadonlyArray<unknown>) =>
      tagsOf(texts.some(closesImg) ? withImg : names, context, SLOTS[role])

    const messages = dialogue.turns.flatMap((turn): SwiftMessage[] => {
      if (turn.role === "tool")
        return turn.results.map(({ content }) => ({
          role: "tool_response",
          content: tagsFor("tool", content).text(content, "a tool result"),
        }))
      if (turn.role === "user")
        return [{ role: "user", content: tagsFor("user", turn.content).text(turn.content, "a user turn") }]
      const texts = [...turn.content, ...turn.calls.map((call) => call.arguments)]
      return assistantMessages(turn, tagsFor("assistant", texts), context)
    })
    const inSystem = tagsFor("system", [])
    if (dialogue.system)
      messages.unshift({ role: "system", content: inSystem.text(dialogue.system, "the system prompt") })
    const tools = unlistedTools(dialogue, context)
    return {
      messages,
      tools: tools === null ? "" : inSystem.json(tools, "the tool schemas"),
      ...(await listedMedia(dialogue, form, "the FPS variable", context)),
    }
  },
})
