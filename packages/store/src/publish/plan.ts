import { sumOf } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { type Change, hasVersion, type Outgoing } from "@trajmill/io/storage/hub/branch"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, type Storage } from "@trajmill/io/storage/storage"
import { WORK } from "../layout.ts"
import { MANIFEST, readManifest } from "../manifest.ts"
import { eachJournalEntry, findOwnFiles } from "../ownership.ts"
import { commitsFor, PUBLISH_JOURNAL } from "./commits.ts"
import { type Dataset, requirePresent } from "./dataset.ts"
import { requireWithinLimits } from "./limits.ts"

const HARMLESS = /^(\.|(LICEN[CS]E|NOTICE|CITATION)[^/]*$)/i

export interface Plan {
  /** The version of the manifest that is there now. */
  readonly replaces: string | undefined
  /** Whether that is the dataset's own. */
  readonly isCurrent: boolean
  readonly send: ReadonlyArray<Outgoing>
  readonly remove: ReadonlyArray<string>
  /** Files in `data/` that are neither ours nor the dataset's. */
  readonly strays: ReadonlyArray<string>
  /** What the repository will store at least, since removed files stay in its history. */
  readonly storedBytes: number
  /** After each of these, the repository has a whole dataset, if it had one before. */
  readonly commits: ReadonlyArray<Change>
}

/** What it takes to make a repository hold a dataset. Throws `UsageError` if that would cost a file that is not ours. */
export async function planPublish(
  name: string,
  dataset: Dataset,
  remote: Storage | undefined,
  filesPerCommit: number,
): Promise<Plan> {
  const there = new Map((remote ? await listFiles(remote, "") : []).map((file) => [file.path, file]))
  const files = [...dataset.contents, ...dataset.fronts]
  const kept = new Set(files.map(({ path }) => path))
  const others = [...there.keys()].filter((path) => !kept.has(path))
  requireWithinLimits(name, dataset.manifest, files, others)

  const isThere = await mapAtOnce(dataset.storage, files, async (file) => {
    const found = there.get(file.path)
    return found?.size === file.bytes && hasVersion(file, found.version)
  })
  const send = files.filter((_, at) => !isThere[at])
  await requirePresent(dataset, send)
  const isCurrent = !send.some(({ path }) => path === MANIFEST)
  const previous = isCurrent ? dataset.manifest : remote && (await readManifest(remote))
  const isUnfinished = there.has(PUBLISH_JOURNAL)
  // A dataset that is in place and has no journal left nothing behind, so its index need not be fetched.
  const own = new Set(
    isCurrent && !isUnfinished
      ? kept
      : remote && (await findOwnFiles(remote, previous, (path) => there.has(path))).paths,
  )
  if (previous) own.add(MANIFEST)
  const foreign = [...there.keys()].filter((path) => !own.has(path))
  const due = new Set(send.map(({ path }) => path))
  const obstacle = foreign.find(
    (path) => due.has(path) || !(previous || isUnfinished || kept.has(path) || HARMLESS.test(path)),
  )
  if (obstacle !== undefined)
    throw usageError(
      `${name} has a file ${obstacle} that trajmill did not write. Delete it there, or choose another repository.`,
    )

  const ahead = dataset.contents.filter(({ path }) => !there.has(path))
  const fresh = new Set(ahead)
  const stale = others.filter((path) => own.has(path) && !path.startsWith(`${WORK}/`))
  const inTransit = new Set([...ahead.map(({ path }) => path), ...stale])
  if (remote && isUnfinished) await eachJournalEntry(remote, ({ path }) => own.has(path) && inTransit.add(path))
  const commits = commitsFor(
    dataset,
    {
      ahead,
      together: send.filter((file) => !fresh.has(file)),
      stale,
      inTransit: [...inTransit],
      has: (path) => there.has(path),
    },
    filesPerCommit,
  )
  const strays = foreign.filter((path) => path.startsWith("data/") && !kept.has(path) && !/\/\./.test(path))
  const storedBytes = sumOf([...there.values()], ({ size }) => size) + sumOf(send, ({ bytes }) => bytes)
  return { replaces: there.get(MANIFEST)?.version, isCurrent, send, remove: stale, strays, storedBytes, commits }
}
