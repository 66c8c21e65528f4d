import { createHash, hash } from "node:crypto"
import type { FileInfo } from "@trajmill/io/storage/storage"

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content)

/** A cache key: 128 bits of the hash of everything that a result depends on. */
export const keyOf = (...inputs: ReadonlyArray<unknown>): string => sha256(JSON.stringify(inputs)).slice(0, 32)

/** Stands in a task's input for a list that is too long to send along. */
export function fingerprint<A>(items: Iterable<A>, describe: (item: A) => unknown): string {
  const hash = createHash("sha256")
  for (const item of items) hash.update(`${JSON.stringify(describe(item))}\n`)
  return hash.digest("hex")
}

/** What must stay the same for a file to count as unchanged. */
export const identityOf = (uri: string, { path, size, version, changed = 0 }: FileInfo): string =>
  version.startsWith("content:")
    ? `${path}\n${version}`
    : `${uri}\n${path}\n${size}\n${version}${changed ? `\n${changed}` : ""}`
