import { inline } from "@trajmill/engine/inline"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { Runner } from "@trajmill/engine/runner"
import { Progress, StorageAccess } from "@trajmill/engine/services"
import type { Running } from "@trajmill/pipeline/operations/operation"
import { scratchRunner } from "@trajmill/pipeline/run-plan"
import type { Table } from "@trajmill/pipeline/table/table"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { LRUCache } from "lru-cache"
import { Refusal } from "../refusal.ts"
import type { Found, History, HistoryStep, ReadablePart } from "./dataset.ts"
import type { Raw, RawPart } from "./raw.ts"

const MENDING = "mend images"

type Readable = (part: RawPart) => ReadablePart

/** `now` has one row, as the export keeps it or leaves it out. */
const historyOf = (raw: Raw, now: Table, readable: Readable): Running<History | undefined> =>
  Effect.gen(function* () {
    const trace = yield* raw.passes.trace(now.at(0))
    if (!trace) return undefined
    const stateOf = (table: Table): Running<Found<ReadablePart>> =>
      Effect.map(raw.summarised(table, true), (summarised) => {
        const part = readable(summarised)
        return { part, place: 0, row: part.summary.rows[0] as Found<ReadablePart>["row"] }
      })

    const start = yield* stateOf(trace.start)
    const steps: HistoryStep[] = []
    let last = { version: trace.start.at(0).version, state: start }
    for (const [number, { label }] of raw.run.steps.entries()) {
      const { after, leavesOut } = trace.steps[number] ?? {}
      if (after && after.at(0).version !== last.version)
        last = { version: after.at(0).version, state: yield* stateOf(after) }
      const isReached = number < trace.steps.length
      const fate = after ? "passed" : leavesOut ? "left-out" : isReached ? "invalid" : "not-reached"
      steps.push({ label, fate, after: last.state })
    }
    const isMended = steps.at(-1)?.fate === "passed" && now.at(0).version !== last.version
    if (isMended) steps.push({ label: MENDING, fate: "passed", after: yield* stateOf(now) })
    return { start, steps }
  })

/** Gives a function for the history of each of a table's rows. It works on this thread, since the others have ended. */
export const openHistories = (raw: Raw, readable: Readable) =>
  Effect.gen(function* () {
    const onThisThread = inline(yield* StorageAccess)
    const runner = yield* scratchRunner(undefined).pipe(
      Effect.provide(onThisThread),
      Effect.provideService(Progress, () => {}),
    )
    const recent = new LRUCache<number, History>({ max: 32 })
    const inTurn = oneAtATime()
    return (table: Table, place: number): Promise<History | undefined> =>
      inTurn(async () => {
        const { number } = table.at(place)
        if (recent.has(number)) return recent.get(number)
        const made = await historyOf(raw, table.slice(place, place + 1), readable).pipe(
          Effect.provideService(Runner, runner),
          Effect.provide(onThisThread),
          Effect.either,
          Effect.runPromise,
        )
        if (Either.isLeft(made)) throw new Refusal(500, made.left.message)
        recent.set(number, made.right)
        return made.right
      })
  })
