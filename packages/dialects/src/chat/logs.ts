import { isObject } from "@trajmill/io/json/values"
import { RECORDS } from "@trajmill/io/open/as-one"
import { TURN_KINDS } from "../conversation/turn.ts"
import type { Mapping } from "../mapping.ts"
import { holdsTurns, QUESTION_KEYS, RESPONSE_KEYS, TURNS_KEYS } from "./flat.ts"
import { isItem } from "./responses.ts"

// Providers' requests and frameworks' logs keep the usual things at places of their own. Each form here finds those
// places in a record, and gives them as the mapping that a user would otherwise write.

type Values = Readonly<Record<string, unknown>>

export interface Log {
  readonly mapping: Mapping
  /** The turns are what a model was sent, so without a reply they are a task. */
  readonly isRequest?: boolean
  /** The turns were saved as the model got them, so no other key is a part of the question. */
  readonly isVerbatim?: boolean
  /** What the model was shown, and the record lacks. */
  readonly gap?: { readonly field: string; readonly problem: string }
}

const valueAt = (values: Values, path: string): unknown =>
  path.split(".").reduce<unknown>((owner, key) => (owner as Values | null | undefined)?.[key], values)

const isFilled = (value: unknown): boolean =>
  value !== null && value !== undefined && value !== "" && !(Array.isArray(value) && value.length === 0)

const firstPath = (values: Values, paths: ReadonlyArray<string>, fits = isFilled): string | undefined =>
  paths.find((path) => fits(valueAt(values, path)))

const below = (owners: ReadonlyArray<string>, paths: ReadonlyArray<string>): string[] =>
  owners.flatMap((owner) => paths.map((path) => owner + path))

/** NeMo Gym's key, those of the providers' batch files, and that of OpenAI's pairs. */
const REQUEST_KEYS = ["responses_create_params", "request", "body", "params", "modelInput", "input"]
const SYSTEM_PATHS = ["instructions", "system", ...below(["", "config."], ["systemInstruction", "system_instruction"])]
const TOOLS_PATHS = ["tools", "toolConfig.tools", "config.tools"]
/** Of OpenAI's Responses and Chat Completions, Gemini, and Bedrock. Anthropic's reply is itself a turn. */
const REPLY_PATHS = ["output", "choices.0.message", "candidates.0.content", "output.message"]
const REPLY_OWNERS = ["response", "response.body", "modelOutput", "output", "output.outputBodyJson"]
const ANY_REPLY_PATHS = [
  ...REPLY_OWNERS.flatMap((owner) => [...below([`${owner}.`], REPLY_PATHS), owner]),
  ...REPLY_PATHS,
]

const isTurnList = (value: unknown): boolean => Array.isArray(value) && holdsTurns(value)
const holdsItems = (value: unknown): boolean =>
  Array.isArray(value) && value.some((entry) => isItem(entry) || (isObject(entry) && entry.type === "message"))

/** A turn of Gemini's that has no role is the user's. */
function awaitsReply(turns: unknown): boolean {
  const last: unknown = Array.isArray(turns) ? turns.at(-1) : undefined
  const kind = isObject(last) && TURN_KINDS.get(String(last.role ?? last.from ?? "user").toLowerCase())
  return kind === "user" || kind === "tool"
}

function requestAt(values: Values, owner: string, asked: Mapping, response: string | undefined): Log {
  const mapping: Mapping = {
    ...asked,
    system: firstPath(values, below([owner], SYSTEM_PATHS)),
    tools: firstPath(values, [...below([owner], TOOLS_PATHS), "response.tools"]),
    response,
  }
  const field = firstPath(values, below([owner], ["previous_response_id", "cachedContent"]))
  const gap = field && { field, problem: `"${field}" names earlier turns that only the provider has.` }
  return {
    mapping,
    isRequest: owner !== "" || asked.messages === "input",
    isVerbatim: owner !== "",
    gap: gap || undefined,
  }
}

const replyOf = (values: Values): string | undefined =>
  firstPath(values, ANY_REPLY_PATHS, holdsTurns) ??
  firstPath(values, ["response.output", ...RESPONSE_KEYS, "modelOutput"], (value) => (value ?? null) !== null)

const asksElsewhere = (values: Values, except?: string): boolean =>
  [...TURNS_KEYS, ...QUESTION_KEYS].some((key) => key !== except && values[key])

/** A request that has a key of its own in the record. */
function wrappedRequest(values: Values): Log | undefined {
  const outer = REQUEST_KEYS.find((name) => isObject(values[name]))
  if (outer === undefined) return undefined
  // Bedrock's log of invocations has it one level down.
  const key = firstPath(values, [`${outer}.inputBodyJson`], isObject) ?? outer
  const isGyms = key === REQUEST_KEYS[0]
  if (!isGyms && asksElsewhere(values, outer)) return undefined
  const request = valueAt(values, key) as Values
  const owner = `${key}.`
  const messages = firstPath(values, below([owner], ["messages", "contents", "input"]), isTurnList)
  const text = ["input", "contents"].find((name) => typeof request[name] === "string")
  // Gym leaves the input empty where its agent writes the prompt, which then opens the output.
  const asked = messages ?? (isGyms && Array.isArray(request.input) ? `${owner}input` : undefined)
  const question = text && (isGyms || request.model) ? owner + text : undefined
  if (!asked && !question) return undefined
  const log = requestAt(values, owner, asked ? { messages: asked } : { question }, replyOf(values))
  // Gym's rollouts of one task share its id.
  return "_ng_rollout_index" in values ? { ...log, mapping: { ...log.mapping, id: null } } : log
}

/** A request whose keys are the record's own. */
function bareRequest(values: Values): Log | undefined {
  const { messages, contents, input } = values
  if (messages) {
    if (!isObject(values.response) && !Array.isArray(values.choices) && !isObject(values.toolConfig)) return undefined
    const response = awaitsReply(messages) ? firstPath(values, ANY_REPLY_PATHS, holdsTurns) : undefined
    return { mapping: { tools: firstPath(values, ["toolConfig.tools"]), response }, isVerbatim: response !== undefined }
  }
  if ((!contents && !input) || asksElsewhere(values, "input")) return undefined
  if (isTurnList(contents))
    return requestAt(values, "", { messages: "contents" }, awaitsReply(contents) ? replyOf(values) : undefined)
  if (isTurnList(input)) return requestAt(values, "", { messages: "input" }, replyOf(values))
  const isAnswered = typeof input === "string" && typeof (values.output ?? values.response) === "object"
  const response = isAnswered && firstPath(values, ["output", "response.output"], holdsItems)
  return response ? requestAt(values, "", { question: "input" }, response) : undefined
}

/** A rollout of verifiers. Its `id` is that of its task. */
function verifiersRollout(values: Values): Log | undefined {
  if (values.reward === undefined || !values.prompt || !values.completion) return undefined
  const tools = firstPath(values, ["info.oai_tools", "oai_tools"])
  const isVerifiers = typeof values.task === "string" || "example_id" in values
  return {
    mapping: { tools, id: isVerifiers && typeof values.id !== "string" ? null : undefined },
    isVerbatim: isVerifiers,
  }
}

/** A sample of Inspect's log. The schemas are in its record of each request, and its epochs share an id. */
function inspectSample({ epoch, events, messages }: Values): Log | undefined {
  if (epoch === undefined || !Array.isArray(events) || !messages) return undefined
  const listsTools = (event: unknown): boolean => isObject(event) && event.event === "model" && isFilled(event.tools)
  const at = events.findIndex(listsTools)
  return { mapping: { id: null, tools: at === -1 ? undefined : `events.${at}.tools` }, isVerbatim: true }
}

/** A session of Google's Agent Development Kit. Early releases also saved each request. */
function adkSession(values: Values): Log | undefined {
  const { events, event_logs: requests } = values
  const isEvent = (event: unknown): event is Values => isObject(event) && "author" in event && isObject(event.content)
  if (!Array.isArray(events) || values.messages || !events.some(isEvent)) return undefined
  const owner = `event_logs.${Array.isArray(requests) ? requests.length - 1 : 0}.model_request.`
  const { mapping } = requestAt(values, owner, { messages: "events" }, undefined)
  const agents = new Set(events.filter(isEvent).flatMap(({ author }) => (author === "user" ? [] : [author])))
  const problem = "Several agents wrote the events, and each was shown a prompt of its own."
  return { mapping, isVerbatim: true, gap: agents.size > 1 ? { field: "events", problem } : undefined }
}

/** A span of OpenTelemetry for one request to a model, or only its attributes. */
function telemetrySpan(values: Values): Log | undefined {
  const attributes = isObject(values.attributes) ? values.attributes : values
  if (!attributes["gen_ai.input.messages"]) return undefined
  const pathOf = (name: string): string | undefined =>
    isFilled(attributes[name]) ? `${attributes === values ? "" : "attributes."}${name}` : undefined
  const mapping = {
    messages: pathOf("gen_ai.input.messages"),
    response: pathOf("gen_ai.output.messages"),
    system: pathOf("gen_ai.system_instructions"),
    tools: pathOf("gen_ai.tool.definitions"),
  }
  return { mapping, isRequest: true, isVerbatim: true }
}

/** A log of Codex, read with `per-file`. */
function codexSession(values: Values): Log | undefined {
  if (!values[RECORDS] || valueAt(values, `${RECORDS}.0.type`) !== "session_meta") return undefined
  const system = firstPath(values, [`${RECORDS}.0.payload.base_instructions.text`])
  return { mapping: { messages: RECORDS, system }, isVerbatim: true }
}

/** The places of a record's turns, tools and reply, if it has one of these forms. */
export const logOf = (values: Values): Log | undefined =>
  inspectSample(values) ??
  adkSession(values) ??
  verifiersRollout(values) ??
  telemetrySpan(values) ??
  codexSession(values) ??
  wrappedRequest(values) ??
  bareRequest(values)

/** A record's form, with the user's mapping over it. A mapping that finds the turns elsewhere stands alone. */
export function logUnder(value: unknown, given: Mapping = {}): Log | undefined {
  const log = isObject(value) ? logOf(value) : undefined
  if (!log) return undefined
  const { messages, question, response } = log.mapping
  if (given.messages !== undefined && given.messages !== (messages ?? "messages")) return undefined
  if (given.question !== undefined && given.question !== question) return undefined
  // An answer with no response makes a task.
  const own = { ...log.mapping, response: given.answer === undefined ? response : undefined }
  const givenEntries = Object.entries(given).filter(([, path]) => path !== undefined)
  return { ...log, mapping: { ...own, ...Object.fromEntries(givenEntries) } }
}
