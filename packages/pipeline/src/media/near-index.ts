import { HASH_BYTES } from "@trajmill/io/media/look"

/** Two hashes are near if no cell differs by more than this many grey levels. */
export const TOLERANCE = 14

const LEAF_SIZE = 16
const SAMPLE_SIZE = 24

type Node =
  ReadonlyArray<number> | { readonly cell: number; readonly level: number; readonly below: Node; readonly above: Node }

export function areNear(a: Uint8Array, b: Uint8Array, tolerance = TOLERANCE): boolean {
  // Pictures of one kind share their margins, so an odd stride finds a difference sooner than going row by row.
  for (let step = 0, cell = 0; step < HASH_BYTES; step++, cell = (cell + 397) % HASH_BYTES) {
    if (Math.abs((a[cell] as number) - (b[cell] as number)) > tolerance) return false
  }
  return true
}

/** A k-d tree over the cells of hashes. It finds every near hash, and visits only branches that could hold one. */
export class NearIndex {
  private readonly root: Node
  /** How many pairs have been compared. */
  comparisons = 0

  constructor(private readonly hashes: ReadonlyArray<Uint8Array>) {
    this.root = this.build([...hashes.keys()])
  }

  private build(members: number[]): Node {
    if (members.length <= LEAF_SIZE) return members
    const { cell, level } = this.widestCell(members)
    const below: number[] = []
    const above: number[] = []
    for (const member of members) ((this.hashes[member]?.[cell] as number) <= level ? below : above).push(member)
    return above.length === 0 ? members : { cell, level, below: this.build(below), above: this.build(above) }
  }

  /** The cell in which a sample of the members varies most, and its mean there. */
  private widestCell(members: ReadonlyArray<number>) {
    const size = Math.min(SAMPLE_SIZE, members.length)
    const sums = new Int32Array(HASH_BYTES)
    const squares = new Int32Array(HASH_BYTES)
    for (let taken = 0; taken < size; taken++) {
      const hash = this.hashes[members[Math.floor((taken * members.length) / size)] as number] as Uint8Array
      for (let cell = 0; cell < HASH_BYTES; cell++) {
        const level = hash[cell] as number
        sums[cell] = (sums[cell] as number) + level
        squares[cell] = (squares[cell] as number) + level * level
      }
    }
    const spreads = squares.map((square, cell) => square * size - (sums[cell] as number) ** 2)
    const cell = spreads.indexOf(Math.max(...spreads))
    return { cell, level: Math.floor((sums[cell] as number) / size) }
  }

  /** The places of the near hashes, among those that are `wanted`. */
  near(hash: Uint8Array, wanted: (member: number) => boolean = () => true): number[] {
    const found: number[] = []
    for (const open = [this.root]; open.length > 0; ) {
      const node = open.pop() as Node
      if ("cell" in node) {
        const level = hash[node.cell] as number
        if (level - TOLERANCE <= node.level) open.push(node.below)
        if (level + TOLERANCE > node.level) open.push(node.above)
        continue
      }
      for (const member of node) {
        if (!wanted(member)) continue
        this.comparisons++
        if (areNear(hash, this.hashes[member] as Uint8Array)) found.push(member)
      }
    }
    return found
  }
}
