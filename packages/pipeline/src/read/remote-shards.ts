import type { Storage } from "@trajmill/io/storage/storage"
import type { DataFile, SourcePlan } from "../sources/source-plan.ts"
import type { Slice } from "./task.ts"

// A unit's rows are in memory together.
const MOST_ROWS = 1 << 20
const LARGEST_SHARD_SIZE = 1e9

type Slices = ReadonlyArray<typeof Slice.Type>

/**
 * One unit can check a shard of ours with the bytes that it decodes, where several need it fetched a second time.
 * That is no loss on a disk, and needless where the listing has the hash.
 */
export function isReadInOne(storage: Storage, { manifest }: SourcePlan, file: DataFile, slices: Slices): boolean {
  if (!manifest || storage.requestsAtOnce === 1 || file.version === `content:${file.sha256}`) return false
  const shard = manifest.shards.find(({ path }) => path === file.path)
  const isSmall = shard && shard.rows <= MOST_ROWS && Number(manifest.options.shardSize) <= LARGEST_SHARD_SIZE
  return isSmall === true && slices.length > 0 && slices.every(({ share, also }) => !share && !also?.length)
}

export const joinSlices = (slices: Slices): typeof Slice.Type =>
  slices.reduce((all, next) => ({
    start: all.start,
    end: next.end,
    bytes: all.bytes + next.bytes,
    oversized: all.oversized || next.oversized,
  }))
