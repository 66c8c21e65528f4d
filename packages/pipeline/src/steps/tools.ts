import { usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { PlainTool } from "@trajmill/model/plain"
import { exchangesOf, objectIn, schemasOf, toolIn, toolsInPrompt } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { matchesGlob } from "../values/patterns.ts"
import { Label } from "../values/selection-values.ts"
import { parseYaml } from "../values/text-files.ts"
import { choice, didYouMean, listOf, Path } from "../values/values.ts"
import { defineStep } from "./step.ts"
import { mentionsAny } from "./tool-mentions.ts"

/** A list of schemas, one alone, or a list under `tools`, as in a request to a model. */
async function schemasIn(file: string, text: string): Promise<PlainTool[]> {
  const value = await parseYaml(text).catch(({ message }) => Promise.reject(usageError(`${file}: ${message}`)))
  const schemas = [objectIn(value).tools ?? value].flat().map((entry, at) => {
    const tool = toolIn(entry)
    if (tool) return tool
    throw usageError(`${file}: entry ${at + 1} is not a tool's schema: it has no "name".`)
  })
  const twice = schemas.find(({ name }, at) => schemas.findIndex((one) => one.name === name) !== at)
  if (twice) throw usageError(`${file}: has two tools named ${quote(twice.name)}.`)
  return schemas
}

export const tools = defineStep({
  name: "tools",
  version: 3,
  help: "trim or replace the list of tools",
  options: Schema.Struct({
    keep: Schema.optional(choice(["used", "all"])),
    always: Schema.optional(listOf(Label)),
    schemas: Schema.optional(Path),
  }),
  async load({ keep, always = [], schemas: file }, { readText }) {
    if (keep !== "used" && (!file || always.length > 0))
      throw usageError(file ? "tools: always does nothing without keep: used." : "tools needs keep: used, or schemas.")
    const schemas = file === undefined ? undefined : await schemasIn(file, await readText(file))
    const names = schemas?.map(({ name }) => name)
    const absent = always.find((glob) => names?.every((name) => !matchesGlob(glob, name)))
    if (absent)
      throw usageError(`tools.always: ${file} has no tool ${quote(absent)}.${didYouMean(absent, names ?? [])}`)
    return { keep, always, schemas }
  },
  replaces: ({ schemas }) => (schemas === undefined ? undefined : "tools"),
  transform(row, { keep, always, schemas }, context) {
    const called = new Set(exchangesOf(row.messages).map(({ call }) => call.name))
    const others = [...called].filter((name) => schemas?.every((tool) => tool.name !== name))
    for (const name of others) context.note("step-left-out", `left out for a call of ${name}`)
    if (others.length > 0) return "other-tool"
    const isKept = ({ name }: PlainTool) =>
      keep !== "used" || called.has(name) || always.some((glob) => matchesGlob(glob, name))
    const kept = (schemas ?? row.tools).filter(isKept)
    for (const glob of always)
      if (!kept.some(({ name }) => matchesGlob(glob, name)))
        context.note("tool-schema-absent", `the row has no schema for ${glob}; give one with the option "schemas"`)
    if (keep === "used" && always.length === 0 && kept.length < (schemas ?? row.tools).length)
      context.note(
        "tools-telling",
        "the list has only the tools that are called, which tells the model what to call; add always",
      )
    const gone = [...schemasOf(row).keys()].filter((name) => kept.every((tool) => tool.name !== name))
    const isListed = toolsInPrompt(row.messages).some(({ name }) => gone.includes(name))
    if (isListed || mentionsAny(row, gone))
      context.note("tool-name-stale", "the text names a tool that the row no longer has")
    return { ...row, tools: kept }
  },
})
