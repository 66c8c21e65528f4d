import type { Position } from "@trajmill/dialects/exporter"
import { Dictionary } from "@trajmill/engine/collections"
import { NumberTable } from "@trajmill/engine/number-table"
import { PackedTexts } from "@trajmill/engine/packed-texts"
import { PathIndex } from "@trajmill/media/path-index"
import { PathTable } from "@trajmill/media/path-table"
import type { IndexedRow } from "@trajmill/store/indexes"
import { recordedDigestOf } from "./source-digest.ts"

/** What the row index of our own output says of each row: its rank there, its positions and its source digest. */
export class RememberedRows {
  private readonly ids = new PathTable()
  private readonly ranks = new PathIndex((rank) => this.ids.get(rank))
  private readonly files = new Dictionary<string>()
  private readonly positions = new NumberTable([Int32Array, Int32Array])
  private readonly positionEnds = new NumberTable([Int32Array])
  private readonly digests = new PackedTexts()

  get count(): number {
    return this.positionEnds.length
  }

  add(indexed: IndexedRow): void {
    const { id, positions } = indexed
    this.digests.add(recordedDigestOf(indexed))
    this.ranks.add(id, this.ids.add(id))
    for (const { file, row } of positions) this.positions.add([this.files.numberOf(file, file), row])
    this.positionEnds.add([this.positions.length])
  }

  rankOf(id: string): number | undefined {
    return this.ranks.get(id)
  }

  digestOf(id: string): string | undefined {
    const rank = this.rankOf(id)
    return rank === undefined ? undefined : this.digests.get(rank)
  }

  positionsOf(rank: number): Position[] {
    const { positions, positionEnds, files } = this
    const found: Position[] = []
    for (let at = rank === 0 ? 0 : positionEnds.get(rank - 1, 0); at < positionEnds.get(rank, 0); at++)
      found.push({ file: files.values[positions.get(at, 0)] as string, row: positions.get(at, 1) })
    return found
  }
}
