import { Inspected, Probed } from "@trajmill/media/inspect"
import { MediaLocation } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"

// A video's frames are most of what decoding reports, and their paths differ only in a number that counts up.

const WORTH_JOINING = 8
const LAST_NUMBER = /^(.*?)(\d{1,9})(\.[^./]*)?$/s
// Longer than any path of a file, and short enough for the pattern.
const LONGEST_PATH = 4096

const Text = Schema.String

/** How a row names a media item: by a path, by a place with its recorded facts, or by bytes that it embeds. */
const MediaKey = Schema.Union(
  Text,
  Schema.Struct({ storedAt: Schema.Union(Text, MediaLocation), recorded: Probed }),
  Schema.Struct({
    /** A number is the size of bytes that have not been inspected. */
    embedded: Schema.Union(Inspected, Schema.Number),
    sha256: Schema.optional(Text),
    /** Its index in the record's own media, if frames from a folder have moved it. */
    index: Schema.optional(Schema.Number),
    /** Where it lies in the unit's fragment, if a script made it. */
    offset: Schema.optional(Schema.Number),
  }),
)
export type MediaKey = typeof MediaKey.Type

/** The paths `before`, a number, `after`, where the number starts as `first` and keeps at least its digits. */
const PathRun = Schema.mutable(Schema.Struct({ before: Text, first: Text, after: Text, count: Schema.Number }))
type PathRun = typeof PathRun.Type

export const JoinedKeys = Schema.Array(Schema.Union(MediaKey, PathRun))
export type JoinedKeys = typeof JoinedKeys.Type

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
