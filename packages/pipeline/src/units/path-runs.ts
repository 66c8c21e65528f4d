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

export const splitPaths = (keys: JoinedKeys): MediaKey[] =>
  keys.flatMap<MediaKey>((key) =>
    typeof key === "object" && "names" in key ? key.names.split(SEPARATOR).map((name) => key.folder + name) : key,
  )
