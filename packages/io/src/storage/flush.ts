import { spawn } from "node:child_process"
import { open } from "node:fs/promises"
import type { Socket } from "node:net"
import { dirname } from "node:path"
import { createInterface } from "node:readline"

const FLUSHES_AT_ONCE = 16
const FEW_FILES = 256

// Folders arrive as lines, so they stay text. The shell ends with its input, and not on the user's Ctrl-C.
const SYNC_EACH_LINE = `trap '' INT TERM; while IFS= read -r folder; do sync -f "$folder"; echo $?; done`

/** Node has no `syncfs`. One small shell runs `sync -f` for it, since each fork of a large process stalls its threads. */
function startSyncShell() {
  const shell = spawn("sh", ["-c", SYNC_EACH_LINE], { stdio: ["pipe", "pipe", "ignore"] })
  const answers = shell.stdout as Socket
  const waiting: ((flushed: boolean) => void)[] = []
  let alive = true
  const ended = () => {
    alive = false
    for (const answer of waiting.splice(0)) answer(false)
  }
  createInterface(answers)
    .on("close", ended)
    .on("line", (status) => {
      waiting.shift()?.(status === "0")
      if (waiting.length === 0) answers.unref()
    })
  shell.on("error", ended).stdin.on("error", ended)
  shell.unref()
  return (folder: string) =>
    new Promise<boolean>((answer) => {
      if (!alive) return answer(false)
      waiting.push(answer)
      answers.ref()
      shell.stdin.write(`${folder}\n`)
    })
}

let syncShell: ReturnType<typeof startSyncShell> | undefined

/**
 * Flushes files below `root`. For many files on Linux it flushes their whole file system, which is much faster, but
 * also waits for what other programs have written. Where `sync` is missing or fails, each file is flushed, which also
 * names what is wrong.
 */
export async function flushFiles(root: string, files: ReadonlyArray<string>): Promise<void> {
  if (files.length > FEW_FILES && process.platform === "linux" && !root.includes("\n")) {
    syncShell ??= startSyncShell()
    if (await syncShell(root)) return
  }
  // A new folder is safe only with the one above it. Windows cannot open a folder, and needs no flush of one.
  const folders = new Set<string>()
  for (const file of process.platform === "win32" ? [] : files)
    for (let name = file; name.length >= root.length && !folders.has(dirname(name)); name = dirname(name))
      folders.add(dirname(name))
  const waiting = [...folders, ...new Set(files)]
  const flushWaiting = async () => {
    for (let name = waiting.pop(); name !== undefined; name = waiting.pop()) {
      // A removal is flushed with its folder.
      const handle = await open(name, process.platform === "win32" ? "r+" : "r").catch((cause) => {
        // The folder above the root need not be ours to read.
        if (cause.code !== "ENOENT" && name.length >= root.length) throw cause
      })
      await handle?.sync().finally(() => handle.close())
    }
  }
  await Promise.all(Array.from({ length: FLUSHES_AT_ONCE }, flushWaiting))
}
