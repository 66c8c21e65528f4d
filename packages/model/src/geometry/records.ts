import type { Trajectory } from "../trajectory.ts"

// The conventions that steps leave on calls and texts. Like the masks of parts, they lie in a row's `spelling`.

const PREFIX = "coordinates:"

/** The entry for a part, by its message's place and its own, both from 0. `conventions` has one for each argument. */
export const conventionRecord = (
  message: number,
  part: number,
  conventions: Readonly<Record<string, string>>,
): string => `${PREFIX}${message}.${part}:${JSON.stringify(conventions)}`

export const isConventionRecord = (entry: string): boolean => entry.startsWith(PREFIX)

const NONE: ReadonlyMap<string, string> = new Map()

function entryOf(record: string): [string, string][] {
  const end = record.indexOf(":", PREFIX.length)
  try {
    return [[record.slice(PREFIX.length, end), JSON.stringify(JSON.parse(record.slice(end + 1)))]]
  } catch {
    // A dataset can come from anywhere. Without its record, a call's convention is proved anew.
    return []
  }
}

/** Each part's conventions as JSON, by `MESSAGE.PART`. */
export const conventionRecordsOf = ({ spelling }: Pick<Trajectory, "spelling">): ReadonlyMap<string, string> =>
  spelling ? new Map(spelling.filter(isConventionRecord).flatMap(entryOf)) : NONE
