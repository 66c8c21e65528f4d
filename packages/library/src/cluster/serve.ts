import { hostname } from "node:os"
import { Cache } from "@trajmill/engine/cache"
import { attempt, usageError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { fromParcel, toParcel } from "@trajmill/engine/parcel"
import { type Reply, toReply } from "@trajmill/engine/replies"
import { Executor, Notice, StorageAccess } from "@trajmill/engine/services"
import { checkGiven, Unit } from "@trajmill/engine/task"
import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { journalFiles } from "@trajmill/io/storage/journal"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import { counted } from "@trajmill/model/finding"
import { taskNamed } from "@trajmill/pipeline/tasks"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { buildOf, clusterError, loadTemporal } from "./package.ts"
import { digestOf, orderOf, Ticket } from "./ticket.ts"

// A failure may be one machine's own, or come from a returning submitter that cleared the files in progress.
const ATTEMPTS = 3
const LONGEST_MESSAGE = 8000

async function readOrder(storage: Storage, ticket: Ticket): Promise<Unit> {
  if (await storage.stat(orderOf(ticket)))
    return Schema.validateSync(Unit)(fromParcel(await readAll(storage, orderOf(ticket))))
  const remedy = "Each worker must see the sources, the output and the cache at the same paths as the submitter."
  throw fileError(displayUri(storage.uri), `the job's files are not here. ${remedy}`)
}

const NO_SCRIPTS =
  "this worker runs no scripts. Start every worker with --allow-scripts, if you trust all who can submit."

/** The worker writes the receipt, so work that ends while the submitter is away still counts. */
const redeem = (ticket: Ticket, name: string, allowScripts: boolean) =>
  Effect.gen(function* () {
    const [storages, executor, notice] = yield* Effect.all([StorageAccess, Executor, Notice])
    const workspace = new Cache(yield* attempt(() => storages.open(ticket.workspace)))
    const unit = yield* attempt(() => readOrder(workspace.storage, ticket))
    const task = taskNamed(unit.task)
    const given = checkGiven(task, unit.given)
    if (task.runsScript?.(given) && !allowScripts) return yield* usageError(NO_SCRIPTS)
    notice(`Began ${task.name} unit ${ticket.id}.`)
    const { output, receipt = toParcel({ output }) } = yield* executor.run(task, unit, workspace)
    const written = [...(task.files?.(given, output) ?? [])]
    const flush = async ({ uri }: Address) => {
      const storage = await storages.open(uri)
      await storage.flush(async () => [...(await journalFiles(storage)), ...written.map(({ file }) => file)])
    }
    yield* attempt(() => written[0] && flush(written[0]))
    yield* attempt(() => workspace.remember(unit.key, receipt))
    notice(`Finished ${task.name} unit ${ticket.id}.`)
    return digestOf(output)
  }).pipe(Effect.mapError(({ message }) => fileError(`The worker ${name}`, message.slice(0, LONGEST_MESSAGE))))

/** Runs a cluster's units with the executor at hand, until it is interrupted. */
export const serve = (address: string, script: URL, allowScripts: boolean) =>
  Effect.gen(function* () {
    const [{ lanes: threads }, notice] = yield* Effect.all([Executor, Notice])
    const services = yield* Effect.context<Executor | StorageAccess>()
    const temporal = yield* attempt(() => loadTemporal("worker"))
    const version = buildOf(script)
    const name = `${process.pid}@${hostname()}`

    const work = async (ticket: unknown, tries: number, signal: AbortSignal): Promise<Reply> => {
      const redeeming = redeem(Schema.validateSync(Ticket)(ticket), name, allowScripts).pipe(
        Effect.provide(services),
        Effect.provideService(Notice, notice),
      )
      const reply = toReply(await Effect.runPromiseExit(redeeming, { signal }))
      if ("output" in reply) return reply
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
