import type { statSync } from "node:fs"

export const isStampOfFile = (stamp: string): boolean => /^\d/.test(stamp)

/**
 * Stands for what lies at a path: a file's size and time, or else what kind of thing it is. file_watch.py must agree.
 * A script's thread runs this function from its text, so it must use nothing outside itself.
 */
export function stampOf(stat: typeof statSync, path: string): string {
  try {
    const status = stat(path, { bigint: true, throwIfNoEntry: false })
    if (status === undefined) return "absent"
    if (status.isFile()) return `${status.size}:${status.mtimeNs}`
    return status.isDirectory() ? "folder" : "other"
  } catch {
    return "absent"
  }
}
