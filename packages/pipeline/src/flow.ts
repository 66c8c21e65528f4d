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

/** Takes a batch through the media, the steps and the filters. A step that pays for each row gets no row in reserve. */
const takeBatch = ({ operations: { eachBatch }, execution, quota }: Admitted, batch: Table) =>
  Effect.gen(function* () {
    const firstPaid = eachBatch.findIndex(({ paysForEachRow }) => paysForEachRow)
    if (firstPaid === -1)
      return void execution.add(quota.accept(yield* execution.applyToBatch(eachBatch, batch, quota)))
    let ready = yield* execution.applyToBatch(eachBatch.slice(0, firstPaid), batch, quota)
    do {
      const { due, rest } = quota.ration(ready)
      execution.add(quota.accept(yield* execution.applyToBatch(eachBatch, due, quota, firstPaid)))
      ready = rest
    } while (ready.length > 0 && !quota.isFull)
    execution.add(quota.release(ready))
  })

/** For each export, after `admit`. plan/plan.ts lists the operations. `stats` and `view` end here. */
export const chooseRows = (run: Admitted): Running<Table> =>
  Effect.gen(function* () {
    const { operations, execution, quota, steps } = run
    yield* Effect.scoped(Stream.runForEach(drawBatches(run), (batch) => takeBatch(run, batch)))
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
