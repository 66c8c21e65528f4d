import { createHash, hash } from "node:crypto"
import type { FileInfo } from "@trajmill/io/storage/storage"

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content)

/** A cache key: 128 bits of the hash of everything that a result depends on. */
export const keyOf = (...inputs: ReadonlyArray<unknown>): string => sha256(JSON.stringify(inputs)).slice(0, 32)

const FINGERPRINT_BATCH = 64

/** Stands in a task's input for a list that is too long to send along. */
export function fingerprint<A>(items: Iterable<A>, describe: (item: A) => unknown): string {
  const hash = createHash("sha256")
  let batch: unknown[] = []
  for (const item of items) {
    if (batch.push(describe(item)) < FINGERPRINT_BATCH) continue
    hash.update(JSON.stringify(batch))
    batch = []
  }
  return hash.update(JSON.stringify(batch)).digest("hex")
}

/** What must stay the same for a file to count as unchanged. */
export const identityOf = (uri: string, { path, size, version, changed = 0 }: FileInfo): string =>
  version.startsWith("content:")
    ? `${path}\n${version}`
    : `${uri}\n${path}\n${size}\n${version}${changed ? `\n${changed}` : ""}`
