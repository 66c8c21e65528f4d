import { posix, relative, sep } from "node:path"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { displayUri, type Storages } from "@trajmill/io/open/storages"
import { Lookup } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { type Problem, quote } from "@trajmill/model/finding"
import type { MediaLocation } from "@trajmill/model/trajectory"
import type { Directory } from "./directory.ts"
import { nearMiss } from "./near-miss.ts"
import { PathIndex } from "./path-index.ts"
import { recognise } from "./recognise.ts"
import type { MediaTable } from "./table.ts"

const UNTIDY = /\\|\/\/|(^|\/)\.\.?\//
const ABSOLUTE = /^(\/|[a-z]:\/)/i
const CELL = /^(\d+):(\d+)$/
// An embedded item's size shows only when it is read.
const USUAL_CELL_BYTES = 200_000
// Looking about costs several listings, and what is wrong with the first few is wrong with all.
const EXPLAINED_PATHS = 5

/** A path with forward slashes, and without "./" and the like. */
export const tidyPath = (path: string): string =>
  UNTIDY.test(path) ? posix.normalize(path.replaceAll("\\", "/")) : path

const keyOfEntry = (name: string) => tidyPath(name).replace(/^\//, "").normalize()

/** Where the paths of some rows are looked up: first in the archives, then below each root. */
export interface MediaSpace {
  /** URIs. The archives lie below the first. */
  readonly roots: ReadonlyArray<string>
  readonly archives: ReadonlyArray<FileInfo>
}

/** The source whose rows ask. */
type Owner = { readonly name: string; readonly dialect: string }
type Found = number | Problem

/** Finds the media ids of the paths that one source's rows use. */
export class MediaFinder {
  private readonly entries = new PathIndex((mediaId) => keyOfEntry(this.table.nameOf(mediaId)))
  private readonly files = new Map<string, number>()
  private readonly conflicts = new Map<number, string>()
  private readonly lookups = new Map<string, Lookup>()
  private readonly containers = new Map<string, number>()
  private explained = 0

  constructor(
    private readonly storages: Storages,
    private readonly table: MediaTable,
    private readonly space: MediaSpace,
  ) {}

  addArchive(file: FileInfo, { names, numbers }: Directory): void {
    const { table } = this
    const container = table.addContainer({ type: "archive", uri: this.space.roots[0] as string, file })
    for (const [index, name] of names.entries()) {
      const mediaId = table.addEntry(container, name, numbers, index * 5)
      const first = this.entries.add(keyOfEntry(name), mediaId)
      if (table.crcOf(first) !== table.crcOf(mediaId) || table.sizeOf(first) !== table.sizeOf(mediaId)) {
        this.conflicts.set(first, file.path)
      }
    }
  }

  /** Answers at once for an entry, and for a file that was found before. */
  find(written: string, source: Owner): Found | Promise<Found> {
    const mediaId = this.known(written) ?? this.known(tidyPath(written).normalize())
    if (mediaId === undefined) return this.findLoose(written, source)
    const other = this.conflicts.get(mediaId)
    if (other === undefined) return mediaId
    const archives = `${this.table.originOf(mediaId).file} and in ${other}`
    return {
      code: "media-conflict",
      message: `${quote(written)} has different bytes in ${archives}. Remove the stale one.`,
    }
  }

  private known(key: string) {
    return this.entries.get(key) ?? this.files.get(key)
  }

  async findAt({ file, entry }: MediaLocation, source: Owner): Promise<Found> {
    const [, row, index] = CELL.exec(entry ?? "") ?? []
    if (row === undefined || /\.zip$/i.test(file)) return this.find(entry ?? file, source)
    let container = this.containers.get(file)
    if (container === undefined) {
      const found = await this.locate(tidyPath(file))
      if (typeof found !== "object") return this.missing(file, source)
      const dialect = (await recognise(found.storage, found.file)).dialect?.name ?? source.dialect
      container = this.table.addContainer({ type: "rows", uri: found.storage.uri, file: found.file, dialect })
      this.containers.set(file, container)
    }
    return this.table.addCell(container, Number(row), Number(index), USUAL_CELL_BYTES)
  }

  private async findLoose(written: string, source: Owner): Promise<Found> {
    if (/^(?!file:)[a-z][a-z0-9+.-]+:\/\//i.test(written)) {
      const message = `${quote(written)} is a URL, outside the snapshot. Download the file, and put its path in the row.`
      return { code: "media-outside", message }
    }
    const path = tidyPath(written.replace(/^file:\/\//, ""))
    let found = await this.locate(path)
    // A link or "../" can lead into another of the roots.
    if (typeof found === "string") found = (await this.locate(found)) ?? found
    if (typeof found === "object") {
      const { uri } = found.storage
      if (!this.containers.has(uri)) this.containers.set(uri, this.table.addContainer({ type: "folder", uri }))
      const mediaId = this.table.addFile(this.containers.get(uri) as number, found.file)
      this.files.set(written, mediaId)
      return mediaId
    }
    const leaves = ABSOLUTE.test(path) || path.startsWith("../")
    if (found === undefined && !(leaves && this.space.roots.length === 1)) return this.missing(written, source)
    // Rejects are part of the dataset, so they name no folder of this machine that the row does not.
    const allow = `To allow it, add --media-root ${source.name}=PATH, where PATH is a folder that holds the file.`
    const problem =
      found === undefined
        ? `lies outside the snapshot, and there is no such file here. Make the path relative, and add --media-root ${source.name}=PATH if the media lies elsewhere.`
        : `${leaves ? "lies" : "is a link to a place"} outside the snapshot. ${allow}`
    return { code: "media-outside", message: `${quote(written)} ${problem}` }
  }

  /** The file in the first root that has it, or where it really is if that is in none. */
  private async locate(path: string): Promise<{ storage: Storage; file: FileInfo } | string | undefined> {
    let outside: string | undefined
    for (const uri of this.space.roots) {
      const local = uri.startsWith("file:")
      if (!local && (ABSOLUTE.test(path) || path.startsWith("../"))) continue
      const storage = await this.storages.open(uri)
      const lookup = this.lookups.get(uri) ?? new Lookup(storage)
      this.lookups.set(uri, lookup)
      const below = ABSOLUTE.test(path) ? relative(displayUri(uri), path).replaceAll(sep, "/") : path
      // macOS and its archivers decompose accented letters.
      for (const spelling of new Set([below, below.normalize("NFC"), below.normalize("NFD")])) {
        const file = await lookup.stat(spelling)
        if (!file) continue
        const real = await storage.escapes(spelling)
        if (real === undefined) return { storage, file }
        outside ??= real.replaceAll(sep, "/")
      }
    }
    return outside
  }

  private async missing(written: string, { name }: Owner): Promise<Problem> {
    const where = this.space.archives.length > 0 ? "no archive and no folder has it" : "there is no such file"
    const incomplete = `The snapshot looks incomplete: finish its download, or add --media-root ${name}=PATH if its media lies elsewhere.`
    const nearby = this.explained++ < EXPLAINED_PATHS ? await this.nearby(tidyPath(written), name) : undefined
    return { code: "media-missing", message: `${quote(written)} is missing: ${where}. ${nearby ?? incomplete}` }
  }

  private async nearby(path: string, source: string) {
    if (ABSOLUTE.test(path) || path.startsWith("../")) return undefined
    for (const entry of this.entries.keys()) {
      if (!entry.endsWith(`/${path}`)) continue
      return `An archive has ${quote(entry)}: it was zipped from a folder too high. Zip it again, or extract it.`
    }
    return unlessUnreadable(() => nearMiss(this.storages, this.space.roots[0] as string, path, source))
  }
}
