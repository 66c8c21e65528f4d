import { Refusal } from "../errors.ts"

export const FOUR_GIB = 2 ** 32
const LOCAL_HEADER_BYTES = 30

export const lostOffsets = () =>
  new Refusal(
    "is over 4 GiB without ZIP64, and its directory does not say where each entry is. Extract it with the program " +
      "that made it, or zip the files again with one that writes ZIP64, such as Info-ZIP's zip 3 or 7-Zip.",
  )

/**
 * Restores the high bits of offsets, given in the directory's order. A writer that lets them wrap lists its entries as
 * it wrote them, so each lies at the first possible place after the one before.
 */
export class WrappedOffsets {
  private earliest = 0

  constructor(private readonly directoryStart: number) {}

  next(wrapped: number, storedSize: number): number {
    const offset = wrapped + FOUR_GIB * Math.ceil((this.earliest - wrapped) / FOUR_GIB)
    this.earliest = offset + LOCAL_HEADER_BYTES + storedSize
    // The entries are in another order.
    if (this.earliest > this.directoryStart) throw lostOffsets()
    return offset
  }

  /** Bytes that are left over belong to an entry whose size wrapped too, and nothing tells which. */
  end(): void {
    if (this.directoryStart - this.earliest >= FOUR_GIB) throw lostOffsets()
  }
}
