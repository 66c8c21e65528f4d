import { usageError } from "@trajmill/engine/errors"
import { sureImageOf } from "@trajmill/model/geometry/gallery"
import { type Scene, scenesOf } from "@trajmill/model/geometry/marks"
import type { JsonObject, PlainTool } from "@trajmill/model/plain"
import { argumentsOf, exchangesOf, objectIn, setArguments, toolsInPrompt } from "@trajmill/model/plain-calls"
import * as Schema from "effect/Schema"
import { matchesGlob } from "../values/patterns.ts"
import { Label } from "../values/selection-values.ts"
import { byName, listOf } from "../values/values.ts"
import { takeToolsFromPrompt } from "./prompt-tools.ts"
import { defineStep, leaveOut } from "./step.ts"
import { mentionsOf, proseOf } from "./tool-mentions.ts"

const Options = Schema.Struct({
  from: listOf(Label),
  to: Schema.optional(Label),
  arguments: Schema.optional(byName(Label)),
  drop: Schema.optional(listOf(Label)),
})
type Options = typeof Options.Type

/** An argument's new name, in a list that is empty if it is dropped. */
const namesFor = (name: string, { arguments: renames = {}, drop = [] }: Options) =>
  drop.includes(name) ? [] : [Object.hasOwn(renames, name) ? (renames[name] as string) : name]

function withNewKeys<A>(object: Readonly<Record<string, A>>, options: Options): [string, A][] {
  const entries: [string, A][] = []
  for (const [name, value] of Object.entries(object))
    for (const key of namesFor(name, options)) entries.push([key, value])
  return entries
}

function renamedSchema(tool: PlainTool, options: Options): PlainTool {
  const parameters: JsonObject = { ...objectIn(tool.parameters) }
  const { properties, required } = parameters
  if (properties) parameters.properties = Object.fromEntries(withNewKeys(objectIn(properties), options))
  if (Array.isArray(required))
    parameters.required = [...new Set(required.flatMap((name) => namesFor(String(name), options)))]
  return { ...tool, name: options.to ?? tool.name, ...((properties || required) && { parameters }) }
}

/** A call that names no image is taken to mean the first. */
const losesItsImage = ({ subject, shown }: Scene, { drop = [] }: Options) =>
  shown > 0 && drop.includes(subject.argument ?? "") && sureImageOf(subject)?.place !== 0

export const renameTool = defineStep({
  name: "rename-tool",
  version: 2,
  help: "rename tools and their arguments, in calls and schemas",
  options: Options,
  async load(options, { replacedLater }) {
    if (options.to || options.arguments || options.drop) return { ...options, replacedLater }
    throw usageError("rename-tool needs to, arguments or drop.")
  },
  transform(row, options, context) {
    const isRenamed = (name: string) => options.from.some((glob) => matchesGlob(glob, name))
    takeToolsFromPrompt(row, options.replacedLater)
    const calls = exchangesOf(row.messages).map(({ call }) => call)
    const called = calls.map(({ name }) => name)
    const old = [...called, ...row.tools.map(({ name }) => name)].filter(isRenamed)
    const listed = options.replacedLater.includes("system")
      ? []
      : toolsInPrompt(row.messages).filter(({ name }) => isRenamed(name))
    if (listed.some((tool) => JSON.stringify(renamedSchema(tool, options)) !== JSON.stringify(tool))) {
      const cause = "the system prompt's own <tools> list has the old tool; replace the prompt with a system step"
      return leaveOut(context, "prompt-stale", cause)
    }
    const scenes = options.drop ? scenesOf(row) : []
    for (const [number, call] of calls.entries()) {
      if (!isRenamed(call.name)) continue
      const scene = scenes[number]
      if (scene && losesItsImage(scene, options)) return "image-would-change"
      const given = withNewKeys(argumentsOf(call), options)
      if (new Set(given.map(([name]) => name)).size < given.length) return "arguments-collide"
      setArguments(call, Object.fromEntries(given))
      call.name = options.to ?? call.name
      if (call.coordinates) call.coordinates = Object.fromEntries(withNewKeys(call.coordinates, options))
    }
    // Of the tools that come to have one name, the schema that stays is that of one which the row calls.
    const merged = row.tools.filter(({ name }) => options.to && (isRenamed(name) || name === options.to))
    const kept = merged.find(({ name }) => called.includes(name)) ?? merged[0]
    if (merged.length > 1)
      context.note("tools-merged", `several tools became ${options.to}, and one of their schemas stays`)
    const { to } = options
    for (const part of to ? proseOf(row) : [])
      if (old.some((name) => part.text.includes(name)))
        part.text = part.text.replace(mentionsOf(old), () => to as string)
    const tools = row.tools.filter((tool) => tool === kept || !merged.includes(tool))
    return {
      ...row,
      tools: context.mapTools(tools, (tool) => (isRenamed(tool.name) ? renamedSchema(tool, options) : tool)),
    }
  },
})
