import type { PlainRow } from "@trajmill/model/plain"
import { toolsInPrompt } from "@trajmill/model/plain-calls"
import { literally } from "../values/patterns.ts"
import type { StepContext } from "./step.ts"

/** Counts a row whose text still names tools that it no longer has. Text is never rewritten: `crop` is also a verb. */
export function noteOldNames({ messages }: PlainRow, names: Iterable<string>, { note }: StepContext): void {
  const gone = [...new Set(names)]
  if (gone.length === 0) return
  if (toolsInPrompt(messages).some(({ name }) => gone.includes(name)))
    note(
      "tool-name-stale",
      "the system prompt's own <tools> list has an old tool; replace the prompt with a system step before this one",
    )
  const pattern = new RegExp(`(?<![\\w/])(?:${gone.map(literally).join("|")})(?!\\w)`)
  for (const { role, content } of messages) {
    if (role === "tool" || !content.some((part) => "text" in part && pattern.test(part.text))) continue
    note(
      "tool-name-stale",
      `${role === "assistant" ? "the reasoning or the answer" : "a prompt"} has an old tool's name`,
    )
  }
}
