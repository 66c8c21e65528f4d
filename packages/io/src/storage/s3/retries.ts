import { setTimeout as pause } from "node:timers/promises"
import type { Cancellation } from "../cancellation.ts"
import { statusOf } from "./problems.ts"

const ATTEMPTS = 8
const LONGEST_PAUSE_MS = 10_000
// S3 throttles a prefix that is suddenly busy until it has spread it over more machines.
const THROTTLED_MS = 180_000

const tokenAfter = (retries: number, pausedMs: number) => ({
  pausedMs,
  getRetryCount: () => retries,
  getRetryDelay: () => 0,
})

/**
 * When the SDK tries a request again. Its own strategy has one budget for all requests, which sixteen at once spend
 * within seconds.
 */
export function retryStrategy(cancellation: Cancellation) {
  const asked = Number.parseInt(process.env.AWS_MAX_ATTEMPTS ?? "", 10) || undefined
  return {
    acquireInitialRetryToken: async () => tokenAfter(0, 0),
    async refreshRetryTokenForRetry(
      token: { getRetryCount(): number; pausedMs?: number },
      { error, errorType }: { error?: unknown; errorType: string },
    ) {
      const attempts = token.getRetryCount() + 1
      const { pausedMs = 0 } = token
      const isThrottled = errorType === "THROTTLING" || statusOf(error) === 503
      const isOver = isThrottled && !asked ? pausedMs >= THROTTLED_MS : attempts >= (asked ?? ATTEMPTS)
      if (isOver || !(isThrottled || errorType === "TRANSIENT")) throw error
      // The jitter keeps requests that failed together from coming back together.
      const ms = Math.min(LONGEST_PAUSE_MS, (isThrottled ? 250 : 50) * 2 ** (attempts - 1)) * (0.5 + Math.random() / 2)
      await pause(ms, undefined, { signal: cancellation.signal })
      return tokenAfter(attempts, pausedMs + ms)
    },
    recordSuccess() {},
  }
}
