import type { MemorySigns } from "../common/runner.ts"
import type { FileWatch } from "./file-watch.ts"
import type { CheckVariables } from "./variables.ts"

export interface Memory {
  /** Whether further answers would be of no use, since the rows must be asked about in order. */
  isKnownToRemember(): boolean
  checkIfDue(): void
  signs(): MemorySigns
}

/**
 * Finds out whether a loaded script remembers anything from one row to the next. Without `checkVariables` it only
 * passes on what the script declares. A script's thread runs this function from its text, so it must use nothing
 * outside itself.
 */
export function watchMemory(declared: boolean | null, files: FileWatch, checkVariables?: CheckVariables): Memory {
  // Between rows, checks take at most about one part in this many of the time.
  const CHECK_SHARE = 25
  let changed: string | null = null
  let hasDrawn = false
  let filesOpened = files.opened()
  let nextCheck = 0

  const { random } = Math
  // A replacement is a library's seeded generator, whose draws depend on those before.
  if (checkVariables && String(random).includes("[native code]")) {
    Math.random = () => {
      hasDrawn = true
      return random()
    }
  }

  function check() {
    if (!checkVariables || changed !== null) return
    const start = performance.now()
    changed = checkVariables(files.opened() > filesOpened) ?? null
    filesOpened = files.opened()
    nextCheck = start + CHECK_SHARE * (performance.now() - start)
  }

  return {
    isKnownToRemember: () => declared ?? changed !== null,
    checkIfDue: () => (performance.now() >= nextCheck ? check() : undefined),
    signs() {
      check()
      return { declared, changed, hasDrawn }
    },
  }
}
