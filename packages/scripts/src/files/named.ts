import { resolve } from "node:path"
import type { ScriptFiles } from "../common/schemas.ts"
import { currentStamp, type FileRead } from "./reads.ts"
import { isStampOfFile } from "./stamp.ts"

const QUOTED_NAME = /["'`]([^"'`\n]{1,255}\.\w{1,10})(?=["'`])/g
const DATABASE = /\.(db|sqlite3?|duckdb)$/i

/**
 * The files whose names stand in quotes in a script's code. No hook sees what native code or a subprocess opens, but
 * the script has usually spelled it out.
 */
export function filesNamedIn({ contents }: ScriptFiles, folders: ReadonlyArray<string>): FileRead[] {
  const names = contents
    .filter(({ kind }) => kind !== "data" && kind !== "dependency")
    .flatMap(({ base64 }) => [...Buffer.from(base64, "base64").toString().matchAll(QUOTED_NAME)])
    .map(([, name]) => name as string)
  const paths = new Set(names.flatMap((name) => folders.map((folder) => resolve(folder, name))))
  return [...paths]
    .map((path): FileRead => {
      const kind = DATABASE.test(path) ? "database" : "file"
      return { kind, path, stamp: currentStamp({ kind, path }), isOnlyNamed: true }
    })
    .filter(({ stamp }) => isStampOfFile(stamp))
}
