import { proxyActivities } from "@temporalio/workflow"
import type { Activities } from "./protocol.ts"

const { runUnit } = proxyActivities<Activities>({
  // Heartbeats find a dead worker. This limit only ends a unit that hangs on a live one.
  startToCloseTimeout: "12 hours",
  heartbeatTimeout: "20 seconds",
  retry: { initialInterval: "1 second", maximumInterval: "5 seconds", maximumAttempts: 10 },
})

/** A workflow for each unit, so no history grows with the job. */
export const trajmillUnit = (ticket: unknown): Promise<unknown> => runUnit(ticket)
