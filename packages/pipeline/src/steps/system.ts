import { usageError } from "@trajmill/engine/errors"
import type { PlainMessage } from "@trajmill/model/plain"
import { toolsInPrompt } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { asPrompt } from "../values/text-files.ts"
import { Path } from "../values/values.ts"
import { defineStep } from "./step.ts"

export const system = defineStep({
  name: "system",
  version: 3,
  help: "replace or add the system prompt",
  options: Schema.Union(Schema.String, Schema.Struct({ file: Path })),
  async load(given, { readText }) {
    const text = typeof given === "string" ? given : asPrompt(await readText(given.file))
    if (text.trim() === "") throw usageError("system: the prompt is empty.")
    return text
  },
  replaces: () => "system",
  transform(row, text, { note }) {
    const [first] = row.messages
    const shown =
      first?.role === "system" ? first.content.filter(({ type }) => type === "image" || type === "video") : []
    const system: PlainMessage = { role: "system", content: [{ type: "text", text }, ...shown] }
    // The old prompt may be the only place that lists the tools.
    const inherits = row.tools.length === 0 && toolsInPrompt([system]).length === 0
    const tools = inherits ? toolsInPrompt(row.messages) : row.tools
    if (inherits && tools.length > 0) note("tools-from-prompt", "the old prompt's <tools> list became the row's tools")
    return { ...row, tools, messages: [system, ...row.messages.filter(({ role }) => role !== "system")] }
  },
})
