import type { Cache } from "@trajmill/engine/cache"
import { keyOf, sha256 } from "@trajmill/engine/digest"
import { attempt, type RunError } from "@trajmill/engine/errors"
import { toParcel } from "@trajmill/engine/parcel"
import { fromReply, Reply } from "@trajmill/engine/replies"
import { Executor, Notice, StorageAccess } from "@trajmill/engine/services"
import { type AnyTask, checkOutput, type Unit } from "@trajmill/engine/task"
import { displayUri } from "@trajmill/io/open/storages"
import { retrying, Transient } from "@trajmill/io/storage/remote/retry"
import { writeAll } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { buildOf, clusterError, loadTemporal } from "./package.ts"
import { describeMembers, threadsOf } from "./roll-call.ts"
import { digestOf, orderOf, type Ticket } from "./ticket.ts"

// Enough for the workers that join after the job has begun.
const LEAST_LANES = 64

const outputOf = (workspace: Cache, key: string, digest: unknown, signal: AbortSignal) =>
  retrying(displayUri(workspace.storage.uri), signal, async () => {
    const receipt = await workspace.reread<{ output: unknown }>(key)
    if (receipt && digestOf(receipt.output) === digest) return receipt.output
    throw new Transient("a result that a worker wrote here cannot be seen from this machine")
  })

/** Runs units on the workers of a Temporal cluster. `script` is the threads' program, whose build they must have. */
export const cluster = (address: string, script: URL, lanes?: number): Layer.Layer<Executor, RunError, StorageAccess> =>
  Layer.scoped(
    Executor,
    Effect.gen(function* () {
      const notice = yield* Notice
      const { cancellation } = yield* StorageAccess
      const build = buildOf(script)
      const calling = <A>(call: (signal: AbortSignal) => Promise<A>) =>
        Effect.tryPromise({ try: call, catch: (cause) => clusterError(address, cause) })
      const { connect } = yield* attempt(() => loadTemporal("submitter"))
      // It is lazy, so one that an interrupt leaves behind holds nothing.
      const submitter = yield* calling(() => connect(address, build))
      yield* Effect.addFinalizer(() => Effect.promise(() => submitter.close()))
      const members = calling(() => submitter.members())
      const threads = threadsOf(yield* Effect.orElseSucceed(members, () => []), build)

      let said = ""
      const report = Effect.match(members, {
        onSuccess: (present) => describeMembers(present, build, address),
        onFailure: () => `The cluster at ${address} does not answer. Trying again.`,
      }).pipe(
        Effect.tap((text) => {
          if (text !== said) notice(text)
          said = text
        }),
      )
      const scope = yield* Effect.scope
      // A run that finds all its work cached needs no worker.
      const announce = yield* Effect.once(
        Effect.sync(() => notice(`Submitting to the cluster at ${address}. This process runs no units itself.`)).pipe(
          Effect.zipRight(Effect.forkIn(Effect.repeat(report, Schedule.spaced("3 seconds")), scope)),
        ),
      )

      const run = (task: AnyTask, unit: Unit, workspace: Cache) =>
        Effect.gen(function* () {
          yield* announce
          const { storage } = workspace
          const order = toParcel(unit)
          const ticket: Ticket = { workspace: storage.uri, id: keyOf(build, storage.uri, sha256(order)) }
          const id = `trajmill-${task.name}-${ticket.id}`
          yield* Effect.acquireRelease(
            attempt(() => writeAll(storage, orderOf(ticket), order)),
            () => Effect.ignore(attempt(() => storage.remove([orderOf(ticket)]))),
          )
          const reply = yield* calling((signal) => submitter.run(id, ticket, signal))
          const digest = yield* fromReply(Schema.validateSync(Reply)(reply))
          return yield* attempt(async () => ({
            output: checkOutput(task, await outputOf(workspace, unit.key, digest, cancellation.signal)),
          }))
        }).pipe(Effect.scoped)

      return { lanes: lanes ?? Math.max(LEAST_LANES, 2 * threads), run }
    }),
  )
