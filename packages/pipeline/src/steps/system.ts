import { usageError } from "@trajmill/engine/errors"
import * as Schema from "effect/Schema"
import { Path } from "../values/values.ts"
import { defineStep } from "./step.ts"

export const system = defineStep({
  name: "system",
  version: 1,
  help: "replace or add the system prompt",
  options: Schema.Union(Schema.String, Schema.Struct({ file: Path })),
  async load(given, readText) {
    // An editor ends a file with a line break, and on Windows each line with two characters.
    const text =
      typeof given === "string" ? given : (await readText(given.file)).replaceAll("\r\n", "\n").replace(/\n$/, "")
    if (text.trim() === "") throw usageError("system: the prompt is empty.")
    return text
  },
  transform: (row, text) => ({
    ...row,
    messages: [{ role: "system", content: text }, ...row.messages.filter(({ role }) => role !== "system")],
  }),
})
