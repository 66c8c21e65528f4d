import type { Storage } from "@trajmill/io/storage/storage"
import { indexedMedia } from "../dataset/indexes.ts"
import { readManifest } from "../dataset/manifest.ts"
import { unlessUnreadable } from "../errors.ts"
import type { MediaTable } from "../ingest/media-table.ts"
import { DOUBTS } from "../output/layout.ts"
import { readPaths } from "../output/path-lists.ts"
import type { Origin, WantedMedia } from "../units/unit.ts"
import { findMedia } from "./found-media.ts"

/** The places that have a content already, so that a source need not be read twice. Each read checks the hash. */
export class Holdings {
  private readonly loose: { readonly uri: string; readonly stored: Uint8Array }[] = []
  private readonly packs: Omit<Origin, "range">[] = []
  private readonly packOf: Int32Array
  private readonly offsetOf: Float64Array

  private constructor(private readonly media: MediaTable) {
    this.packOf = new Int32Array(media.contents.count).fill(-1)
    this.offsetOf = new Float64Array(media.contents.count)
  }

  static async of(media: MediaTable, stores: ReadonlyArray<Storage>): Promise<Holdings> {
    const holdings = new Holdings(media)
    for (const store of new Set(stores)) await unlessUnreadable(() => holdings.survey(store))
    return holdings
  }

  private async survey(store: Storage) {
    const stored = await findMedia(store, this.media, await readPaths(store, DOUBTS), false)
    this.loose.push({ uri: store.uri, stored })
    const manifest = await readManifest(store)
    for await (const { sha256, archive, offset } of manifest?.archives.length ? indexedMedia(store, manifest) : []) {
      const content = this.media.contents.find(sha256)
      if (content < 0 || archive === undefined || offset === undefined) continue
      const last = this.packs.at(-1)
      if (last?.file !== archive || last.uri !== store.uri) this.packs.push({ uri: store.uri, file: archive })
      this.packOf[content] = this.packs.length - 1
      this.offsetOf[content] = offset
    }
  }

  /** Places to try in order, with the source last. */
  originsOf(slot: number): Origin[] {
    const { contents } = this.media
    const content = this.media.contentOf(slot)
    const folder = this.loose.find(({ stored }) => stored[content])
    const pack = this.packs[this.packOf[content] as number]
    const range = { offset: this.offsetOf[content] as number, length: contents.bytesOf(content) }
    const held = folder ? [{ uri: folder.uri, file: contents.pathOf(content) }] : pack ? [{ ...pack, range }] : []
    return [...held, this.media.originOf(slot)]
  }

  wanted(slot: number, path: string): WantedMedia {
    return { path, sha256: this.media.contents.hashOf(this.media.contentOf(slot)), origins: this.originsOf(slot) }
  }
}
