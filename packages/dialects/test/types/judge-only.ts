// Each marked line must fail to compile. judge-only.test.ts runs the compiler on this file.
import type { Conversation, Trajectory } from "@trajmill/model/trajectory"
import type { TrainerContext } from "../../src/trainer/changes.ts"
import { conversationOf } from "../../src/trainer/conversation.ts"
import { type Dialogue, dialogueOf } from "../../src/trainer/dialogue.ts"
import type { PromptWriter } from "../../src/trainer/tables.ts"

export function misuses(
  row: Trajectory,
  shown: Conversation,
  dialogue: Dialogue,
  writer: PromptWriter,
  context: TrainerContext,
) {
  writer.write(dialogueOf(conversationOf(row, context.settings), context, new Set()), context)
  // @ts-expect-error A whole row is no conversation, for it has targets.
  dialogueOf(row, context, new Set())
  // @ts-expect-error A writer of prompts takes no row.
  writer.write(row, context)
  // @ts-expect-error A conversation has no answer.
  shown.targets?.answer
  // @ts-expect-error Nor has a dialogue.
  dialogue.targets
}
