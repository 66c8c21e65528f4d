import { existsSync, readdirSync, readFileSync } from "node:fs"

// Linux reports times in hundredths of a second, whatever the kernel's own tick.
const TICKS_PER_SECOND = 100

/** Node cannot ask for a child's resource usage, so it comes from /proc. Other systems get wall time only. */
export const USAGE_IS_AVAILABLE = existsSync("/proc/self/stat")

/** User and system time of all the descendants that have exited and been waited for. */
export function finishedChildrenCpuSeconds(): number {
  const stat = readFileSync("/proc/self/stat", "utf8")
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(13)
  return (Number(user) + Number(system)) / TICKS_PER_SECOND
}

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
