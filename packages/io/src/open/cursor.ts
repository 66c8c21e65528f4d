import type { Container, SourceRecord } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import { type ContainerName, loadContainer, sniffContainer } from "./containers.ts"

/** Further ahead than this, starting anew is quicker than reading on. */
const NEAR_RECORDS = 256

/** Finds a file's records by number. It is quickest when they are asked for in order. */
export class RecordCursor {
  private container: Container | undefined
  private records: AsyncGenerator<SourceRecord> | undefined
  private current: SourceRecord | undefined
  private row = 0
  private wanted = 0
  /** How many records each slice held, once it has been read. */
  private readonly counts: number[] = []

  constructor(
    private readonly source: ByteSource,
    private readonly name?: ContainerName,
  ) {}

  /** `row` is from 1. */
  async at(row: number): Promise<SourceRecord | undefined> {
    this.container ??= await loadContainer(this.name ?? (await sniffContainer(this.source)))
    this.wanted = row
    // A read that fails leaves no place to go on from.
    let { records } = this
    this.records = undefined
    if (!records || row < this.row || (this.container.readFrom && row > this.row + NEAR_RECORDS)) {
      this.row = 0
      records = this.forward(this.container)
    }
    while (this.row < row) {
      const next = await records.next()
      if (next.done) return undefined
      this.current = next.value
      this.row++
    }
    this.records = records
    return this.current
  }

  private async *forward(container: Container) {
    if (container.readFrom) {
      this.row = this.wanted - 1
      for await (const { records } of container.readFrom(this.source, this.row)) yield* records
      return
    }
    for (const [place, slice] of (await container.slices(this.source)).entries()) {
      const before = this.row
      const count = this.counts[place]
      if (count !== undefined && before + count < this.wanted) this.row += count
      else for await (const { records } of container.read(this.source, slice)) yield* records
      this.counts[place] = this.row - before
    }
  }
}
