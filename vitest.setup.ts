import { setImmediate } from "node:timers/promises"
import { afterEach } from "vitest"

// Tests that convert on their own thread never let a timer run. Vitest fails a file that is silent for a minute.
afterEach(() => setImmediate())
