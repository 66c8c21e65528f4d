import { readCanonical } from "@trajmill/dialects/canonical/dialect"
import { problemOf } from "@trajmill/dialects/problems"
import { fileError } from "@trajmill/io/errors"
import { recordsOf } from "@trajmill/io/open/containers"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import { directoryOf } from "@trajmill/media/directory"
import { MediaFinder, type MediaSpace } from "@trajmill/media/finder"
import { type Origin, OriginReader } from "@trajmill/media/origins"
import { MediaTable } from "@trajmill/media/table"
import { quote } from "@trajmill/model/finding"
import type { Media, MediaLocation, Trajectory } from "@trajmill/model/trajectory"
import { damaged, indexedMedia, pathOfIndexed, requireIntact } from "./indexes.ts"
import { type Manifest, type ManifestSource, requireManifest } from "./manifest.ts"

/** Referenced media lies where its source did, or where the user says that the source has moved. */
export async function referencedSpace(storages: Storages, source: ManifestSource, moved: ReadonlyArray<string>) {
  const roots = [...moved, ...(await Promise.all((source.roots ?? []).map((root) => storages.resolve(root))))]
  const first = await storages.open(roots[0] as string)
  const archives = await Promise.all((source.archives ?? []).map((path) => first.stat(path)))
  return { roots, archives: archives.filter((archive) => archive !== undefined) } satisfies MediaSpace
}

export type MovedSources = Readonly<Record<string, ReadonlyArray<string>>>

/** Reads a dataset's rows in turn, and its media by hash. Every shard and item is checked against its hash. */
export class DatasetReader {
  /** The media that the latest row held or pointed to, which is what a caller nearly always asks for. */
  private latest = new Map<string, Uint8Array | MediaLocation>()
  private places: Promise<Map<string, Origin | MediaLocation>> | undefined
  private readonly table = new MediaTable()
  private readonly finders = new Map<string, Promise<(location: MediaLocation) => Promise<number>>>()

  private constructor(
    private readonly storages: Storages,
    private readonly storage: Storage,
    private readonly manifest: Manifest,
    private readonly moved: MovedSources,
  ) {}

  static async open(storages: Storages, address: string, moved: MovedSources = {}): Promise<DatasetReader> {
    const storage = await storages.open(await storages.resolve(address))
    return new DatasetReader(storages, storage, await requireManifest(storage), moved)
  }

  async *rows(): AsyncGenerator<Trajectory & { readonly split?: string }> {
    for await (const { row, embedded, split } of this.records()) {
      this.latest = new Map()
      for (const [at, { sha256, location }] of row.media.entries()) {
        const held = embedded[at] ? Buffer.from(embedded[at]) : location
        if (held) this.latest.set(sha256, held)
      }
      yield split === undefined ? row : { ...row, split }
    }
  }

  private async *records() {
    const { storage, manifest } = this
    if (manifest.target !== "canonical") {
      throw fileError(
        displayUri(storage.uri),
        `holds rows in the ${manifest.target} format, and only canonical rows can be read.`,
      )
    }
    const hasSplits = "split" in (manifest.tables.rows ?? {})
    for (const shard of manifest.shards) {
      await requireIntact(storage, shard)
      const source = await storage.open(shard.path)
      try {
        let number = 0
        for await (const { value } of recordsOf(source)) {
          number++
          yield {
            ...this.decode(value, shard.path),
            file: shard.path,
            number,
            split: hasSplits ? shard.split : undefined,
          }
        }
      } finally {
        await source.close()
      }
    }
  }

  private decode(value: unknown, path: string) {
    try {
      return readCanonical(value)
    } catch (cause) {
      throw damaged(this.storage, path, `has a bad row (${problemOf(cause).message})`)
    }
  }

  async media(sha256: string): Promise<Uint8Array> {
    const near = this.latest.get(sha256)
    if (near instanceof Uint8Array) return near
    if (!near) this.places ??= this.findAllMedia()
    const place = near ?? (await this.places)?.get(sha256)
    if (!place) throw fileError(displayUri(this.storage.uri), `has no media with the hash ${quote(sha256)}.`)
    const reader = new OriginReader(this.storages)
    try {
      return Buffer.from(
        await reader.fetch({
          sha256,
          origins: ["source" in place ? this.table.originOf(await this.mediaIdAt(place)) : place],
        }),
      )
    } finally {
      await reader.close()
    }
  }

  /** Throws unless a referenced item is in its source, at its size. None of its bytes are read. */
  async requirePresent({ location, bytes }: Media): Promise<void> {
    if (!location) return
    const mediaId = await this.mediaIdAt(location)
    const { uri, file, cell } = this.table.originOf(mediaId)
    // An item in a file of rows shows its size only when it is read.
    if (cell || this.table.sizeOf(mediaId) === bytes) return
    throw fileError(
      displayUri(childUri(uri, file)),
      `the item has ${this.table.sizeOf(mediaId)} bytes, and had ${bytes}.`,
    )
  }

  private async findAllMedia() {
    const { storage, manifest } = this
    const { uri } = storage
    const places = new Map<string, Origin | MediaLocation>()
    if (manifest.media.mode === "files" || manifest.media.mode === "pack") {
      for await (const item of indexedMedia(storage, manifest)) {
        const range = item.offset === undefined ? undefined : { offset: item.offset, length: item.bytes }
        places.set(item.sha256, { uri, file: item.archive ?? pathOfIndexed(item), range })
      }
      return places
    }
    for await (const { row, file, number } of this.records()) {
      for (const [index, { sha256, location }] of row.media.entries()) {
        if (!places.has(sha256))
          places.set(sha256, location ?? { uri, file, cell: { dialect: "canonical", row: number, index } })
      }
    }
    return places
  }

  private async mediaIdAt(location: MediaLocation) {
    const source = this.manifest.sources.find(({ name, roots }) => name === location.source && roots?.length)
    if (!source)
      throw damaged(this.storage, "manifest.json", `does not say where the source ${quote(location.source)} lies`)
    const finder = this.finders.get(source.name) ?? this.finderOf(source)
    this.finders.set(source.name, finder)
    return (await finder)(location)
  }

  private async finderOf(source: ManifestSource) {
    const { storages, table } = this
    const moved = Object.hasOwn(this.moved, source.name) ? (this.moved[source.name] ?? []) : []
    const space = await referencedSpace(
      storages,
      source,
      await Promise.all(moved.map((root) => storages.resolve(root))),
    )
    const root = await storages.open(space.roots[0] as string)
    const finder = new MediaFinder(storages, table, space)
    for (const archive of space.archives) finder.addArchive(archive, await withSource(root, archive.path, directoryOf))
    return async (location: MediaLocation) => {
      const found = await finder.findAt(location, source)
      if (typeof found !== "number") throw fileError(displayUri(root.uri), found.message)
      return found
    }
  }
}
