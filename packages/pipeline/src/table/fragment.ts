import type { Cache } from "@trajmill/engine/cache"
import { Address, type FileDigest } from "@trajmill/engine/files"
import { hashOfFile } from "@trajmill/store/indexes"
import * as Schema from "effect/Schema"

/**
 * The file in which one unit keeps its rows until they are written. It is part of the cache. After the rows, at
 * `sharedAt`, comes a JSON list of the texts that they share.
 */
export const Fragment = Schema.Struct({ ...Address.fields, sha256: Schema.String, sharedAt: Schema.Number })
export type Fragment = typeof Fragment.Type

export interface RowPointer {
  readonly fragment: Fragment
  readonly offset: number
  readonly length: number
}

/** Whether a cache still has the fragment that a unit wrote. This check is why a fragment needs no flush. */
export async function holdsFragment(
  { kept }: { readonly kept?: { readonly fragment: FileDigest } },
  key: string,
  cache: Cache,
): Promise<boolean> {
  if (!kept) return true
  const { storage } = cache
  const { bytes, sha256 } = kept.fragment
  const { file } = cache.addressOf("fragments", key)
  return (await storage.stat(file))?.size === bytes && (await hashOfFile(storage, file)) === sha256
}
