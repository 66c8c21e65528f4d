import { Cache } from "@trajmill/engine/cache"
import { keyOf } from "@trajmill/engine/digest"
import { toParcel } from "@trajmill/engine/parcel"
import type { Storage } from "@trajmill/io/storage/storage"
import type { FilesUsed } from "@trajmill/scripts/files/use"
import type { Host } from "@trajmill/scripts/host"

/**
 * What a process did with files during one unit. It may keep what it read, so each later unit of that process depends
 * on this too. A record therefore points to the one before it, and each file is listed once.
 */
export interface FileRecord extends FilesUsed {
  readonly previous?: string
  readonly site: string
}

const latestKeys = new WeakMap<Host, string>()

/** Stores what is new under its hash, and gives the key of the host's latest record. */
export async function recordFiles(host: Host, workspace: Storage, site: string): Promise<string | undefined> {
  const used = host.fileUse.take()
  const previous = latestKeys.get(host)
  if (used.reads.length === 0 && used.written.length === 0) return previous
  const record: FileRecord = { ...used, previous, site }
  const key = keyOf(record)
  latestKeys.set(host, key)
  await new Cache(workspace).remember(key, toParcel(record))
  return key
}
