import type { InputFile } from "@trajmill/engine/input-files"
import { requireUnchanged } from "@trajmill/engine/input-files"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import type { Storages } from "@trajmill/io/open/storages"
import type { Cutting, Slice } from "@trajmill/io/records/container"

/**
 * Runs through a JSON array or a gzipped file once, and hands each unit its piece. It goes only as far as is asked, so
 * a file whose units are all cached is not read.
 */
export class Cutter {
  private readonly inTurn = oneAtATime()
  /** Units can ask out of order, and one that is cached never asks. */
  private readonly waiting = new Map<number, Uint8Array>()
  private pieces: AsyncGenerator<Uint8Array> | undefined
  private next: Promise<IteratorResult<Uint8Array>> | undefined
  private cut = 0
  private done = 0

  constructor(
    private readonly storages: Storages,
    private readonly input: InputFile,
    private readonly cutting: Cutting,
    private readonly slices: ReadonlyArray<Slice>,
  ) {}

  private async *cutAll() {
    const { storages, input } = this
    const source = await (await storages.open(input.uri)).open(input.file.path)
    try {
      yield* this.cutting.cut(source, this.slices)
    } catch (cause) {
      // A file that changes under its reader looks damaged.
      await requireUnchanged(storages, [input])
      throw cause
    } finally {
      await source.close()
    }
  }

  pieceAt(place: number): Promise<Uint8Array> {
    return this.inTurn(async () => {
      this.pieces ??= this.cutAll()
      while (this.cut <= place) {
        // After a failure it stays, so that every later unit fails alike.
        this.next ??= this.pieces.next()
        const { value } = await this.next
        this.next = undefined
        if (this.cut >= this.done) this.waiting.set(this.cut, value)
        this.cut++
      }
      const piece = this.waiting.get(place) as Uint8Array
      this.waiting.delete(place)
      return piece
    })
  }

  /** Call it for each unit in order, once that is done or was found cached. */
  async passed(place: number): Promise<void> {
    this.waiting.delete(place)
    this.done = place + 1
    if (this.done === this.slices.length) await this.close()
  }

  async close(): Promise<void> {
    await this.pieces?.return(undefined)
  }
}
