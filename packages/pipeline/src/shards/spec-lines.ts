import type { RowSpec } from "../rows/spec.ts"

// A shard's rows are too many to send in one piece, so its unit reads them from a file. A line has several rows as
// lists, and what a row shares with the one before it is left out.

// The rows of a longer line would outlive a collection of the young generation.
const LINE_ITEMS = 128

type Shared = readonly [uri: string, file: string, source: string, licence: string | null, split: string | null]
type Listed = readonly [
  shared: Shared | null,
  offset: number,
  length: number,
  id: string,
  media: RowSpec["media"],
  locations?: RowSpec["locations"] | null,
  origins?: RowSpec["origins"] | null,
  added?: string,
]

/** `added` is the JSON of what `--columns` adds to the row. */
export type ShardRow = RowSpec & { readonly added?: string }

export function* specLines<A>(
  rows: Iterable<A>,
  specOf: (row: A) => RowSpec,
  addedTo?: (row: A) => string,
): Generator<string> {
  let line: Listed[] = []
  let items = 0
  let last: Shared | undefined
  for (const row of rows) {
    const { stored, id, source, licence, split, media, locations, origins } = specOf(row)
    const shared: Shared = [stored.uri, stored.file, source, licence, split]
    const told = line.length > 0 && shared.every((value, at) => value === last?.[at]) ? null : shared
    const { offset, length } = stored
    if (addedTo) line.push([told, offset, length, id, media, locations, origins, addedTo(row)])
    else
      line.push(
        media.length > 0 ? [told, offset, length, id, media, locations, origins] : [told, offset, length, id, media],
      )
    last = shared
    items += 1 + media.length
    if (items < LINE_ITEMS) continue
    yield `${JSON.stringify(line)}\n`
    ;[line, items] = [[], 0]
  }
  yield `${JSON.stringify(line)}\n`
}

export function specsInLine(line: unknown): ShardRow[] {
  let last: Shared
  return (line as ReadonlyArray<Listed>).map(([shared, offset, length, id, media, locations, origins, added]) => {
    last = shared ?? last
    const [uri, file, source, licence, split] = last
    const stored = { uri, file, offset, length }
    return {
      stored,
      id,
      source,
      licence,
      split,
      media,
      locations: locations ?? undefined,
      origins: origins ?? undefined,
      added,
    }
  })
}
