import type { MediaKey } from "./unit.ts"

// A video's frames are most of what the row pass reports, and their paths differ only in a number that counts up.

const WORTH_JOINING = 8
const LAST_NUMBER = /^(.*?)(\d{1,9})(\.[^./]*)?$/s
// Longer than any path of a file, and short enough for the pattern.
const LONGEST_PATH = 4096

/** The paths `before`, a number, `after`, where the number starts as `first` and keeps at least its digits. */
export interface PathRun {
  readonly before: string
  readonly first: string
  readonly after: string
  count: number
}

export type JoinedKeys = ReadonlyArray<MediaKey | PathRun>

const isRun = (key: MediaKey | PathRun | undefined) => typeof key === "object" && "count" in key

const pathAt = ({ before, first, after }: PathRun, index: number) =>
  before + String(Number(first) + index).padStart(first.length, "0") + after

function runFrom(key: MediaKey): PathRun | undefined {
  const [, before, first, after = ""] =
    (typeof key === "string" && key.length < LONGEST_PATH && LAST_NUMBER.exec(key)) || []
  return before === undefined || first === undefined ? undefined : { before, first, after, count: 1 }
}

export function joinPaths(keys: ReadonlyArray<MediaKey>): JoinedKeys {
  if (keys.length < WORTH_JOINING) return keys
  const joined: (MediaKey | PathRun)[] = []
  for (const key of keys) {
    const last = joined.at(-1)
    if (isRun(last) && key === pathAt(last, last.count)) last.count++
    else joined.push(runFrom(key) ?? key)
  }
  return joined.map((key) => (isRun(key) && key.count === 1 ? pathAt(key, 0) : key))
}

export function splitPaths(keys: JoinedKeys): MediaKey[] {
  const split: MediaKey[] = []
  for (const key of keys) {
    if (!isRun(key)) split.push(key)
    else for (let index = 0; index < key.count; index++) split.push(pathAt(key, index))
  }
  return split
}
