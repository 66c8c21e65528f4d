import { createInterface } from "node:readline"
import { Readable } from "node:stream"
import type { JournalEntry } from "@trajmill/io/storage/journal"
import { chunksOf } from "@trajmill/io/storage/reading"
import { readAll, type Storage, withSource, writeAll } from "@trajmill/io/storage/storage"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { InsidePath } from "./manifest.ts"

// Lists that trajmill keeps for itself in `.trajmill/`. What is damaged in one is as good as absent.

const parsePaths = Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(InsidePath)))
const parseEntry = Schema.decodeUnknownOption(
  Schema.parseJson(
    Schema.Struct({ path: InsidePath, bytes: Schema.optional(Schema.Int), sha256: Schema.optional(Schema.String) }),
  ),
)

export async function readPaths(storage: Storage, list: string): Promise<Set<string>> {
  const text = (await storage.stat(list)) ? (await readAll(storage, list)).toString() : "[]"
  return new Set(Option.getOrElse(parsePaths(text), () => []))
}

export async function writePaths(storage: Storage, list: string, paths: Iterable<string>): Promise<void> {
  await writeAll(storage, list, JSON.stringify([...paths]))
  await storage.flush(() => [list])
}

/** Visits each line of a file of journal entries. */
export const eachEntry = (storage: Storage, file: string, visit: (entry: JournalEntry) => void): Promise<void> =>
  withSource(storage, file, async (source) => {
    for await (const line of createInterface(Readable.from(chunksOf(source)))) Option.map(parseEntry(line), visit)
  })
