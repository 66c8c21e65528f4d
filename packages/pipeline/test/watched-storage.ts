import { mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { sha256 } from "@trajmill/engine/digest"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { localProvider } from "@trajmill/io/storage/local"
import * as Effect from "effect/Effect"
import { convert } from "../src/convert.ts"

const WRITES = ["putOnce", "append", "replace", "move", "remove", "flush"]

/** Local storage that calls `onWrite` before each step of a write, and `onRead` before each read. Either may throw or wait. */
export function watchedStorages({ onWrite = () => {}, onRead = () => {} } = {}) {
  const before =
    (watch, act) =>
    async (...words) => {
      await watch(...words)
      return act(...words)
    }
  const open = async (uri) => {
    const storage = await localProvider.open(uri)
    const watched = Object.create(storage)
    for (const name of WRITES) watched[name] = before((path) => onWrite(name, path), storage[name].bind(storage))
    // The real flush waits for the whole disk. forgetful-storage.ts stands in for a power cut.
    watched.flush = async () => onWrite("flush")
    watched.create = async (path) => {
      const sink = await storage.create(path)
      return {
        ...sink,
        write: before(() => onWrite("write", path), sink.write),
        finish: before(() => onWrite("finish", path), sink.finish),
      }
    }
    watched.open = async (path) => {
      const source = await storage.open(path)
      return { ...source, read: before((_, length) => onRead(source.name, length), source.read) }
    }
    return watched
  }
  return new Storages([{ ...localProvider, open }])
}

/** Converts on this thread. Gives the report, or the foreseen error. */
export const convertWith = (storages, options, lanes = 1) =>
  Effect.runPromise(Effect.merge(Effect.provide(convert(options), inline(storages, lanes))))

export const scratch = (name) => join(mkdtempSync(join(tmpdir(), "t")), name)

export const hashesOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => !path.startsWith(".trajmill") && statSync(join(folder, path)).isFile())
      .map((path) => [path, sha256(readFileSync(join(folder, path)))]),
  )
