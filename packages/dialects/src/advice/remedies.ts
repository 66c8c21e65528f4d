import { isObject } from "@trajmill/io/json/values"
import type { FindingCode, Problem } from "@trajmill/model/finding"
import { UNSHOWN_PROMPT } from "../chat/nested-prompts.ts"
import { memberAt } from "../chat/row-reading.ts"
import { WRONG_OPENING } from "../conversation/rules.ts"
import { foreignPlaceholderIn } from "../conversation/suspicions.ts"
import { TURN_KINDS } from "../conversation/turn.ts"
import { Fields } from "../fields.ts"
import type { Mapping } from "../mapping.ts"
import { type Leaf, leafFor, leavesOf, mediaAmong, questionAmong, roleNamed } from "./keys.ts"

// For each finding, the lines of a mapping that may mend it. trial.ts finds out which do.

const MOST_PLACEHOLDERS = 32
export const ANY_ORDER: Mapping = { accept: ["turn-order"] }

/** A record that has a finding. */
interface Troubled {
  readonly value: unknown
  readonly leaves: ReadonlyArray<Leaf>
  readonly problem: Problem
}

type Remedy = (troubled: Troubled) => Mapping[]

function* membersIn(value: unknown): Generator<readonly [key: string, text: string]> {
  if (!isObject(value) && !Array.isArray(value)) return
  for (const [key, member] of Object.entries(value)) {
    if (typeof member === "string") yield [key, member]
    else yield* membersIn(member)
  }
}

const rolesIn = (value: unknown): string[] =>
  [...membersIn(value)].flatMap(([key, text]) => (key === "role" || key === "from" ? text : []))

const mediaKeys: Remedy = ({ leaves }) =>
  (["images", "videos"] as const).flatMap((field) => mediaAmong(leaves, field).map(({ path }) => ({ [field]: path })))

const placeholders: Remedy = ({ value }) => {
  const found = new Set<string>()
  for (const [, text] of membersIn(value)) {
    let rest = text
    for (
      let tag = foreignPlaceholderIn(rest);
      tag && found.size < MOST_PLACEHOLDERS;
      tag = foreignPlaceholderIn(rest)
    ) {
      // An opening tag stands before a path, and taking it for a slot would leave that path in the text.
      if (!rest.includes(tag.replace("<", "</"))) found.add(tag)
      rest = rest.replaceAll(tag, "")
    }
  }
  const [first, ...others] = found
  if (first === undefined) return []
  // Slots are filled in order, so numbered ones must stand in theirs.
  const numbers = [...found].map((tag) => Number(/\d+/.exec(tag)?.[0] ?? 0))
  if (numbers.some((number, at) => number < (numbers[at - 1] ?? 0))) return []
  return [{ placeholder: others.length > 0 ? [first, ...others] : first }]
}

export const unknownRolesIn = (value: unknown): string[] =>
  [...new Set(rolesIn(value))].filter((name) => !TURN_KINDS.has(name) && !TURN_KINDS.has(name.toLowerCase()))

const ownRoles: Remedy = ({ value }) => {
  const meanings = unknownRolesIn(value).flatMap((name) => {
    const role = roleNamed(name)
    return role ? [[name, role] as const] : []
  })
  return meanings.length > 0 ? [{ roles: Object.fromEntries(meanings) }] : []
}

const answerKey: Remedy = ({ leaves }) => {
  const answer = leafFor("answer", leaves)
  return answer ? [{ answer: answer.path }] : []
}

const turnOrder: Remedy = (troubled) => {
  const response = leafFor("response", troubled.leaves)
  const hasReply = rolesIn(troubled.value).some((name) => roleNamed(name) === "assistant")
  return [
    ...["system", "developer"].map((name): Mapping => ({ roles: { [name]: "user" } })),
    ...(response ? [{ response: response.path }] : []),
    ...answerKey(troubled),
    ...(hasReply ? [] : [{ answer: null }]),
    // Only the user knows whether later turns need the opening, so to drop that is one of the choices.
    ...(troubled.problem.message === WRONG_OPENING ? [] : [ANY_ORDER]),
  ]
}

const realQuestion: Remedy = ({ leaves, problem }) => {
  const question = problem.field === "prompt" && questionAmong(leaves.filter(({ path }) => path !== "prompt"))
  return question ? [{ question: question.path }] : []
}

const toolsKey: Remedy = ({ value, problem: { field = "" } }) => {
  const member = isObject(value) ? memberAt(new Fields(value), field) : undefined
  return member && /name\\?":/.test(member.owner.json(member.key)) ? [{ tools: field }] : []
}

const systemKey: Remedy = ({ problem: { field = "", message } }) =>
  message.endsWith(UNSHOWN_PROMPT) ? [{ system: field }] : []

const REMEDIES: Partial<Record<FindingCode, ReadonlyArray<Remedy>>> = {
  "id-repeated": [() => [{ id: null }]],
  "role-unknown": [ownRoles],
  "turn-order": [turnOrder],
  "call-unanswered": [() => [{ roles: { user: "tool" } }]],
  "placeholder-count": [placeholders, mediaKeys],
  "prompt-incomplete": [realQuestion, toolsKey, systemKey],
  "media-unshown": [mediaKeys, placeholders],
  "markup-in-text": [() => [{ roles: { user: "tool" } }], placeholders],
  "media-key": [mediaKeys],
  "answer-missing": [answerKey],
  "prompt-placeholder": [realQuestion],
}

export const hasRemedies = ({ code }: Pick<Problem, "code">): boolean => code in REMEDIES

export function remediesFor(problem: Problem, value: unknown): Mapping[] {
  const troubled = { value, leaves: isObject(value) ? leavesOf([value]) : [], problem }
  return REMEDIES[problem.code]?.flatMap((remedy) => remedy(troubled)) ?? []
}
