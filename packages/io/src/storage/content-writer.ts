import { addToJournal } from "./journal.ts"
import { mapAtOnce } from "./overlap.ts"
import { type Storage, writeAll } from "./storage.ts"

// On a network, files go up by batch, so that many share one write to the journal. The next batch fills meanwhile.
const BATCH_BYTES = 16 << 20
const BATCH_FILES = 128

type Content = readonly [path: string, bytes: Uint8Array]

/** Stores content whose name is its hash, and enters each new file in the journal first. */
export class ContentWriter {
  private readonly batch = new Map<string, Uint8Array>()
  private batchBytes = 0
  private underWay: Promise<void> = Promise.resolve()

  constructor(private readonly storage: Storage) {}

  /** The caller may reuse `bytes` once this resolves. Nothing is known to be stored until `finish` returns. */
  async put(path: string, bytes: Uint8Array): Promise<void> {
    if (this.storage.requestsAtOnce === 1 || bytes.length > BATCH_BYTES) return this.store([[path, bytes]])
    if (this.batch.has(path)) return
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
    await mapAtOnce(storage, contents.entries(), async ([at, [path, bytes]]) =>
      present[at] ? storage.putOnce(path, bytes) : writeAll(storage, path, bytes),
    )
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
