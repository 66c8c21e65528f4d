import { getOrAdd } from "@trajmill/engine/collections"
import { NearIndex } from "../media/near-index.ts"
import type { Catalog } from "../read/catalog.ts"
import type { Row } from "../table/row.ts"
import { distinctiveQueryContents } from "./query-groups.ts"

/** A held-out row that asks about an image. */
interface Holder {
  readonly row: Row
  /** Its source holds it out, and not `--holdout`. */
  readonly isBySource: boolean
}

/** A source's own splits may share images, and stay as its authors made them. */
const forbids = ({ row, isBySource }: Holder, train: Row): boolean => !isBySource || row.source !== train.source

/** The query media of held-out rows. */
export class HeldOutImages {
  private readonly holders = new Map<number, Holder[]>()
  private near: { readonly index: NearIndex; readonly contents: ReadonlyArray<number> } | undefined

  /** With `matchesCopies`, an image also matches those that look like it. */
  constructor(
    private readonly catalog: Catalog,
    private readonly matchesCopies: boolean,
  ) {}

  add(row: Row, isBySource: boolean): void {
    for (const content of distinctiveQueryContents(this.catalog, row)) {
      const holders = getOrAdd(this.holders, content, () => [])
      const addsNothing = holders.some((other) => !other.isBySource || (isBySource && other.row.source === row.source))
      if (!addsNothing) holders.push({ row, isBySource })
    }
  }

  /** A held-out row that asks about this content, so that the train row may not show it. Call it after every `add`. */
  findHolder(content: number, train: Row): Row | undefined {
    for (const held of [content, ...this.findCopies(content)]) {
      const holder = this.holders.get(held)?.find((one) => forbids(one, train))
      if (holder) return holder.row
    }
    return undefined
  }

  private findCopies(content: number): number[] {
    const { pictures } = this.catalog
    const hash = this.matchesCopies ? pictures.hashOf(content) : undefined
    if (!hash) return []
    if (!this.near) {
      const contents = [...this.holders.keys()].filter((held) => pictures.hashOf(held))
      this.near = { contents, index: new NearIndex(contents.map((held) => pictures.hashOf(held) as Uint8Array)) }
    }
    const { index, contents } = this.near
    return index.near(hash).map((place) => contents[place] as number)
  }
}
