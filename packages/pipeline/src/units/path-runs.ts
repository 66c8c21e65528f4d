import type { MediaKey } from "./unit.ts"

// A video's frames are most of what the row pass reports, and their paths differ only at the end.

const WORTH_JOINING = 8
const SEPARATOR = "\0"

/** Paths in one folder. */
export interface PathRun {
  readonly folder: string
  readonly names: string
}

export type JoinedKeys = ReadonlyArray<MediaKey | PathRun>

export function joinPaths(keys: ReadonlyArray<MediaKey>): JoinedKeys {
  if (keys.length < WORTH_JOINING) return keys
  const runs: (MediaKey | { folder: string; list: string[] })[] = []
  for (const key of keys) {
    if (typeof key !== "string" || key.includes(SEPARATOR)) {
      runs.push(key)
      continue
    }
    const folder = key.slice(0, key.lastIndexOf("/") + 1)
    const last = runs.at(-1)
    if (typeof last === "object" && "list" in last && last.folder === folder) last.list.push(key.slice(folder.length))
    else runs.push({ folder, list: [key.slice(folder.length)] })
  }
  return runs.map((run) =>
    typeof run === "object" && "list" in run ? { folder: run.folder, names: run.list.join(SEPARATOR) } : run,
  )
}

export function splitPaths(keys: JoinedKeys): MediaKey[] {
  const split: MediaKey[] = []
  for (const key of keys) {
    if (typeof key === "string" || !("names" in key)) split.push(key)
    else for (const name of key.names.split(SEPARATOR)) split.push(key.folder + name)
  }
  return split
}
