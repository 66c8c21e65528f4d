import { execFile } from "node:child_process"
import { open } from "node:fs/promises"
import { dirname } from "node:path"
import { promisify } from "node:util"

const FLUSHES_AT_ONCE = 16

/**
 * Node has no `syncfs`, so on Linux this runs `sync -f`, which is much faster than a flush for each file.
 * Elsewhere, and where that program is missing or fails, each file is flushed, which also names what is wrong.
 */
export async function flushFileSystem(folder: string, files: () => ReadonlyArray<string>): Promise<void> {
  if (process.platform === "linux") {
    try {
      await promisify(execFile)("sync", ["-f", folder])
      return
    } catch {}
  }
  await flushEach(files())
}

async function flushEach(files: ReadonlyArray<string>) {
  // Windows cannot open a folder, and needs no flush of one.
  const folders = process.platform === "win32" ? [] : new Set(files.map((file) => dirname(file)))
  const waiting = [...folders, ...files]
  const flushWaiting = async () => {
    for (let name = waiting.pop(); name !== undefined; name = waiting.pop()) {
      const handle = await open(name, process.platform === "win32" ? "r+" : "r")
      await handle.sync().finally(() => handle.close())
    }
  }
  await Promise.all(Array.from({ length: FLUSHES_AT_ONCE }, flushWaiting))
}
