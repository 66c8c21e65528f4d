import type { Change, Outgoing } from "@trajmill/io/storage/hub/branch"
import { JOURNAL } from "@trajmill/io/storage/journal"
import { counted } from "@trajmill/model/finding"
import { CARD } from "../layout.ts"
import { MANIFEST } from "../manifest.ts"
import type { Dataset } from "./dataset.ts"

// The Hub's advice. It gives a commit a minute, and checks each file in it.
const FILES_PER_COMMIT = 100
// The Hub wants most files up to this size within the commit's own request.
const LARGEST_INLINE_BYTES = 10 << 20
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

function inBatches<A>(items: ReadonlyArray<A>, bytesOf: (item: A) => number): A[][] {
  const batches: A[][] = []
  let bytes = 0
  let inline = 0
  for (const item of items) {
    const last = batches.at(-1)
    if (last && last.length < FILES_PER_COMMIT && bytes < BYTES_PER_COMMIT && inline < INLINE_BYTES_PER_COMMIT)
      last.push(item)
    else {
      batches.push([item])
      bytes = inline = 0
    }
    bytes += bytesOf(item)
    if (bytesOf(item) <= LARGEST_INLINE_BYTES) inline += bytesOf(item)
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
export function commitsFor({ manifest }: Dataset, { ahead, together, stale, inTransit, has }: Work): Change[] {
  const commits: { title: string; add: Change["add"][number][]; remove: string[] }[] = []
  const additions = inBatches(ahead, ({ bytes }) => bytes)
  for (const [at, add] of additions.entries())
    commits.push({ title: `Add files for the next version (${at + 1} of ${additions.length})`, add, remove: [] })
  if (together.length > 0)
    commits.push({ title: `Publish ${counted(manifest.rows.written, "row")}`, add: [...together], remove: [] })
  for (const remove of inBatches(stale, () => 0))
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
