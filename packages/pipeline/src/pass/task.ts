import { attempt } from "@trajmill/engine/errors"
import { closing, openSink, pulled } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import type { Storages } from "@trajmill/io/open/storages"
import { OriginReader } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Measure, MeasureRow } from "../measures/measure.ts"
import * as measures from "../measures/measures.ts"
import { borrowScript } from "../scripting/borrow.ts"
import { type OpenStep, openStep } from "../steps/load.ts"
import { scriptOfStep } from "../steps/script.ts"
import { isUsersCode, type ScriptHost, type Step } from "../steps/step.ts"
import { waitForScript } from "../values/script-errors.ts"
import { type IndexedRow, passingBatches } from "./batches.ts"
import { runStages, type Stage, stagesOf } from "./change-rows.ts"
import { StepResults } from "./step-results.ts"
import { type PassGiven, PassInput, PassOutput, PassPlaces } from "./unit.ts"

const MEASURES = Object.values(measures) as ReadonlyArray<Measure<unknown, unknown, unknown>>

const stepsIn = ({ operations, codes }: Pick<PassGiven, "operations" | "codes">): Step[] =>
  operations.flatMap((operation, at) =>
    "step" in operation ? { ...operation.step, code: codes[at] ?? undefined } : [],
  )

const measuringInto =
  (values: unknown[], measure: MeasureRow<unknown>): Stage =>
  async (rows) => {
    for (const row of rows) {
      const value = measure(row)
      values[(row as IndexedRow).index] = value instanceof Promise ? await value : value
    }
  }

/** Each measure's stage fills a list in `values`. */
async function openStages(given: PassGiven, storages: Storages, values: unknown[][], host?: ScriptHost) {
  const steps = stepsIn(given)
  const stages: Stage[] = []
  let neighbours: OpenStep[] = []
  let opened = 0
  const endSteps = (): void => {
    stages.push(...stagesOf(neighbours, opened - neighbours.length))
    neighbours = []
  }
  for (const [at, operation] of given.operations.entries()) {
    if ("step" in operation) {
      const answers = operation.waits ? new Map(given.answers) : undefined
      neighbours.push(await openStep(steps[opened++] as Step, { host, answers }))
      continue
    }
    endSteps()
    const measure = MEASURES.find(({ name }) => name === operation.measure) as (typeof MEASURES)[number]
    const own: unknown[] = []
    values.push(own)
    stages.push(measuringInto(own, await measure.open(operation.settings, storages, given.codes[at])))
  }
  endSteps()
  return stages
}

const NO_STEP_RESULTS = { verdicts: [], verdictNumbers: new Uint8Array(), media: [], made: [] }

/** Reads some rows once, and takes them through neighbouring steps and measures in memory. */
export const passTask = defineTask({
  name: "pass",
  version: 2,
  input: PassInput,
  places: PassPlaces,
  output: PassOutput,
  runsScript: (given) => stepsIn(given).some(isUsersCode),
  run: (given, storages) =>
    Effect.gen(function* () {
      const steps = stepsIn(given)
      const user = steps.map(scriptOfStep).find(Boolean)
      const script = user && (yield* borrowScript(user, given, storages))
      const values: unknown[][] = []
      const stages = yield* attempt(() => openStages(given, storages, values, script?.host))
      const reader = yield* closing(() => new OriginReader(storages))
      const results =
        steps.length > 0 && new StepResults(yield* openSink(storages, given.fragment), given.inspection?.check)
      const runsUsersCode = steps.some(isUsersCode)

      yield* pulled(passingBatches(given, storages, reader, runsUsersCode)).pipe(
        Stream.tap((rows) => waitForScript(() => runStages(stages, rows))),
        Stream.runForEach((rows) => attempt(() => (results ? results.add(rows.splice(0)) : void rows.splice(0)))),
      )
      const trace = script && (yield* script.finish)
      return { ...(results ? yield* attempt(() => results.finish()) : NO_STEP_RESULTS), values, trace }
    }),
})
