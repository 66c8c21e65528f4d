import { EXTENSIONS } from "@trajmill/io/media/types"
import type { Change, Outgoing } from "@trajmill/io/storage/hub/branch"
import { JOURNAL } from "@trajmill/io/storage/journal"
import { counted } from "@trajmill/model/finding"
import { chunksOf } from "effect/Array"
import { CARD } from "../layout.ts"
import { MANIFEST } from "../manifest.ts"
import type { Dataset } from "./dataset.ts"

/** The most that the Hub's own client sends. A free account has 128 commits an hour, and 100,000 files fit in those. */
export const FILES_PER_COMMIT = 1000
// The Hub wants text files up to this size within the commit's own request. Media and shards are uploaded ahead of it.
const LARGEST_INLINE_BYTES = 10 << 20
const BINARY = new RegExp(
  `\\.(${[...Object.values(EXTENSIONS), "jpeg", "parquet", "arrow", "tar", "zip"].join("|")})$`,
  "i",
)
const INLINE_BYTES_PER_COMMIT = 100e6
// What a kill can cost at most, should the Hub drop uploads that no commit names.
const BYTES_PER_COMMIT = 5e9

/** As in a folder, it proves whose the files are that no manifest names. Without it, a killed upload would leave them for good. */
export const PUBLISH_JOURNAL = `${JOURNAL}/publish.jsonl`

// With no card, `datasets` would load whichever shards have come. With this one it finds no file, and fails.
const UNFINISHED_CARD = `---
viewer: false
configs:
  - config_name: default
    data_files: the-upload-is-not-finished
---

trajmill is still uploading this dataset.
`

function inBatches<A extends { readonly path: string; readonly bytes: number }>(
  files: ReadonlyArray<A>,
  mostFiles: number,
): A[][] {
  const batches: A[][] = []
  let bytes = 0
  let inline = 0
  for (const file of files) {
    const last = batches.at(-1)
    if (last && last.length < mostFiles && bytes < BYTES_PER_COMMIT && inline < INLINE_BYTES_PER_COMMIT) last.push(file)
    else {
      batches.push([file])
      bytes = inline = 0
    }
    bytes += file.bytes
    if (file.bytes <= LARGEST_INLINE_BYTES && !BINARY.test(file.path)) inline += file.bytes
  }
  return batches
}

interface Work {
  /** New names, which the previous dataset does not see. */
  readonly ahead: ReadonlyArray<Outgoing>
  /** The manifest, and all that takes another file's place. */
  readonly together: ReadonlyArray<Outgoing>
  readonly stale: ReadonlyArray<string>
  /** Of all our files that one of the two manifests does not name. */
  readonly inTransit: ReadonlyArray<string>
  readonly has: (path: string) => boolean
}

/** Adds, switches, and only then removes. */
export function commitsFor(
  { manifest }: Dataset,
  { ahead, together, stale, inTransit, has }: Work,
  filesPerCommit: number,
): Change[] {
  const commits: { title: string; add: Change["add"][number][]; remove: string[] }[] = []
  const additions = inBatches(ahead, filesPerCommit)
  for (const [at, add] of additions.entries())
    commits.push({ title: `Add files for the next version (${at + 1} of ${additions.length})`, add, remove: [] })
  if (together.length > 0)
    commits.push({ title: `Publish ${counted(manifest.rows.written, "row")}`, add: [...together], remove: [] })
  for (const remove of chunksOf(stale, filesPerCommit))
    commits.push({ title: "Remove files of earlier versions", add: [], remove })
  if (commits.length === 0 && has(PUBLISH_JOURNAL)) commits.push({ title: "End the upload", add: [], remove: [] })

  const first = commits[0]
  const last = commits.at(-1)
  if (first && first !== last) {
    const needsCard = ahead.length > 0 && !has(MANIFEST) && !has(CARD)
    const entered = needsCard ? [...inTransit, CARD] : inTransit
    first.add.push({ path: PUBLISH_JOURNAL, text: entered.map((path) => `${JSON.stringify({ path })}\n`).join("") })
    if (needsCard) first.add.push({ path: CARD, text: UNFINISHED_CARD })
  }
  if (first !== last || has(PUBLISH_JOURNAL)) last?.remove.push(PUBLISH_JOURNAL)
  return commits
}
