import type { OpenStep } from "../steps/load.ts"
import { askScript } from "./ask-script.ts"
import { type EditingStep, editRows } from "./edit-rows.ts"
import type { PassingRow } from "./passing-row.ts"
import { reshapeRows } from "./reshape-rows.ts"

/** Something that is done to each batch of a pass, in turn with its others. It gets only rows that no step has stopped. */
export type Stage = (rows: ReadonlyArray<PassingRow>) => Promise<void>

/** The stages of some neighbouring steps, numbered from `first`. A run of our own steps is one stage. */
export function stagesOf(steps: ReadonlyArray<OpenStep>, first = 0): Stage[] {
  const stages: Stage[] = []
  let editors: EditingStep[] | undefined
  for (const [at, open] of steps.entries()) {
    const step = { ...open, number: first + at }
    const { runner } = open
    if (!("edit" in runner)) {
      editors = undefined
      stages.push(async (rows) =>
        "reshape" in runner ? reshapeRows(rows, step, runner) : askScript(rows, step, runner),
      )
      continue
    }
    if (!editors) {
      const neighbours: EditingStep[] = []
      editors = neighbours
      stages.push((rows) => editRows(rows, neighbours))
    }
    editors.push({ ...step, runner, changedTools: new Map() })
  }
  return stages
}

export async function runStages(stages: ReadonlyArray<Stage>, rows: ReadonlyArray<PassingRow>): Promise<void> {
  for (const stage of stages) await stage(rows.filter(({ verdict }) => verdict.stop === undefined))
}
