import { FAMILIES } from "@trajmill/model/families/families"
import type { ChatSyntax } from "@trajmill/model/families/family"
import { cutSection } from "../conversation/prompt-tools.ts"
import { THINK } from "../conversation/spans.ts"
import { impossible, type TrainerContext } from "./changes.ts"
import { type Content, type Dialogue, isShown, joined } from "./dialogue.ts"
import { chatOf } from "./model.ts"
import { textIn, toolSection, unlistedTools, withSection } from "./tool-prompt.ts"

// A prompt that asks for another model's syntax would contradict the turns that are trained.

/** The other syntax of which a prompt shows a call, unless it also shows the model's own. */
function otherSyntaxIn(prompt: string, chat: ChatSyntax): ChatSyntax | undefined {
  if (!prompt.includes("tool_call") || chat.calls.example.test(prompt)) return undefined
  return FAMILIES.find((family) => family.chat.calls.example.test(prompt))?.chat
}

/** A list of tools that another model's template wrote is written again for this one. */
function withOwnToolList(dialogue: Dialogue, chat: ChatSyntax, context: TrainerContext): Dialogue {
  const { system = [], turns } = dialogue
  const prompt = textIn(system)
  const other = otherSyntaxIn(prompt, chat)
  const cut = other && !system.some(isShown) && cutSection(prompt, other)
  if (!cut || otherSyntaxIn(cut.rest, chat)) return dialogue
  context.changed("tools-reworded", "The system prompt lists its tools for another model, and is written for this one.")
  const reworded = withSection(joined([cut.rest]), toolSection(cut.tools, chat), chat)
  return { system: reworded, tools: unlistedTools(dialogue, context), turns }
}

/** Any other wording is the user's to replace. */
function requireNoneAsked({ system = [], turns }: Dialogue, chat: ChatSyntax): void {
  const isTask = turns.at(-1)?.role !== "assistant"
  const mayCall = isTask || turns.some((turn) => turn.role === "assistant" && turn.calls.length > 0)
  const reasonsOtherwise =
    !chat.reasoning.open.startsWith(THINK[0]) && turns.some((turn) => turn.role === "assistant" && turn.hasReasoning)
  const check = (prompt: Content, place: string, step: string): void => {
    for (const piece of prompt) {
      if (isShown(piece)) continue
      if (mayCall && otherSyntaxIn(piece, chat))
        throw impossible(`${place} shows a call in another model's syntax. Change it with a ${step} step.`)
      if (reasonsOtherwise && piece.includes(THINK[0]))
        throw impossible(`${place} speaks of ${THINK[0]} tags, which this model lacks. Change it with a ${step} step.`)
    }
  }
  check(system, "The system prompt", "system")
  for (const turn of turns) if (turn.role === "user") check(turn.content, "A user turn", "replace")
}

export function withOwnSyntaxAsked(given: Dialogue, context: TrainerContext): Dialogue {
  const chat = chatOf(context.settings)
  const dialogue = withOwnToolList(given, chat, context)
  requireNoneAsked(dialogue, chat)
  return dialogue
}
