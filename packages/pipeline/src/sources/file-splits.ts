import type { Manifest } from "@trajmill/store/manifest"
import type { CardPattern } from "./dataset-card.ts"
import type { DataFile } from "./source-plan.ts"
import { heldOutFirst, isKnownSplit, splitInName, splitNamed } from "./split-names.ts"

const SHARDED = /^data\/([^/]+?)-\d{5}-of-\d{5}[^/]*$/

/** What a folder says of its splits, apart from the names of its files. */
export interface StatedSplits {
  readonly card: ReadonlyArray<CardPattern>
  /** The folders of a saved DatasetDict. */
  readonly saved: ReadonlyArray<string>
}

/** The split that the folders above a file name. */
export const splitOfFolders = (path: string): string | undefined =>
  heldOutFirst(path.split("/").slice(0, -1).map(splitInName))

/** In the order in which the Hub asks. */
function splitOfFile(path: string, { card, saved }: StatedSplits): string | undefined {
  const onCard = card.filter((pattern) => pattern.matches(path))
  if (onCard.length > 0) return heldOutFirst(onCard.map(({ split }) => splitNamed(split)))
  const stated = saved.find((folder) => path.startsWith(`${folder}/`)) ?? SHARDED.exec(path)?.[1]
  if (stated !== undefined) return splitNamed(stated)
  return splitOfFolders(path) ?? splitInName(path.slice(path.lastIndexOf("/") + 1))
}

/** The splits of a folder's files by path, as the Hub would load them. */
export function splitsOfFiles(paths: ReadonlyArray<string>, stated: StatedSplits): Map<string, string | undefined> {
  const splits = new Map(paths.map((path) => [path, splitOfFile(path, stated)]))
  return [...splits.values()].some(isKnownSplit) ? splits : new Map()
}

/** Gives each file its split: that of our manifest if it lists the file, or else that of its name. */
export function withSplits(
  files: ReadonlyArray<DataFile>,
  named: ReadonlyMap<string, string | undefined>,
  manifest: Manifest | undefined,
): DataFile[] {
  // A dataset's own layout has no place for splits, so its files and rows say what their source's did.
  const shards = manifest && !manifest.media.named ? manifest.shards : []
  const listed = new Map(shards.map(({ path, split }) => [path, split]))
  return files.map((file) =>
    listed.has(file.path)
      ? { ...file, split: listed.get(file.path), isListed: true }
      : { ...file, split: named.get(file.path) },
  )
}
