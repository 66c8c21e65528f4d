import type { Position } from "@trajmill/dialects/exporter"
import { Dictionary } from "@trajmill/engine/collections"
import { NumberTable } from "@trajmill/engine/number-table"
import { PackedTexts } from "@trajmill/engine/packed-texts"
import type { Storage } from "@trajmill/io/storage/storage"
import { PathIndex } from "@trajmill/media/path-index"
import { PathTable } from "@trajmill/media/path-table"
import { type IndexedRow, indexedRows } from "@trajmill/store/indexes"
import type { Manifest } from "@trajmill/store/manifest"
import { recordedDigestOf } from "../table/source-digest.ts"

/** What the row index of our own output says of each row: its place there, its positions, digest and ancestor. */
export class RememberedRows {
  private readonly ids = new PathTable()
  private readonly places = new PathIndex((place) => this.ids.get(place))
  private readonly files = new Dictionary<string>()
  private readonly positions = new NumberTable([Int32Array, Int32Array])
  private readonly positionEnds = new NumberTable([Int32Array])
  private readonly digests = new PackedTexts()
  private readonly ancestorIds = new PackedTexts()

  /** Throws `FileError` if the index is damaged. */
  static async read(storage: Storage, manifest: Manifest): Promise<RememberedRows> {
    const remembered = new RememberedRows()
    for await (const row of indexedRows(storage, manifest)) remembered.add(row)
    return remembered
  }

  get count(): number {
    return this.positionEnds.length
  }

  add(indexed: IndexedRow): void {
    const { id, positions } = indexed
    this.digests.add(recordedDigestOf(indexed))
    this.ancestorIds.add(indexed.ancestor ?? "")
    this.places.add(id, this.ids.add(id))
    for (const { file, row } of positions) this.positions.add([this.files.numberOf(file, file), row])
    this.positionEnds.add([this.positions.length])
  }

  placeOf(id: string): number | undefined {
    return this.places.get(id)
  }

  digestOf(id: string): string | undefined {
    const place = this.placeOf(id)
    return place === undefined ? undefined : this.digests.get(place)
  }

  ancestorIdOf(id: string): string | undefined {
    const place = this.placeOf(id)
    return (place !== undefined && this.ancestorIds.get(place)) || undefined
  }

  positionsOf(place: number): Position[] {
    const { positions, positionEnds, files } = this
    const found: Position[] = []
    for (let at = place === 0 ? 0 : positionEnds.get(place - 1, 0); at < positionEnds.get(place, 0); at++)
      found.push({ file: files.values[positions.get(at, 0)] as string, row: positions.get(at, 1) })
    return found
  }
}
