import { existsSync, readdirSync, readFileSync } from "node:fs"

// Linux reports times in hundredths of a second, whatever the kernel's own tick.
const TICKS_PER_SECOND = 100

/** Node cannot ask for a child's resource usage, so it comes from /proc. Other systems get wall time only. */
export const USAGE_IS_AVAILABLE = existsSync("/proc/self/stat")

/** The sum of a user time in a `stat` file, whose fields count from 1, and the system time after it. */
function secondsIn(file: string, field: number): number {
  const stat = readFileSync(file, "utf8")
  // The second field is a name, which may have spaces.
  const fromThird = stat.slice(stat.lastIndexOf(")") + 2).split(" ")
  return (Number(fromThird[field - 3]) + Number(fromThird[field - 2])) / TICKS_PER_SECOND
}

/** User and system time of all the descendants that have exited and been waited for. */
export const finishedChildrenCpuSeconds = (): number => secondsIn("/proc/self/stat", 16)

/** Undefined once the process has ended. */
export const mainThreadSeconds = (pid: number): number | undefined =>
  unlessGone(() => secondsIn(`/proc/${pid}/task/${pid}/stat`, 14), undefined)

/** A process or thread may end between being listed and being read. */
function unlessGone<T>(read: () => T, fallback: T): T {
  try {
    return read()
  } catch {
    return fallback
  }
}

/** Anonymous resident memory of a process and its descendants. Mapped files are left out: the kernel can drop them. */
export function treeMemoryBytes(pid: number): number {
  const read = (file: string) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, "utf8"), "")
  const own = Number(/^RssAnon:\s+(\d+)/m.exec(read("status"))?.[1] ?? 0) * 1024
  return unlessGone(() => readdirSync(`/proc/${pid}/task`), [])
    .flatMap((thread) => read(`task/${thread}/children`).match(/\d+/g) ?? [])
    .reduce((sum, child) => sum + treeMemoryBytes(Number(child)), own)
}
