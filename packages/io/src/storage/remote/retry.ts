import { setTimeout as sleep } from "node:timers/promises"
import { fileError, reasonOf } from "../../errors.ts"

const TRIES = 9
const FIRST_PAUSE_MS = 250
const LONGEST_PAUSE_MS = 20_000

/** A failure that the same request may not meet again. */
export class Transient extends Error {}

/** Node's failure to connect to any of a host's addresses has a code and no message. */
export const networkReason = (cause: unknown): string =>
  reasonOf(cause).trim() || ((cause as NodeJS.ErrnoException).code ?? "no answer")

/** Repeats `act` while it throws `Transient`. A try that calls `advanced` does not count against the limit. */
export async function retrying<A>(name: string, act: (advanced: () => void) => Promise<A>): Promise<A> {
  let failures = 0
  const advanced = () => {
    failures = 0
  }
  for (;;) {
    try {
      return await act(advanced)
    } catch (cause) {
      if (!(cause instanceof Transient)) throw cause
      if (++failures === TRIES) {
        throw fileError(name, `${cause.message}, ${TRIES} times in a row. Run the same command again to go on.`)
      }
      // The jitter keeps workers that failed together from coming back together.
      await sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1)) * (0.5 + Math.random() / 2))
    }
  }
}
