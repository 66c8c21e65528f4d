import { joinSides } from "@trajmill/dialects/conversation/sides"
import { traitsOf } from "@trajmill/dialects/conversation/traits"
import type { DraftMedia } from "@trajmill/dialects/dialect"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import * as Schema from "effect/Schema"
import { defineReshaping, ExpressionText, type Fate, type Member, scoreOf, withFound } from "./reshaping.ts"

const Margin = Schema.Number.pipe(Schema.nonNegative()).annotations({
  message: () => ({ message: "must be a number from 0.", override: true }),
})

const scoreIn = ({ values }: Member): number => scoreOf(values.by) as number

/** Why a row cannot be a side, if so. */
function objectionTo({ draft, values }: Member): string | undefined {
  if (draft.kind === "task") return "rl-task"
  if (traitsOf(draft)?.includes("all-masked")) return "all-masked"
  return values.by === undefined ? "no-score" : undefined
}

/** The pair that two rows make, or the reason why they make none. */
function pairOf(best: Member, worst: Member, margin: number): NamedDraft | string {
  if (scoreIn(best) - scoreIn(worst) <= margin) return "no-margin"
  const pair = joinSides<DraftMedia, NamedDraft>(best.draft, worst.draft, (_, index) => best.identify(index))
  if (typeof pair === "string") return pair
  const { source, id } = worst.draft
  return withFound(
    pair,
    "pair",
    JSON.stringify({ rejected: `${source}/${id}`, scores: [scoreIn(best), scoreIn(worst)] }),
  )
}

export const pairs = defineReshaping({
  name: "pairs",
  version: 1,
  mergesRows: true,
  help: "make one preference pair of the highest and the lowest row of each group",
  options: Schema.Struct({
    group: ExpressionText("extra.task"),
    by: ExpressionText("extra.score"),
    margin: Schema.optional(Margin),
  }),
  expressions: ({ group, by }) => ({ group: { text: group }, by: { text: by, kind: "score" } }),
  explain: (reason, { by, margin = 0 }) =>
    reason === "no-margin" ? `in its group, ${by} differs by no more than ${margin}` : undefined,
  reshape(members, { margin = 0 }) {
    const rivals = members.filter((member) => member.draft.kind === "trajectory" && !objectionTo(member))
    // Of equal rows, the first is taken.
    const best = rivals.reduce((found, one) => (scoreIn(one) > scoreIn(found) ? one : found), rivals[0] as Member)
    const worst = rivals.reduce((found, one) => (scoreIn(one) < scoreIn(found) ? one : found), rivals[0] as Member)
    const pair = rivals.length > 0 ? pairOf(best, worst, margin) : "no-score"
    return members.map((member): Fate => {
      if (member.draft.kind === "pair") return undefined
      if (typeof pair === "string") return { leftOutAs: objectionTo(member) ?? pair }
      if (member === best) return { becomes: pair }
      return member === worst ? "merged" : { leftOutAs: objectionTo(member) ?? "not-best-or-worst" }
    })
  },
})
