import { elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, printTyped } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import type { FiledRecord } from "../dialect.ts"

export const SUBAGENTS = "subagent_trajectories"

/** The key that says which of a trial's documents a record is: "main", "continuation" or "subagent". */
export const PART = "agent_part"

/** What a Harbor job says of each of a trial's documents. A subagent has its parent's. */
export const TRIAL_KEYS = ["trial_name", "task_name", "step_name", "reward", "rewards", "exception"] as const

/** From this version on, several documents may share a `session_id`. */
const SHARED_SESSIONS = 7
export const VERSION = /^ATIF-v?(\d+)\.(\d+)/i

/** The keys that may hold a document's id. One that is a part of something has been given an `id`, or has none. */
export function idKeysOf(values: Readonly<Record<string, unknown>>): string[] {
  if (PART in values) return ["id"]
  const minor = Number(VERSION.exec(String(values.schema_version))?.[2])
  return minor < SHARED_SESSIONS ? ["trajectory_id", "session_id"] : ["trajectory_id"]
}

const ownIdOf = (values: Readonly<Record<string, unknown>>): unknown =>
  idKeysOf(values)
    .map((key) => values[key])
    .find(Boolean)

/** Where Harbor puts a trial's documents. The group is the trial's folder, unless that is the source. */
const TRIAL_FILE = /^(?:(.*?)\/)??(?:steps\/[^/]+\/)?agent\/trajectory[^/]*\.json$/

/** A document's trial, or else the document itself if it has subagents. */
export function runOf({ value, file = "" }: FiledRecord): string | undefined {
  const [inTrial, trial = "trial"] = TRIAL_FILE.exec(file) ?? []
  if (inTrial) return trial
  const id = isObject(value) && Array.isArray(value[SUBAGENTS]) ? ownIdOf(value) : undefined
  return id === undefined ? undefined : String(id)
}

/** The documents that a document embeds, at any depth. Each is a conversation of its own. */
export function subagentsOf({ value, text }: SourceRecord): SourceRecord[] {
  if (!isObject(value) || !Array.isArray(value[SUBAGENTS])) return []
  const parent = memberTexts(text ?? printTyped(value))
  const parentId = ownIdOf(value)
  const inherited = [...parent].filter(([key]) => ["schema_version", ...TRIAL_KEYS].includes(key))
  return elementTexts(parent.get(SUBAGENTS) as string).flatMap((json, at) => {
    const own = json[0] === "{" ? memberTexts(json) : new Map<string, string>()
    const name = JSON.parse(own.get("trajectory_id") ?? "null") ?? at + 1
    const id = JSON.stringify(parentId ? `${parentId}/${name}` : null)
    const whole = objectText(new Map([...inherited, ...own, ["id", id], [PART, '"subagent"']]))
    const subagent = { value: JSON.parse(whole), text: whole }
    return [subagent, ...subagentsOf(subagent)]
  })
}
