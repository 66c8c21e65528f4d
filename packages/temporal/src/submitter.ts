import { setTimeout as sleep } from "node:timers/promises"
import { Client, WorkflowFailedError } from "@temporalio/client"
import { CALL_MS, connectTo, explain, rootOf } from "./connection.ts"
import { type Member, memberOf, queueOf, ROLL_CALL, WORKFLOW } from "./protocol.ts"

const ACTIVITY_QUEUE = 2
// A server that does not answer must not hold up a run that was told to stop.
const WITHDRAWAL_MS = 5000
// A live worker polls again each minute. The server lists a dead one for five.
const ABSENT_AFTER_SECONDS = 75

/** Every failure is an `Error` whose message goes on from "the cluster at ADDRESS:". */
export interface Submitter {
  /** Hands a ticket to a worker, or joins the work that already runs under this id. `signal` stops only the wait. */
  run(id: string, ticket: unknown, signal: AbortSignal): Promise<unknown>
  /** The workers of all versions that were there within the last minute or so. */
  members(): Promise<Member[]>
  /** Takes back the tickets that have no answer, which stops the workers that have them. Never fails. */
  close(): Promise<void>
}

export async function connect(address: string, version: string): Promise<Submitter> {
  const { connection, namespace } = await connectTo(address)
  const { workflow } = new Client({ connection, namespace })
  const briefly = <A>(call: () => Promise<A>) => connection.withDeadline(Date.now() + CALL_MS, call)
  const unanswered = new Map<string, Promise<unknown>>()
  const withdraw = async ([id, started]: [string, Promise<unknown>]) => {
    // A start that is on its way would overtake the withdrawal.
    await started
    await briefly(() => workflow.getHandle(id).terminate("Its run has ended."))
  }
  return {
    async run(id, ticket, signal) {
      try {
        const started = workflow.start(WORKFLOW, {
          workflowId: id,
          workflowIdConflictPolicy: "USE_EXISTING",
          taskQueue: queueOf(version),
          args: [ticket],
        })
        unanswered.set(id, started)
        const handle = await started
        const answer = await connection.withAbortSignal(signal, () => handle.result())
        unanswered.delete(id)
        return answer
      } catch (cause) {
        if (!(cause instanceof WorkflowFailedError)) throw explain(cause, namespace)
        throw new Error(`no worker finished the unit ${id} (${rootOf(cause).message}). See the workers' logs.`)
      }
    },
    async members() {
      const { pollers } = await briefly(() =>
        connection.workflowService.describeTaskQueue({
          namespace,
          taskQueue: { name: ROLL_CALL },
          taskQueueType: ACTIVITY_QUEUE,
        }),
      )
      return pollers
        .filter(({ lastAccessTime }) => Date.now() / 1000 - Number(lastAccessTime?.seconds) < ABSENT_AFTER_SECONDS)
        .flatMap(({ identity }) => memberOf(identity ?? "") ?? [])
    },
    async close() {
      const withdrawn = Promise.allSettled(Array.from(unanswered, withdraw))
      await Promise.race([withdrawn, sleep(WITHDRAWAL_MS, undefined, { ref: false })])
      await connection.close()
    },
  }
}
