import type { WorkerError } from "@effect/platform/WorkerError"
import { PlatformRunner } from "@effect/platform/WorkerRunner"
import * as NodeWorkerRunner from "@effect/platform-node/NodeWorkerRunner"
import { Storages } from "@trajmill/io/storage/storages"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { runUnit } from "../units/run.ts"
import type { Unit } from "../units/unit.ts"
import { type Reply, toReply } from "./replies.ts"

// The program of each thread of the pool.

const serve = Effect.gen(function* () {
  const storages = new Storages()
  const closed = yield* Deferred.make<void, WorkerError>()
  const port = yield* (yield* PlatformRunner).start<Unit, Reply>(closed)
  yield* port.run((id, unit) =>
    Effect.flatMap(Effect.exit(runUnit(storages, unit)), (exit) => port.send(id, toReply(exit))),
  )
  yield* Deferred.await(closed)
})

Effect.runPromise(serve.pipe(Effect.scoped, Effect.provide(NodeWorkerRunner.layer)))
