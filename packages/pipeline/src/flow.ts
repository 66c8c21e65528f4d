import { StorageAccess } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type { Reading } from "./media/reading.ts"
import type { Flow, Running } from "./operations/operation.ts"
import type { Admitted } from "./plan/admit.ts"
import type { Catalog } from "./read/catalog.ts"
import { decode } from "./read/decode.ts"
import { unify } from "./read/unify.ts"
import { Intake, validate } from "./read/validate.ts"
import type { SourcePlan } from "./sources/source-plan.ts"
import type { Table } from "./table/table.ts"
import { split } from "./write/split.ts"
import { type Destination, type Written, write } from "./write/write.ts"

// The whole flow of a run. In a Stream, each stage pulls from the one before it. Each `yield*` is a barrier, which
// waits for all rows. Within one, units stream through the workers, and batches of rows through each unit.

/** Once for a run. */
export const readSources = (sources: ReadonlyArray<SourcePlan>, reading: Reading): Running<Catalog> =>
  Effect.gen(function* () {
    const intake = new Intake(yield* StorageAccess, reading)
    return yield* Stream.fromIterable(sources).pipe(
      decode(reading), // each record, read in its dialect as a canonical row
      validate(intake), // its id is new, and its media is there
      unify(intake), // one catalog of all sources
    )
  })

/** All candidates at once, or with `--limit` or `--sample` only as many as are still missing. */
const drawBatches = ({ quota }: Admitted): Flow<Table> =>
  Stream.repeatEffectOption(
    Effect.suspend(() => Effect.mapError(Effect.fromNullable(quota.next()), Option.none<never>)),
  )

/** For each export, after `admit`. plan/plan.ts lists the operations. `stats` and `view` end here. */
export const chooseRows = (run: Admitted): Running<Table> =>
  Effect.gen(function* () {
    const { operations, execution, quota, steps } = run
    yield* drawBatches(run).pipe(
      Stream.mapEffect((batch) => execution.applyToBatch(operations.eachBatch, batch, quota)), // media, steps, filters
      Stream.runForEach((passed) => Effect.sync(() => execution.add(quota.accept(passed)))),
      Effect.scoped,
    )
    yield* execution.check(operations.eachBatch, steps.length === 0 || quota.hasDrawnAll)
    return yield* execution.applyToAll(operations.together, execution.add(quota.close())) // best-of, mix, shuffle
  }).pipe(Effect.scoped)

/** `convert` commits what this gives. `validate` gives it no output, and a dry run a runner that only counts. */
export const exportRows = (run: Admitted, destination: Destination = {}): Running<Written> =>
  Effect.gen(function* () {
    const count = run.execution.add.bind(run.execution)
    const chosen = yield* chooseRows(run)
    const shares = yield* split(run, chosen, count) // partitions and shards
    return yield* write(shares, destination, count) // the target's records, and their media
  })
