import { hash } from "node:crypto"
import type { FileInfo } from "@trajmill/io/storage/storage"

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content)

/** A cache key: 128 bits of the hash of everything that a result depends on. */
export const keyOf = (...inputs: ReadonlyArray<unknown>): string => sha256(JSON.stringify(inputs)).slice(0, 32)

/** What must stay the same for a file to count as unchanged. */
export const identityOf = (uri: string, { path, size, version, changed = 0 }: FileInfo): string =>
  version.startsWith("content:")
    ? `${path}\n${version}`
    : `${uri}\n${path}\n${size}\n${version}${changed ? `\n${changed}` : ""}`
