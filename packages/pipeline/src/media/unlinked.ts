import { Notice } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import type { Reading } from "./reading.ts"

const told = new WeakSet<Reading>()

/** Says, once for an export, that `--link hard` could not be followed. */
export const noteUnlinked = (
  reading: Reading,
  { output, wasCached }: { output: { unlinked: number }; wasCached: boolean },
) =>
  Effect.map(Notice, (notice) => {
    if (wasCached || output.unlinked === 0 || told.has(reading)) return
    told.add(reading)
    notice(
      "--link hard: some media is being copied. A hard link needs both files on one file system that has links, and the right to write the original.",
    )
  })
