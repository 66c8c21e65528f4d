import { fileURLToPath } from "node:url"
import { Context } from "@temporalio/activity"
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from "@temporalio/worker"
import { connectTo, settingsFor } from "./connection.ts"
import { type Activities, identityOf, type Member, queueOf, ROLL_CALL } from "./protocol.ts"

const HEARTBEAT_MS = 1000

export interface Serving extends Member {
  readonly address: string
  /** Must leave this thread free for heartbeats. If it throws, the ticket is handed out again. */
  work(ticket: unknown, attempt: number, signal: AbortSignal): Promise<unknown>
  ready(): void
  /** Hands the tickets in hand back, and ends the service. */
  readonly stop: AbortSignal
}

const activitiesOf = ({ work }: Serving): Activities => ({
  async runUnit(ticket) {
    const context = Context.current()
    const beat = setInterval(() => context.heartbeat(), HEARTBEAT_MS)
    try {
      return await work(ticket, context.info.attempt, context.cancellationSignal)
    } finally {
      clearInterval(beat)
    }
  },
})

/** Call once in a process. */
export async function serve(serving: Serving): Promise<void> {
  const { address, version, threads, stop } = serving
  // The native connection's own failures do not say what to check.
  await (await connectTo(address)).connection.close()
  Runtime.install({
    logger: new DefaultLogger("ERROR"),
    telemetryOptions: { logging: { filter: makeTelemetryFilterString({ core: "ERROR", other: "ERROR" }) } },
    shutdownSignals: [],
  })
  const { namespace, options } = settingsFor(address)
  const connection = await NativeConnection.connect(options)
  const common = { connection, namespace, identity: identityOf(serving) }
  const units = await Worker.create({
    ...common,
    taskQueue: queueOf(version),
    workflowsPath: fileURLToPath(new URL("workflow.js", import.meta.url)),
    activities: activitiesOf(serving),
    maxConcurrentActivityTaskExecutions: threads,
    // A heartbeat's answer is how a worker learns that its unit was withdrawn.
    maxHeartbeatThrottleInterval: 2 * HEARTBEAT_MS,
    // A cached workflow waits for its own worker, which may be dead. Ours are too short to be worth it.
    maxCachedWorkflows: 0,
  })
  const rollCall = await Worker.create({
    ...common,
    taskQueue: ROLL_CALL,
    activities: { present: async () => {} },
    maxConcurrentActivityTaskExecutions: 1,
  })
  const stopped = new Promise((resolve) => (stop.aborted ? resolve(0) : stop.addEventListener("abort", resolve)))
  serving.ready()
  await rollCall.runUntil(units.runUntil(stopped))
  await connection.close()
}
