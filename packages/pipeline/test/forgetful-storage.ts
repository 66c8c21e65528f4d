import * as fs from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { Storages } from "@trajmill/io/open/storages"
import { localProvider } from "@trajmill/io/storage/local"
import { put } from "./inputs-support.ts"

const contentOf = (file) => (fs.existsSync(file) ? fs.readFileSync(file) : undefined)

/**
 * Local storage that knows what a power cut could undo in `folder`. A flush covers only the files that it names.
 * `beforeStep` is called before each step that changes the disk.
 */
export function forgetfulStorages(folder, beforeStep) {
  /** For each unflushed name, what the disk has under it, and whether the new content has reached the disk. */
  const unflushed = new Map()
  const touch = (file, isContentSafe) =>
    unflushed.set(file, { old: unflushed.has(file) ? unflushed.get(file).old : contentOf(file), isContentSafe })

  const open = async (uri) => {
    const storage = await localProvider.open(uri)
    const at = (path) => join(fileURLToPath(uri), path)
    const step =
      (name, note) =>
      async (...words) => {
        beforeStep(name, words[0])
        note(...words)
        return storage[name](...words)
      }
    return Object.assign(Object.create(storage), {
      putOnce: step("putOnce", (path, bytes) => contentOf(at(path))?.equals(bytes) || touch(at(path), false)),
      append: step("append", (log) => touch(at(`${log}/${storage.writer}`), false)),
      replace: step("replace", (path) => touch(at(path), true)),
      remove: step("remove", (paths) => paths.map((path) => touch(at(path), true))),
      move: step("move", (from, to) => {
        touch(at(to), unflushed.get(at(from))?.isContentSafe ?? true)
        touch(at(from), true)
      }),
      async create(path) {
        const sink = await storage.create(path)
        const finish = () => {
          beforeStep("finish", path)
          touch(at(path), false)
          return sink.finish()
        }
        return { ...sink, finish }
      },
      async flush(written) {
        const paths = await written()
        beforeStep("flush")
        for (const path of paths) unflushed.delete(at(path))
      },
    })
  }

  /** The files after a power cut. `fateOf` says of an unflushed one: "kept", "undone", or "zeroed" if it can be. */
  function afterPowerCut(fateOf) {
    const present = fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, path))
    const files = new Map()
    for (const file of new Set([...present.filter((file) => fs.statSync(file).isFile()), ...unflushed.keys()])) {
      const [path, state, now] = [file.slice(folder.length + 1), unflushed.get(file), contentOf(file)]
      const fate = state ? fateOf(path) : "kept"
      const zeroed = fate === "zeroed" && now && !state.isContentSafe
      const content = fate === "undone" ? state.old : zeroed ? Buffer.alloc(now.length) : now
      // The process that held the lock is this one, which would count as alive.
      if (content && !/^\.trajmill\/(locks|tmp)\//.test(path)) files.set(path, content)
    }
    return files
  }
  return { storages: new Storages([{ ...localProvider, open }]), afterPowerCut }
}

export function writeFiles(folder, files) {
  for (const [path, content] of files) put(join(folder, path), content)
  return folder
}
