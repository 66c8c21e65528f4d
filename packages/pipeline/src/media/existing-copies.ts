import { unlessUnreadable } from "@trajmill/engine/errors"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Origin, WantedMedia } from "@trajmill/media/origins"
import type { MediaTable } from "@trajmill/media/table"
import { indexedMedia } from "@trajmill/store/indexes"
import { UNTRUSTED_FILES } from "@trajmill/store/layout"
import { MANIFEST, readManifest } from "@trajmill/store/manifest"
import { readPaths } from "@trajmill/store/path-lists"
import { findMedia } from "./found-media.ts"
import type { Reading } from "./reading.ts"

/** The places that have a content already, so that a source need not be read twice. Each read checks the hash. */
export class ExistingCopies {
  private readonly loose: { readonly uri: string; readonly stored: Uint8Array; readonly notAfter?: string }[] = []
  private readonly packs: Omit<Origin, "range">[] = []
  private readonly packOf: Int32Array
  private readonly offsetOf: Float64Array

  private constructor(private readonly media: MediaTable) {
    this.packOf = new Int32Array(media.contents.count).fill(-1)
    this.offsetOf = new Float64Array(media.contents.count)
  }

  /** The stores are listed on first use, which a run with all its work cached never comes to. */
  static lazily(media: MediaTable, { stores = [], outputs = [] }: Reading): () => Promise<ExistingCopies> {
    const find = async () => {
      const copies = new ExistingCopies(media)
      for (const store of new Set(stores)) await unlessUnreadable(() => copies.add(store, outputs.includes(store)))
      return copies
    }
    let found: Promise<ExistingCopies> | undefined
    return () => (found ??= find())
  }

  private async add(store: Storage, isOfThisRun: boolean) {
    const stored = await findMedia(store, this.media, await readPaths(store, UNTRUSTED_FILES))
    const notAfter = isOfThisRun ? undefined : ((await store.stat(MANIFEST))?.version ?? "0")
    this.loose.push({ uri: store.uri, stored, notAfter })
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
  readonly originsOf = (mediaId: number): Origin[] => {
    const { contents } = this.media
    const content = this.media.contentOf(mediaId)
    const folder = this.loose.find(({ stored }) => stored[content])
    const pack = this.packs[this.packOf[content] as number]
    const range = { offset: this.offsetOf[content] as number, length: contents.bytesOf(content) }
    const held = folder
      ? [{ uri: folder.uri, file: contents.pathOf(content), notAfter: folder.notAfter }]
      : pack
        ? [{ ...pack, range }]
        : []
    return [...held, this.media.originOf(mediaId)]
  }

  wanted(mediaId: number): WantedMedia {
    return { sha256: this.media.contents.hashOf(this.media.contentOf(mediaId)), origins: this.originsOf(mediaId) }
  }
}
