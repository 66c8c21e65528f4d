import type { TemplateSlots } from "../trainer/reserved.ts"

const ROUNDS = ["ROUND0", "ROUND1"]

/** ms-swift fills SYSTEM, QUERY and the rounds in that order, and takes a tool result for a piece of its template. */
export const SLOTS: TemplateSlots = {
  system: ["QUERY", ...ROUNDS],
  user: ROUNDS,
  assistant: [],
  tool: ["SYSTEM", "QUERY", "RESPONSE", ...ROUNDS],
}
