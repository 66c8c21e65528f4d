import { execFileSync, spawn } from "node:child_process"
import { finishedChildrenCpuSeconds, mainThreadSeconds, treeMemoryBytes, USAGE_IS_AVAILABLE } from "./process-usage.ts"

export type Command = readonly [program: string, ...words: string[]]

/** A figure is NaN where the system does not report it. */
export interface Measurement {
  readonly wallSeconds: number
  readonly cpuSeconds: number
  /** The part of `cpuSeconds` that no further core could take over. */
  readonly mainSeconds: number
  readonly peakBytes: number
}

type Sampled = Pick<Measurement, "mainSeconds" | "peakBytes">

export interface MeasureOptions {
  /** Keeps the clock running until what the command wrote is on disk. */
  readonly untilSynced?: boolean
  readonly signal?: AbortSignal
}

const SAMPLE_MILLISECONDS = 100
const KEPT_STDERR = 4000
const OFFLINE = { HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" }

const childrenCpuSeconds = () => (USAGE_IS_AVAILABLE ? finishedChildrenCpuSeconds() : Number.NaN)

/** Runs a command to its end, and gives what can be read only while it runs. */
function runSampled([program, ...words]: Command, signal: AbortSignal | undefined): Promise<Sampled> {
  const child = spawn(program, words, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, ...OFFLINE },
    signal,
  })
  let peakBytes = 0
  let mainSeconds = Number.NaN
  let diagnostics = ""
  const sampler = setInterval(() => {
    if (!child.pid) return
    peakBytes = Math.max(peakBytes, treeMemoryBytes(child.pid))
    mainSeconds = mainThreadSeconds(child.pid) ?? mainSeconds
  }, SAMPLE_MILLISECONDS)
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    diagnostics = (diagnostics + text).slice(-KEPT_STDERR)
  })
  child.on("error", (error) => {
    diagnostics += error.message
  })
  return new Promise((resolve, reject) => {
    child.on("close", (status, killedBy) => {
      clearInterval(sampler)
      if (status === 0) resolve({ mainSeconds, peakBytes: peakBytes || Number.NaN })
      else reject(new Error(`${[program, ...words].join(" ")} ended with ${killedBy ?? status}\n${diagnostics}`))
    })
  })
}

/** Times one command. Run one at a time: CPU time is counted over all of this process's children. */
export async function measure(command: Command, { untilSynced, signal }: MeasureOptions = {}): Promise<Measurement> {
  if (untilSynced) execFileSync("sync")
  const cpuBefore = childrenCpuSeconds()
  const start = performance.now()
  const sampled = await runSampled(command, signal)
  const cpuSeconds = childrenCpuSeconds() - cpuBefore
  if (untilSynced) execFileSync("sync")
  return { wallSeconds: (performance.now() - start) / 1000, cpuSeconds, ...sampled }
}

function median(values: readonly number[]): number {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
}

export const medians = (runs: readonly Measurement[]): Measurement => ({
  wallSeconds: median(runs.map((run) => run.wallSeconds)),
  cpuSeconds: median(runs.map((run) => run.cpuSeconds)),
  mainSeconds: median(runs.map((run) => run.mainSeconds)),
  peakBytes: median(runs.map((run) => run.peakBytes)),
})
