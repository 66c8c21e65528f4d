import { isObject } from "@trajmill/io/json/values"
import type { FindingCode, Problem } from "@trajmill/model/finding"
import { QUESTION_KEYS, RIVAL_QUESTIONS } from "../chat/flat.ts"
import { chosenHalfOf } from "../chat/pairs.ts"
import { hasText } from "../chat/turns.ts"
import { WRONG_OPENING } from "../conversation/rules.ts"
import { type Mapping, MISREADINGS, type Misreading } from "../mapping.ts"
import { ANY_ORDER, unknownRolesIn } from "./remedies.ts"

// Lines of a mapping that are right only if the user means them. A message offers one once it has read the row, but no
// guessed mapping includes it.

type Values = Readonly<Record<string, unknown>>

export interface Choice {
  /** The words before "give --read a mapping". */
  readonly when: string
  /** The one that leaves the fewest findings is offered. */
  readonly candidates: ReadonlyArray<Mapping>
}

const MEANINGS = ["tool", "user", "assistant"] as const
const RESULTS_AS_USER = ["tool", "function", "observation"].map((name): Mapping => ({ roles: { [name]: "user" } }))
const MOST_ROLES = 3

/** To accept `turn-order` leaves turns out, so it is offered in other words. */
export const isWaivable = (code: FindingCode): code is Misreading =>
  code !== "turn-order" && (MISREADINGS as ReadonlyArray<string>).includes(code)

function questionChoices(values: Values): Choice[] {
  const keys = QUESTION_KEYS.filter((key) => key !== "input" && hasText(values[key]))
  return keys.map((question) => ({ when: `If "${question}" is the question`, candidates: [{ question }] }))
}

/** Every way to give these names a meaning. */
function meaningsOf([name, ...others]: ReadonlyArray<string>): Mapping[] {
  if (name === undefined) return [{}]
  const rests = meaningsOf(others)
  return MEANINGS.flatMap((role) => rests.map(({ roles }) => ({ roles: { [name]: role, ...roles } })))
}

function roleChoices(value: unknown): Choice[] {
  const candidates = meaningsOf(unknownRolesIn(value).slice(0, MOST_ROLES))
  return [{ when: "If this guess at the roles is right", candidates }]
}

const CHOICES: Partial<Record<FindingCode, (values: Values, problem: Problem) => Choice[]>> = {
  "label-unclear": () => [{ when: "If the label means something else", candidates: [{ label: null }] }],
  "result-without-call": () => [{ when: "If the model is to see it as the user's turn", candidates: RESULTS_AS_USER }],
  "role-unknown": roleChoices,
  "turn-order": (_, { message }) =>
    message === WRONG_OPENING
      ? [{ when: "If the later turns make sense without the first", candidates: [ANY_ORDER] }]
      : [],
  "preference-pair": (values) => [{ when: "To train on its chosen half", candidates: [chosenHalfOf(values)] }],
  "row-shape": (values, { message }) => (message.includes(RIVAL_QUESTIONS) ? questionChoices(values) : []),
}

export const hasChoices = ({ code }: Problem): boolean => code in CHOICES || isWaivable(code)

export function choicesFor(problem: Problem, value: unknown): Choice[] {
  const { code } = problem
  if (isWaivable(code)) return [{ when: "If the row is as you mean it", candidates: [{ accept: [code] }] }]
  return CHOICES[code]?.(isObject(value) ? value : { messages: value }, problem) ?? []
}
