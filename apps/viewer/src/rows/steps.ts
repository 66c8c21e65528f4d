import type { RowChanges, StepEffect } from "../api.ts"
import type { Found, History, HistoryStep, ReadablePart } from "../data/dataset.ts"
import { Refusal } from "../refusal.ts"
import { changesBetween, differ } from "./changes.ts"

/** The row after so many steps. */
export function stateAfter({ start, steps }: History, count: number): Found<ReadablePart> {
  const state = count === 0 ? start : steps[count - 1]?.after
  if (state) return state
  throw new Refusal(404, `There is no such step. The steps are numbered from 1 to ${steps.length}.`)
}

async function effectOf({ fate, after }: HistoryStep, before: Found<ReadablePart>): Promise<StepEffect> {
  if (fate !== "passed") return fate
  return after !== before && (await differ(before, after)) ? "changed" : "unchanged"
}

/** What the step with this number, from 1, did to a row. For any other number, it is what all steps did. */
export async function changesIn(history: History, number: number): Promise<RowChanges> {
  const step = history.steps[number - 1] ? number : undefined
  const from = step === undefined ? 0 : step - 1
  const to = step ?? history.steps.length
  const changes = await changesBetween(stateAfter(history, from), stateAfter(history, to))
  const steps = []
  for (const [at, one] of history.steps.entries())
    steps.push({ label: one.label, effect: await effectOf(one, stateAfter(history, at)) })
  return { steps, step: step ?? null, from, to, changes }
}
