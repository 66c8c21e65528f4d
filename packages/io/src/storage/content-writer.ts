import { addToJournal } from "./journal.ts"
import { TEMPORARY } from "./local.ts"
import { mapAtOnce } from "./overlap.ts"
import type { FileInfo, Linking, Original } from "./storage.ts"
import { type Storage, writeAll } from "./storage.ts"

// On a network, files go up by batch, so that many share one write to the journal. The next batch fills meanwhile.
const BATCH_BYTES = 16 << 20
const BATCH_FILES = 128

type Content = readonly [path: string, bytes: Uint8Array, original?: Original]

/** Written as a run claims a disk. A file that is younger, by the disk's own clock, has been through no power cut. */
export const RUN_BEGAN = `${TEMPORARY}/began`

/** Stores content whose name is its hash, and enters each new file in the journal first. */
export class ContentWriter {
  /** How many files were to be hard links, and had to be copied. */
  unlinked = 0
  private readonly batch = new Map<string, Uint8Array>()
  private batchBytes = 0
  private began: number | undefined
  private underWay: Promise<void> = Promise.resolve()

  constructor(
    private readonly storage: Storage,
    /** How to store what is a whole file already. */
    private readonly how: Linking | "copy" = "copy",
  ) {}

  /** Stores new files as hard links without reading them, if that is asked for. Gives the paths that it stored. */
  async linkUnread(originals: ReadonlyMap<string, Original>): Promise<Set<string>> {
    const { storage } = this
    const absent: [string, Original][] = []
    const linked = new Set<string>()
    for (const entry of this.how === "hard" && storage.link ? originals : [])
      if (!(await storage.stat(entry[0]))) absent.push(entry)
    if (absent.length > 0)
      await addToJournal(
        storage,
        absent.map(([path]) => ({ path })),
      )
    for (const [path, original] of absent) if (await storage.link?.(original, path, "hard")) linked.add(path)
    return linked
  }

  /**
   * `original` is the file that the bytes were read from. The caller may reuse `bytes` once this resolves. Nothing is
   * known to be stored until `finish` returns.
   */
  async put(path: string, bytes: Uint8Array, original?: Original): Promise<void> {
    if (this.storage.requestsAtOnce === 1 || bytes.length > BATCH_BYTES) return this.store([[path, bytes, original]])
    if (this.batch.has(path)) return
    if (original && this.how === "hard") this.unlinked++
    this.batch.set(path, Buffer.from(bytes))
    this.batchBytes += bytes.length
    if (this.batchBytes >= BATCH_BYTES || this.batch.size >= BATCH_FILES) await this.sendBatch()
  }

  private async sendBatch() {
    await this.underWay
    this.underWay = this.store([...this.batch])
    // The next batch, or `finish`, reports a failure.
    this.underWay.catch(() => {})
    this.batch.clear()
    this.batchBytes = 0
  }

  private async store(contents: ReadonlyArray<Content>) {
    const { storage } = this
    const present = await mapAtOnce(storage, contents, ([path]) => storage.stat(path))
    // A file that was already there belongs to someone else, even if its content equals ours.
    const entries = contents.filter((_, at) => !present[at]).map(([path]) => ({ path }))
    if (entries.length > 0) await addToJournal(storage, entries)
    await mapAtOnce(storage, contents.keys(), async (at) => {
      const [path, bytes, original] = contents[at] as Content
      const file = present[at]
      if (!file) return (original && (await this.link(original, path))) || writeAll(storage, path, bytes)
      return (file.size === bytes.length && (await this.isOfThisRun(file))) || storage.putOnce(path, bytes)
    })
  }

  /** Making or removing a hard link renews one of a file's times, and a program can set the other. */
  private async isOfThisRun({ changed, version, isLinked }: FileInfo) {
    if (changed === undefined || isLinked) return false
    this.began ??= (await this.storage.stat(RUN_BEGAN))?.changed ?? Number.POSITIVE_INFINITY
    return Math.min(changed, Number(version)) > this.began
  }

  private async link(original: Original, path: string) {
    const link = this.how
    const isLinked = link !== "copy" && (await this.storage.link?.(original, path, link))
    if (!isLinked && link === "hard") this.unlinked++
    return isLinked
  }

  async finish(): Promise<void> {
    await this.sendBatch()
    await this.underWay
  }

  /** Waits until nothing is being written, whatever came of it. */
  async close(): Promise<void> {
    await this.underWay.catch(() => {})
  }
}
