import { BadRow } from "@trajmill/model/finding"
import type { Part, ToolCall } from "@trajmill/model/trajectory"
import { UNSPECIFIED_DOMAIN } from "@trajmill/model/trajectory"
import { conversationIn } from "../chat/decode.ts"
import { listOf } from "../chat/media.ts"
import { TurnParts } from "../chat/parts.ts"
import { memberFields, RowReading } from "../chat/row-reading.ts"
import { roleOf, toolsIn, withReasoning } from "../chat/turns.ts"
import { SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Turn } from "../conversation/turn.ts"
import { asParts, kindOf } from "../conversation/turn.ts"
import type { Dialect } from "../dialect.ts"
import type { Fields } from "../fields.ts"
import { idKeysOf, runOf, SUBAGENTS, subagentsOf, VERSION } from "./subagents.ts"

// The Agent Trajectory Interchange Format of Harbor and the Agent Data Protocol, versions 1.0 to 1.8.

const ROLES = new Map([
  ["system", "system"],
  ["user", "user"],
  ["agent", "assistant"],
])
const HANDOFF = /^Performed context summarization/
const STEP_KEYS = ["step_id", "source", "message", "reasoning_content", "tool_calls", "observation"]

const malformed = (problem: string, field: string) => new BadRow("row-shape", `Not ATIF: ${field} ${problem}.`, field)

/** The parts of several contents, with a line break between two texts. */
const inLines = (contents: ReadonlyArray<ReadonlyArray<Part>>): Part[] =>
  contents
    .flat()
    .flatMap((part, at, all) =>
      part.type === "text" && all[at - 1]?.type === "text" ? [{ type: "text", text: "\n" } as const, part] : [part],
    )

/** A result with no call's id answers the calls that have none of their own. Without any, it is what the user is shown. */
function resultTurns(step: Fields, calls: ReadonlyArray<ToolCall>, read: TurnParts): Turn[] {
  const observation = step.inner("observation")
  const byCall = new Map<string | null, Part[][]>()
  for (const result of observation ? memberFields(observation, "results") : []) {
    read.leave(result, ["source_call_id", "content"], "observation")
    const id = result.text("source_call_id")
    byCall.set(id, [...(byCall.get(id) ?? []), read.of(result, "content")])
  }
  const unclaimed = byCall.get(null) ?? []
  const waiting = calls.filter(({ call_id }) => !byCall.has(call_id)).length
  const claimed = [...byCall].flatMap(([id, contents]) =>
    id === null ? [] : [{ role: "tool", content: inLines(contents), answers: id }],
  )
  if (unclaimed.length === waiting)
    return [...claimed, ...unclaimed.map((content) => ({ role: "tool", content: inLines([content]) }))]
  const content = inLines(unclaimed)
  if (waiting > 0) return unclaimed.length > 0 ? [...claimed, { role: "tool", content, isShared: true }] : claimed
  return content.length > 0 ? [...claimed, { role: "user", content, answersCalls: true }] : claimed
}

function stepTurns(row: RowReading, step: Fields, field: string, isOpening: boolean): Turn[] {
  const { values } = step
  const role = ROLES.get(values.source as string)
  if (!role) throw malformed('has no "source" of system, user or agent', field)
  const read = new TurnParts(row, field)
  const calls = memberFields(step, "tool_calls").map((call) => read.call(call, "tool_calls"))
  if (calls.length > 0 && role !== "assistant") throw malformed("has calls, but is not the agent's", field)
  const said = read.of(step, "message")
  const content = role === "assistant" ? [...withReasoning(said, values.reasoning_content), ...calls] : said
  const results = resultTurns(step, calls, read)
  // The specification keeps these out of training: a step that was copied as context, and one that no model wrote.
  const masked =
    values.is_copied_context === true ||
    ((values.llm_call_count ?? null) !== null && Number(values.llm_call_count) === 0)
  const extra = read.extraWith(step.others([...STEP_KEYS, "is_copied_context", "llm_call_count"]))
  const { kind, answersCalls } = roleOf(role, row.mapping, isOpening)
  return content.length === 0 && role === "system"
    ? results
    : [{ role, kind, answersCalls, content, extra, masked }, ...results]
}

/** Before version 1.7 gave it a key, Terminus said so only in words. */
function rewritesContext(step: Fields): boolean {
  const boundary = step.inner("extra")?.inner("context_management")?.values.boundary
  const { source, message } = step.values
  return boundary === "replace" || boundary === "truncate" || (source === "system" && HANDOFF.test(String(message)))
}

/** The steps that one context held. A document that is continued ends on the system's note of that, which no model saw. */
function stepsOf(row: RowReading): Fields[] {
  const withoutNotes = (steps: Fields[]): Fields[] =>
    steps.slice(0, steps.findLastIndex(({ values }) => values.source !== "system") + 1)
  const steps = withoutNotes(memberFields(row.fields, "steps"))
  const end = steps.findIndex(rewritesContext)
  if (end === -1) return steps
  if (row.accepts("turn-order")) return withoutNotes(steps.slice(0, end))
  const problem = `steps[${end}] rewrites the agent's context, so only the steps before it can make a row.`
  throw new BadRow("turn-order", problem, `steps[${end}]`)
}

function turnsOfSteps(row: RowReading): Turn[] {
  const steps = stepsOf(row)
  const opening = steps.findIndex(({ values }) => values.source !== "system")
  const turns = steps.flatMap((step, at) => stepTurns(row, step, `steps[${at}]`, at < opening))
  const prompts = turns.splice(
    0,
    Math.max(
      0,
      turns.findIndex((turn) => kindOf(turn) !== "system"),
    ),
  )
  const content = inLines(prompts.map((turn) => asParts(turn.content)))
  return prompts[0] ? [{ ...prompts[0], content }, ...turns] : turns
}

export const atif: Dialect = {
  name: "atif",
  version: 3,
  recognises: (record) => VERSION.test(String(record.schema_version)) && "steps" in record,
  nested: subagentsOf,
  runOf,
  decode(record, mapping) {
    const row = new RowReading(record, mapping)
    const [, major] = VERSION.exec(String(row.values.schema_version)) ?? []
    if (major !== "1") throw malformed("is not of version 1, the only one that is read", "schema_version")
    if (!Array.isArray(row.values.steps)) throw malformed("is not a list", "steps")
    row.pass("schema_version", "steps", SUBAGENTS)
    const [id, domain] = [row.take("id", idKeysOf(row.values)), row.take("domain", [])].map((one) =>
      one?.owner.text(one.key),
    )
    const agent = row.fields.inner("agent")
    const tools =
      agent && listOf(agent.values.tool_definitions).length > 0 ? toolsIn(agent, "tool_definitions", row.isTyped) : null
    if (tools !== null) row.pass("agent.tool_definitions")
    const { messages, media, masks } = conversationIn(row, turnsOfSteps(row), tools, SWIFT_STYLE)
    // Its paths start at its own folder.
    const folder = record.file?.slice(0, record.file.lastIndexOf("/") + 1) ?? ""
    const placed = (path: string | null) => (path === null || /^(\/|[a-z]+:)/i.test(path) ? path : folder + path)
    return {
      id: id || null,
      kind: "trajectory",
      domain: domain || UNSPECIFIED_DOMAIN,
      licence: null,
      tools,
      messages,
      media: media.map((item) => ({ ...item, path: placed(item.path) })),
      targets: null,
      dialect: "atif",
      spelling: masks.length > 0 ? masks : null,
      extra: row.others,
      problems: row.problems,
      takenKeys: row.takenKeys,
    }
  },
}
