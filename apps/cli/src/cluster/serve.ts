import { hostname } from "node:os"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import { counted } from "@trajmill/model/finding"
import { attempt } from "@trajmill/pipeline/errors"
import { Cache } from "@trajmill/pipeline/execution/cache"
import { Executor, Notice, StorageAccess } from "@trajmill/pipeline/execution/executor"
import { type Reply, toReply } from "@trajmill/pipeline/execution/replies"
import type { Unit } from "@trajmill/pipeline/units/unit"
import * as Effect from "effect/Effect"
import { buildOf, clusterError, loadTemporal } from "./package.ts"
import { digestOf, orderOf, type Ticket } from "./ticket.ts"

// A failure may be one machine's own, or come from a returning submitter that cleared the files in progress.
const ATTEMPTS = 3
const LONGEST_MESSAGE = 8000

async function readOrder(storage: Storage, ticket: Ticket): Promise<Unit> {
  if (await storage.stat(orderOf(ticket))) return JSON.parse((await readAll(storage, orderOf(ticket))).toString())
  const remedy = "Each worker must see the sources, the output and the cache at the same paths as the submitter."
  throw fileError(displayUri(storage.uri), `the job's files are not here. ${remedy}`)
}

/** Where a unit leaves what its receipt vouches for. */
const destinationOf = (unit: Unit) =>
  "stash" in unit ? unit.stash : "to" in unit ? unit.to : "staged" in unit ? unit.staged?.uri : undefined

/** The worker writes the receipt, so work that ends while the submitter is away still counts. */
const redeem = (ticket: Ticket, name: string) =>
  Effect.gen(function* () {
    const [storages, executor, notice] = yield* Effect.all([StorageAccess, Executor, Notice])
    const workspace = new Cache(yield* attempt(() => storages.open(ticket.workspace)))
    const unit = yield* attempt(() => readOrder(workspace.storage, ticket))
    notice(`Began ${unit.type} unit ${ticket.id}.`)
    const result = yield* executor.run(unit, ticket.key, workspace)
    const destination = destinationOf(unit)
    if (destination) yield* attempt(async () => (await storages.open(destination)).flush(() => []))
    yield* attempt(() => workspace.remember(ticket.key, Cache.receiptOf({ result })))
    notice(`Finished ${unit.type} unit ${ticket.id}.`)
    return digestOf(result)
  }).pipe(Effect.mapError(({ message }) => fileError(`The worker ${name}`, message.slice(0, LONGEST_MESSAGE))))

/** Runs a cluster's units with the executor at hand, until it is interrupted. */
export const serve = (address: string, script: URL) =>
  Effect.gen(function* () {
    const [{ lanes: threads }, notice] = yield* Effect.all([Executor, Notice])
    const services = yield* Effect.context<Executor | StorageAccess>()
    const temporal = yield* attempt(() => loadTemporal("worker"))
    const [version, name] = [buildOf(script), `${process.pid}@${hostname()}`]

    const work = async (ticket: unknown, tries: number, signal: AbortSignal): Promise<Reply> => {
      const redeeming = redeem(ticket as Ticket, name).pipe(
        Effect.provide(services),
        Effect.provideService(Notice, notice),
      )
      const reply = toReply(await Effect.runPromiseExit(redeeming, { signal }))
      if ("result" in reply) return reply
      if (signal.aborted) throw new Error(`the worker ${name} was stopped`)
      const problem = "failure" in reply ? reply.failure.message : reply.defect
      notice(problem)
      if ("failure" in reply && tries < ATTEMPTS) throw new Error(problem)
      return reply
    }
    const ready = () => notice(`Serving ${address} as ${name}: trajmill ${version}, ${counted(threads, "thread")}.`)

    const stop = new AbortController()
    const serving = temporal.serve({ address, version, name, threads, work, ready, stop: stop.signal })
    const leave = () => {
      stop.abort()
      return serving.catch(() => {})
    }
    yield* Effect.tryPromise({ try: () => serving, catch: (cause) => clusterError(address, cause) }).pipe(
      Effect.onInterrupt(() => Effect.promise(leave)),
    )
  })
