import { rmSync, statSync } from "node:fs"
import { join } from "node:path"
import type { Contestant } from "./contestants.ts"
import { blocksOf, filesUnder } from "./files.ts"
import { type Measurement, measure, medians } from "./measure.ts"

export interface Race {
  readonly source: string
  readonly scratch: string
  readonly contestants: readonly Contestant[]
  readonly runs: number
  readonly signal: AbortSignal
  readonly onRun: (name: string, run: number, measurement: Measurement) => void
}

export interface RaceResult {
  readonly sourceBytes: number
  /** In the order of the contestants. */
  readonly standings: readonly (Measurement & { readonly name: string; readonly outBytes: number })[]
}

/** Reads the whole folder into the page cache, and returns its size. */
function warm(folder: string): number {
  let bytes = 0
  for (const path of filesUnder(folder)) for (const block of blocksOf(path)) bytes += block.length
  return bytes
}

/** Contestants take turns, so that a slow spell of the machine falls on all of them. */
export async function race({ source, scratch, contestants, runs, signal, onRun }: Race): Promise<RaceResult> {
  const lanes = contestants.map((contestant) => ({ ...contestant, measurements: [] as Measurement[], outBytes: 0 }))
  const out = join(scratch, "out")
  let sourceBytes = 0
  for (let run = 1; run <= runs; run++) {
    for (const lane of lanes) {
      const { name, command, measurements, source: own } = lane
      const bytes = warm(own ?? source)
      if (own === undefined) sourceBytes = bytes
      const measurement = await measure(command(own ?? source, out), { untilSynced: true, signal })
      lane.outBytes = Array.from(filesUnder(out), (path) => statSync(path).size).reduce((sum, size) => sum + size, 0)
      rmSync(out, { recursive: true, force: true })
      measurements.push(measurement)
      onRun(name, run, measurement)
    }
  }
  return {
    sourceBytes,
    standings: lanes.map(({ name, measurements, outBytes }) => ({ name, outBytes, ...medians(measurements) })),
  }
}
