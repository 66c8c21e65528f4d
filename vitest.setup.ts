import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setImmediate } from "node:timers/promises"
import { afterAll, afterEach, vi } from "vitest"
import { closeHosts } from "./packages/scripts/src/host.ts"

// A process runs one file after another, and loads each module only once. So each file leaves it as it found it, and
// only this file and the test files may add hooks as they load. A file that calls `vi.mock` resets the modules itself.

afterEach(closeHosts)
// Tests that convert on their own thread never let a timer run. Vitest fails a file that is silent for a minute.
afterEach(() => setImmediate())

const environment = { ...process.env }
const temporary = realpathSync(mkdtempSync(join(tmpdir(), "trajmill-test-")))
process.env.TMPDIR = temporary

afterAll(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.unstubAllEnvs()
  vi.unstubAllGlobals()
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name]
  Object.assign(process.env, environment)
  rmSync(temporary, { recursive: true, force: true })
})
