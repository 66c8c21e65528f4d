import type { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { entriesOf } from "@trajmill/io/zip/directory"
import { ZipWriter } from "@trajmill/io/zip/write"
import * as Effect from "effect/Effect"
import { hashOfFile } from "../dataset/indexes.ts"
import { attempt, unlessUnreadable } from "../errors.ts"
import { inspect } from "./inspect.ts"
import { after, OriginReader } from "./origins.ts"
import { closing, openContents, openSink, openSource } from "./resources.ts"
import type { CopyUnit, DirectoryUnit, HashUnit, Inspected, MediaUnit, PackUnit, Results, WantedMedia } from "./unit.ts"

// Each loop reads an item only when the sink has taken the one before, so a slow sink stops the reads.

export async function directoryOf(archive: ByteSource): Promise<Results["directory"]> {
  const directory = { names: [] as string[], numbers: [] as number[] }
  for await (const { name, offset, storedSize, size, crc, method } of entriesOf(archive)) {
    directory.names.push(name)
    directory.numbers.push(offset, storedSize, size, crc, method)
  }
  return directory
}

export const runDirectory = (storages: Storages, unit: DirectoryUnit) =>
  Effect.flatMap(openSource(storages, unit), (archive) => attempt(() => directoryOf(archive)))

/** The media pass: read, check, hash and store. */
export const runMedia = (storages: Storages, { origins, check, stash }: MediaUnit) =>
  Effect.gen(function* () {
    const reader = yield* closing(() => new OriginReader(storages))
    const contents = stash === null ? undefined : yield* openContents(storages, stash)
    return yield* attempt(async () => {
      const results: Inspected[] = []
      for (const [index, origin] of origins.entries()) {
        const following = after(origins, index, (next) => next)
        results.push(await inspect(() => reader.read(origin, following), check, contents))
      }
      await contents?.finish()
      return results
    })
  })

const eachFetched = (
  storages: Storages,
  items: ReadonlyArray<WantedMedia>,
  use: (path: string, bytes: Buffer) => Promise<unknown>,
) =>
  Effect.flatMap(
    closing(() => new OriginReader(storages)),
    (reader) =>
      attempt(async () => {
        for (const [index, item] of items.entries()) {
          await use(
            item.path,
            await reader.fetch(
              item,
              after(items, index, (next) => next.origins[0]),
            ),
          )
        }
      }),
  )

export const runCopy = (storages: Storages, { to, items }: CopyUnit) =>
  Effect.gen(function* () {
    const contents = yield* openContents(storages, to)
    yield* eachFetched(storages, items, (path, bytes) => contents.put(path, bytes))
    yield* attempt(() => contents.finish())
    return null
  })

export const runPack = (storages: Storages, { staged, items }: PackUnit) =>
  Effect.gen(function* () {
    const sink = yield* openSink(storages, staged)
    const archive = new ZipWriter(sink)
    const offsets: number[] = []
    yield* eachFetched(storages, items, async (path, bytes) => offsets.push(await archive.add(path, bytes)))
    yield* attempt(() => archive.end().then(() => sink.finish()))
    return { ...sink.measure(), offsets }
  })

export const runHash = (storages: Storages, { uri, files }: HashUnit) =>
  attempt(async () => {
    const storage = await storages.open(uri)
    return mapAtOnce(storage, files, async (file) => (await unlessUnreadable(() => hashOfFile(storage, file))) ?? null)
  })
