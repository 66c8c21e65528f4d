import pMap from "p-map"
import { type ByteSource, type FileInfo, type Storage, withSource } from "./storage.ts"

// On a network, a small file costs a round trip, so several are under way at once. On a disk, calls run one by one.

const LARGEST_EARLY_READ = 4 << 20
const PAGE_FILES = 1000

/** Calls `act` for each item, as many at once as suits the storage. After a failure, none is left running. */
export async function mapAtOnce<A, B>(
  { requestsAtOnce }: Pick<Storage, "requestsAtOnce">,
  items: Iterable<A>,
  act: (item: A) => Promise<B>,
): Promise<B[]> {
  if (requestsAtOnce === 1) {
    const results: B[] = []
    for (const item of items) results.push(await act(item))
    return results
  }
  const running = new Set<Promise<B>>()
  const tracked = (item: A) => {
    const call: Promise<B> = act(item).finally(() => running.delete(call))
    running.add(call)
    return call
  }
  return pMap(items, tracked, { concurrency: requestsAtOnce }).finally(() => Promise.allSettled(running))
}

/**
 * `stat` for many files of a tree that does not change. On a network, each miss also lists one more page of the file's
 * top folder, so neither a few files in a huge folder nor all of them cost much more than they must.
 */
export class Lookup {
  private readonly files = new Map<string, FileInfo>()
  private readonly walks = new Map<string, AsyncIterator<FileInfo> | "done">()

  constructor(private readonly storage: Storage) {}

  async stat(path: string): Promise<FileInfo | undefined> {
    const { storage, files, walks } = this
    if (storage.requestsAtOnce === 1) return storage.stat(path)
    const top = path.slice(0, Math.max(0, path.indexOf("/")))
    if (files.has(path) || walks.get(top) === "done") return files.get(path)
    const walk = (walks.get(top) as AsyncIterator<FileInfo>) ?? storage.walk(top)[Symbol.asyncIterator]()
    walks.set(top, walk)
    for (let count = 0; count < PAGE_FILES; count++) {
      const next = await walk.next()
      if (next.done) return walks.set(top, "done") && files.get(path)
      files.set(next.value.path, next.value)
    }
    return files.get(path) ?? storage.stat(path)
  }
}

export interface WholeFile {
  readonly bytes: Buffer
  /** The file's version once it had been read. */
  readonly version: string | undefined
}

/** Reads whole files, and begins on the small ones that will be wanted next. */
export class EarlyReader {
  private readonly early = new Map<string, Promise<WholeFile | undefined>>()

  constructor(readonly storage: Storage) {}

  /** `whole` reads a file that was not read early. */
  async read(
    path: string,
    following: Iterable<string>,
    whole: (source: ByteSource) => Promise<Buffer>,
  ): Promise<WholeFile> {
    const { storage, early } = this
    const begun = early.get(path)
    const wanted = new Set<string>()
    for (const next of storage.requestsAtOnce > 1 ? following : []) {
      if (wanted.add(next).size === storage.requestsAtOnce - 1) break
    }
    for (const held of early.keys()) if (!wanted.has(held)) early.delete(held)
    for (const next of wanted) if (next !== path && !early.has(next)) early.set(next, this.ifSmall(next))
    return (
      (await begun) ??
      withSource(storage, path, async (source) => ({ bytes: await whole(source), version: source.version?.() }))
    )
  }

  /** A failure is met again, and reported, when the file's turn comes. */
  private ifSmall(path: string) {
    const small = async (source: ByteSource) =>
      source.size > LARGEST_EARLY_READ
        ? undefined
        : { bytes: await source.read(0, source.size), version: source.version?.() }
    return withSource(this.storage, path, small).catch(() => undefined)
  }
}
