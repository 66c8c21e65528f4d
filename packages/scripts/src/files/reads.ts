import { createHash } from "node:crypto"
import { readdirSync, readFileSync, statSync } from "node:fs"
import { stampOf } from "./stamp.ts"

/** Something on the disk that a script's answers may depend on, as it was when the script first looked. */
export interface FileRead {
  /** A `database` was opened in a way that may also write. A `module` is judged by its content, as the script is. */
  readonly kind: "file" | "database" | "module" | "listing"
  readonly path: string
  readonly stamp: string
  /** Its name stands in the script's code, and nothing has shown that the script reads it. */
  readonly isOnlyNamed?: true
  /** The names in a listed folder that the script wrote itself. */
  readonly without?: ReadonlyArray<string>
}

const BYPRODUCTS = ["__pycache__", ".trajmill"]

const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex")

export function stampOfNames(names: ReadonlyArray<string>, without: ReadonlyArray<string> = []): string {
  const ignored = new Set([...without, ...BYPRODUCTS])
  return sha256(JSON.stringify(names.filter((name) => !ignored.has(name)).sort()))
}

/** SQLite may hold its latest changes in a log beside the file. Readers make an empty one. */
function stampOfDatabase(path: string): string {
  const log = stampOf(statSync, `${path}-wal`)
  return stampOf(statSync, path) + (log === "absent" || log.startsWith("0:") ? "" : ` ${log}`)
}

export function currentStamp({ kind, path, without }: Omit<FileRead, "stamp">): string {
  if (kind === "file") return stampOf(statSync, path)
  if (kind === "database") return stampOfDatabase(path)
  try {
    return kind === "module" ? sha256(readFileSync(path)) : stampOfNames(readdirSync(path), without)
  } catch {
    return "absent"
  }
}

export const hasChanged = (read: FileRead): boolean => currentStamp(read) !== read.stamp
