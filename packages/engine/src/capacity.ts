import { readFileSync } from "node:fs"
import { availableParallelism, totalmem } from "node:os"

const MAIN_THREAD_BYTES = 300_000_000
const WORKER_BYTES = 200_000_000
/** More threads than this only queue for a machine's disk. */
export const DISK_LANES = 16

export interface Capacity {
  readonly cores: number
  readonly memoryBytes: number
}

/** Cores from cgroup v2's "QUOTA PERIOD", which is "max PERIOD" or "-1 PERIOD" when there is no limit. */
export function coresOfQuota(text: string): number {
  const [quota = 0, period = 0] = text.trim().split(/\s+/).map(Number)
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY
}

function quotaCores(): number {
  const places = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]
  for (const files of places) {
    try {
      return coresOfQuota(files.map((file) => readFileSync(`/sys/fs/cgroup/${file}`, "utf8")).join(" "))
    } catch {
      // Not this version of cgroups, or none.
    }
  }
  return Number.POSITIVE_INFINITY
}

/** Node 20 counts the cores that the process is bound to, but knows nothing of a container's quota. */
const capacity = (): Capacity => ({
  cores: Math.min(availableParallelism(), quotaCores()),
  memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
})

export const defaultWorkers = ({ cores, memoryBytes } = capacity()): number =>
  Math.max(1, Math.min(cores, Math.floor((memoryBytes - MAIN_THREAD_BYTES) / WORKER_BYTES)))
