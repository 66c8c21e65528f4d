import type { FileEvent } from "../common/runner.ts"
import type { stampOf } from "../files/stamp.ts"
import type { Import } from "./thread-setup.ts"

export interface FileWatch {
  /** How many files have been opened for reading. */
  opened(): number
  note(kind: "file", path: unknown): void
  take(): FileEvent[]
}

/**
 * Notes the files that a script looks at and writes through `node:fs`. `folder` is the script's.
 * A script's thread runs this function from its text, so it must use nothing outside itself.
 */
export async function watchFiles(load: Import, stamp: typeof stampOf, folder: string): Promise<FileWatch> {
  const { default: fs } = await load<{ default: typeof import("node:fs") }>("node:fs")
  const { syncBuiltinESMExports } = await load<typeof import("node:module")>("node:module")
  const { join, resolve, sep } = await load<typeof import("node:path")>("node:path")
  const { fileURLToPath } = await load<typeof import("node:url")>("node:url")
  const { readdirSync, statSync } = fs
  const { O_WRONLY, O_RDWR, O_TRUNC, O_APPEND, O_EXCL } = fs.constants
  const noted = new Set<string>()
  const events: FileEvent[] = []
  let opened = 0

  /** Undefined for a descriptor, and for a file of an installed package. */
  function localPath(given: unknown): string | undefined {
    if (given instanceof URL && given.protocol === "file:") return localPath(fileURLToPath(given))
    if (typeof given !== "string" && !Buffer.isBuffer(given)) return undefined
    const path = resolve(String(given))
    return path.slice(path.startsWith(folder + sep) ? folder.length : 0).includes("node_modules") ? undefined : path
  }

  function isNew(kind: string, path: string): boolean {
    return noted.size < noted.add(`${kind} ${path}`).size
  }

  function note(kind: "file" | "database", given: unknown) {
    const path = localPath(given)
    if (path !== undefined && isNew(kind, path)) events.push({ kind, path, stamp: stamp(statSync, path) })
  }

  function write(given: unknown, ending = "") {
    const path = localPath(given)
    if (path !== undefined && isNew("written", path + ending)) events.push({ kind: "written", path: path + ending })
  }

  function entriesIn(path: string) {
    try {
      return readdirSync(path, { withFileTypes: true })
    } catch {
      return undefined
    }
  }

  function list(given: unknown, options?: unknown) {
    const path = localPath(given)
    const isRecursive = Boolean((options as { recursive?: boolean } | undefined)?.recursive)
    if (path === undefined || !isNew(isRecursive ? "tree" : "listing", path)) return
    const entries = entriesIn(path)
    events.push({ kind: "listing", path, names: entries?.map(({ name }) => name) ?? null })
    for (const entry of entries ?? []) if (isRecursive && entry.isDirectory()) list(join(path, entry.name), options)
  }

  function open(path: unknown, flags?: unknown) {
    const letters = typeof flags === "string" ? flags : "r"
    const bits = typeof flags === "number" ? flags : 0
    if (/[wa]/.test(letters) || bits & (O_WRONLY | O_TRUNC | O_APPEND | O_EXCL)) return write(path)
    note(letters.includes("+") || bits & O_RDWR ? "database" : "file", path)
    if (localPath(path) !== undefined) opened++
  }

  const read = (path: unknown) => open(path)
  const lookAt = (path: unknown) => note("file", path)
  const replace = (path: unknown) => write(path)
  const watchers: Record<string, (...args: unknown[]) => void> = {
    open,
    openAsBlob: read,
    readFile: read,
    stat: lookAt,
    lstat: lookAt,
    access: lookAt,
    exists: lookAt,
    realpath: lookAt,
    readdir: list,
    opendir: list,
    writeFile: replace,
    appendFile: replace,
    truncate: replace,
    unlink: replace,
    rm: (path) => write(path, sep),
    mkdir: (path) => stamp(statSync, localPath(path) ?? "") === "absent" && write(path),
    rename(from, to) {
      write(from)
      write(to)
    },
    copyFile(from, to) {
      read(from)
      write(to)
    },
  }

  type AnyFunction = (...args: unknown[]) => unknown
  /** Replaces a function in its three forms. A proxy keeps its properties, which `promisify` needs. */
  function intercept(name: string, call: (args: unknown[], original: () => unknown) => unknown) {
    const forms = [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as unknown as [Record<string, AnyFunction | undefined>, string][]
    for (const [owner, key] of forms) {
      const original = owner[key]
      if (original === undefined) continue
      owner[key] = new Proxy(original, { apply: (_, self, args) => call(args, () => original.apply(self, args)) })
    }
  }

  for (const [name, watcher] of Object.entries(watchers)) {
    intercept(name, (args, original) => {
      watcher(...args)
      return original()
    })
  }
  // Its path is known only afterwards.
  intercept("mkdtemp", (_, original) => {
    const made = original()
    const own = (path: unknown) => write(path, sep)
    if (made instanceof Promise) made.then(own, () => {})
    else own(made)
    return made
  })
  syncBuiltinESMExports()

  return { opened: () => opened, note, take: () => events.splice(0) }
}
