import { isConventionRecord } from "@trajmill/model/geometry/records"
import { isPartMask } from "@trajmill/model/masks"
import { cutAtSides, sideStartsOf } from "@trajmill/model/pairs"
import type { Message, Trajectory } from "@trajmill/model/trajectory"
import type { Trait } from "../exporter.ts"
import { labelOf } from "./labels.ts"
import { hasWeights } from "./turn-keys.ts"

/** The columns of a trajectory that each trainer reads beside its turns. */
export const TRAINING_COLUMNS = {
  "ms-swift": ["objects", "channel", "chat_template_kwargs"],
  verl: ["enable_thinking"],
}

const HAS_TRAINING_COLUMN = new RegExp(`"(?:${Object.values(TRAINING_COLUMNS).flat().join("|")})":`)

const ABSOLUTE_PATH = /^(?:[\\/]|[a-z]:[\\/]|file:)/i

const isAllMasked = (messages: ReadonlyArray<Message>): boolean =>
  messages.every(({ role, loss }) => loss === false || role !== "assistant")

const isOneTurnOfText = (side: ReadonlyArray<Message>): boolean =>
  side.length === 1 && side.every(({ parts }) => parts.every((part) => "text" in part || part.media === null))

/** Undefined for none, as in nearly every row. */
export function traitsOf(
  row: Pick<Trajectory, "kind" | "messages" | "targets" | "extra" | "spelling"> & {
    readonly media: ReadonlyArray<{ readonly path: string | null }>
  },
): Trait[] | undefined {
  const traits: Trait[] = []
  if (labelOf(row) === "unwanted") traits.push("unwanted")
  if (hasWeights(row.messages)) traits.push("weights")
  const starts = sideStartsOf(row)
  if (starts) {
    const { chosen, rejected } = cutAtSides(row.messages, starts)
    if (isAllMasked(chosen) || isAllMasked(rejected)) traits.push("all-masked")
    if (!isOneTurnOfText(chosen) || !isOneTurnOfText(rejected)) traits.push("long-sides")
  } else if (row.messages.some(({ role, loss }) => loss === false && role === "assistant")) {
    traits.push("masked-turns")
    if (isAllMasked(row.messages)) traits.push("all-masked")
  }
  if (row.spelling?.some(isPartMask)) traits.push("masked-parts")
  if (row.kind === "task" && row.targets?.extra) traits.push("task-columns")
  if (row.extra !== null && HAS_TRAINING_COLUMN.test(row.extra)) traits.push("training-columns")
  if (row.spelling?.some(isConventionRecord)) traits.push("conventions")
  for (const { path } of row.media) {
    if (path === null || !ABSOLUTE_PATH.test(path)) continue
    if (!traits.includes("absolute-paths")) traits.push("absolute-paths")
    if (!row.targets?.extra?.includes(JSON.stringify(path).slice(1))) continue
    traits.push("absolute-paths-in-columns")
    break
  }
  return traits.length > 0 ? traits : undefined
}
