import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, parseJson } from "@trajmill/io/json/values"
import { LIMITS } from "@trajmill/io/limits"
import { BadRow } from "@trajmill/model/finding"
import { PAIR_SIDES } from "@trajmill/model/pairs"
import { PLAIN_VERSION } from "@trajmill/model/plain"
import {
  isSplitName,
  type Kind,
  type Message,
  SOME_FRAMES,
  type Targets,
  Trajectory,
  UNSPECIFIED_DOMAIN,
} from "@trajmill/model/trajectory"
import { withAcceptedList } from "../conversation/accepted-answers.ts"
import { toolListOf } from "../conversation/tools.ts"
import type { Draft } from "../dialect.ts"
import { asRowFault, Given } from "./given.ts"
import { MediaList } from "./media.ts"
import { readMessages } from "./messages.ts"

const LABELS = ["plain", "id", "kind", "source", "domain", "licence", "split"]
const ROW_KEYS = [...LABELS, "tools", "messages", "targets", "extra"]
const PAIR_KEYS = [...ROW_KEYS, ...PAIR_SIDES]
const TARGET_KEYS = ["answer", "facts", "boxes", "box_scale", "grounding_contract", "frames", "extra"]

/** An object's `extra`, with its unknown keys added. */
function extraOf(owner: Given, known: ReadonlyArray<string>): string | null {
  const extra = owner.optional("extra")?.object()
  const unknown = owner.keys.filter((key) => !known.includes(key))
  if (unknown.length === 0) return extra?.keys.length ? extra.storedJson : null
  const members = memberTexts(extra?.storedJson ?? "{}")
  for (const key of unknown) members.set(key, owner.at(key).storedJson)
  return objectText(members)
}

const textOf = (given: Given) => (typeof given.value === "string" ? given.value : given.storedJson)

function targetsOf(given: Given): Targets {
  const code = "target-invalid"
  const targets = given.object(code)
  const listOf = <A>(key: string, read: (entry: Given) => A) =>
    targets.optional(key)?.list("a list", code).map(read) ?? null
  const boxOf = (box: Given) => {
    const numbers = box.list("a list", code).map((side) => side.number("a number", Number.isFinite, code))
    if (numbers.length === 4) return numbers
    throw box.fault("is not [x1, y1, x2, y2]", "box-invalid")
  }
  const frameOf = (entry: Given) => {
    const frame = entry.object(code)
    frame.requireOnly(["frame_index", "description"], code)
    return {
      frame_index: frame.at("frame_index").integer(0, "frame-index-invalid"),
      description: frame.optional("description")?.string(code) ?? null,
    }
  }
  const answer = targets.at("answer")
  return {
    answer: answer.isAbsent ? null : textOf(answer),
    facts: listOf("facts", (fact) => fact.string(code)),
    boxes: listOf("boxes", boxOf),
    box_scale: targets.optional("box_scale")?.integer(1, code) ?? null,
    grounding_contract: targets.optional("grounding_contract")?.string(code) ?? null,
    frames: listOf("frames", frameOf),
    extra: withAcceptedList(extraOf(targets, TARGET_KEYS), answer.value),
  }
}

function toolsOf(given: Given): string | null {
  const list = given.unpacked()
  if (list.isAbsent || list.list("a list of tool schemas", "tools-invalid").length === 0) return null
  const tools = list.storedJson
  toolListOf(tools)
  return tools
}

function kindOf(messages: ReadonlyArray<Message>, targets: Targets | null): Kind {
  const isAnswered = targets ? messages.at(-1)?.role === "assistant" : messages.some(({ role }) => role === "assistant")
  return isAnswered ? "trajectory" : "task"
}

const holdsMessages = ({ value }: Given): boolean => Array.isArray(value) && isObject(value[0]) && "role" in value[0]

function labelOf(given: Given): string | undefined {
  const label = given.isAbsent ? undefined : given.string() || undefined
  if ((label?.length ?? 0) <= LIMITS.labelCharacters) return label
  throw given.fault(`is longer than ${LIMITS.labelCharacters} characters, which is the limit`, "limit-exceeded")
}

/** The id in the source, the source and the split, as far as the row names them. */
function identityOf(row: Given): Pick<Draft, "id" | "source" | "split"> {
  const given = row.at("id")
  const source = labelOf(row.at("source"))
  const split = labelOf(row.at("split"))
  if (!given.isAbsent && !["string", "number", "bigint"].includes(typeof given.value))
    throw given.mustBe("a string or a number")
  // Both become names of folders.
  if (source !== undefined && /^\.\.?$|[/\\\p{Cc}]/u.test(source)) throw row.at("source").mustBe("a name with no slash")
  if (split !== undefined && !isSplitName(split))
    throw row.at("split").mustBe('a name of small letters, digits and _, and not "all"')
  const id = given.isAbsent ? "" : textOf(given)
  const own = source !== undefined && id.startsWith(`${source}/`) ? id.slice(source.length + 1) : id
  return { id: own || null, source, split }
}

/** Throws `BadRow`. `before` is the row that a script was given: it has the labels that the answer leaves out. */
export function readRow(given: Given, before?: Draft): Draft {
  const row = given.object()
  const version = row.at("plain")
  if (!version.isAbsent && version.value !== PLAIN_VERSION && version.value !== BigInt(PLAIN_VERSION))
    throw version.mustBe(`${PLAIN_VERSION}, the only version of the plain row that this release reads`)
  const media = new MediaList(before?.media)
  const stated = row.optional("kind")?.oneOf(Trajectory.fields.kind.literals)
  const isPair = stated ? stated === "pair" : PAIR_SIDES.every((side) => holdsMessages(row.at(side)))
  const lists = isPair ? ["messages", ...PAIR_SIDES].map((key) => row.at(key)) : [row.at("messages")]
  const { messages, entries } = readMessages(lists, media)
  const spelling = media.framesOmitted ? [...entries, SOME_FRAMES] : entries
  const targets = row.at("targets").isAbsent ? null : targetsOf(row.at("targets"))
  const kind = isPair
    ? "pair"
    : (stated ?? (before?.kind === "pair" ? undefined : before?.kind) ?? kindOf(messages, targets))
  if (kind === "task" && messages.at(-1)?.role === "assistant")
    throw new BadRow("turn-order", "The task ends on the assistant, so there is nothing to answer.", "messages")
  const licence = row.at("licence")
  const { id, source, split } = before ?? identityOf(row)
  return {
    id,
    source,
    split,
    kind,
    domain: labelOf(row.at("domain")) ?? before?.domain ?? UNSPECIFIED_DOMAIN,
    licence: (licence.value === undefined ? before?.licence : labelOf(licence)) ?? null,
    tools: toolsOf(row.at("tools")),
    messages,
    media: media.items,
    targets,
    dialect: "plain",
    spelling: spelling.length > 0 ? spelling : null,
    extra: extraOf(row, isPair || before?.kind === "pair" ? PAIR_KEYS : ROW_KEYS),
  }
}

export const givenJson = (json: string, blobs: ReadonlyArray<Uint8Array>): Given =>
  new Given(
    asRowFault(() => parseJson(json)),
    { written: json, blobs },
  )
