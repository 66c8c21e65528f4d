import { relative, sep } from "node:path"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { displayUri, type Storages } from "@trajmill/io/open/storages"
import { Lookup } from "@trajmill/io/storage/overlap"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { type Problem, quote } from "@trajmill/model/finding"
import type { MediaLocation } from "@trajmill/model/trajectory"
import type { Directory } from "./directory.ts"
import { nearMiss } from "./near-miss.ts"
import { NearbyArchives } from "./nearby-archives.ts"
import { PathIndex } from "./path-index.ts"
import { ABSOLUTE, keyOfEntry, tidyPath } from "./paths.ts"
import { recognise } from "./recognise.ts"
import type { MediaTable } from "./table.ts"

const BASE64 = /^(?=[\w+/=\s-]{200})(?=.*[a-z])(?=.*[A-Z])[^.]+$/s
const CELL = /^(\d+):(\d+)$/
// An embedded item's size shows only when it is read.
const USUAL_CELL_BYTES = 200_000
// Looking about costs several listings, and what is wrong with the first few is wrong with all.
const EXPLAINED_PATHS = 5

/** Where the paths of some rows are looked up: in its archives, then below each root, then in other ZIP files there. */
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
  private readonly beside: NearbyArchives
  private explained = 0
  private hasOtherCause = false

  constructor(
    private readonly storages: Storages,
    private readonly table: MediaTable,
    private readonly space: MediaSpace,
  ) {
    this.beside = new NearbyArchives(storages, table, space.roots[0] as string)
  }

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
    return other === undefined ? mediaId : this.conflict(written, mediaId, other)
  }

  /** For a place where a file may well not be. It looks at no other path, and explains nothing. */
  async findIfThere(path: string): Promise<Found | undefined> {
    const found = this.known(path) ?? (await this.locate(tidyPath(path)))
    if (found === undefined) return this.findBeside(path, tidyPath(path))
    return typeof found === "object" ? this.addFile(path, found) : typeof found === "number" ? found : undefined
  }

  private addFile(written: string, { storage: { uri }, file }: { storage: Storage; file: FileInfo }): number {
    if (!this.containers.has(uri)) this.containers.set(uri, this.table.addContainer({ type: "folder", uri }))
    const mediaId = this.table.addFile(this.containers.get(uri) as number, file)
    this.files.set(written, mediaId)
    return mediaId
  }

  private conflict(written: string, mediaId: number, other: string): Problem {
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
    const isBeside = entry !== null && /\.zip$/i.test(file) && !this.space.archives.some(({ path }) => path === file)
    const inBeside = isBeside ? await this.beside.findIn(file, entry) : undefined
    if (inBeside !== undefined) return inBeside
    if (row === undefined || /\.zip$/i.test(file)) return this.find(entry ?? file, source)
    let container = this.containers.get(file)
    if (container === undefined) {
      const found = await this.locate(tidyPath(file))
      if (typeof found !== "object") return this.missing(file, source)
      const rows = await recognise(found.storage, found.file)
      container = this.table.addContainer({
        type: "rows",
        uri: found.storage.uri,
        file: found.file,
        container: rows.container,
        dialect: rows.dialect?.name ?? source.dialect,
      })
      this.containers.set(file, container)
    }
    return this.table.addCell(container, Number(row), Number(index), USUAL_CELL_BYTES)
  }

  private async findLoose(written: string, source: Owner): Promise<Found> {
    if (/^(?!file:)[a-z][a-z0-9+.-]+:\/\//i.test(written)) {
      const message = `${quote(written)} is a URL, outside the snapshot. Download the file, and put its path in the row.`
      return { code: "media-outside", message }
    }
    if (BASE64.test(written)) {
      const message = `${quote(written.slice(0, 40))} looks like base64, and not like a path. It begins as no image does, or stands where a plain row needs "bytes".`
      return { code: "media-missing", message }
    }
    const path = tidyPath(written.replace(/^file:\/\//, ""))
    let found = await this.locate(path)
    // A link or "../" can lead into another of the roots.
    if (typeof found === "string") found = (await this.locate(found)) ?? found
    if (typeof found === "object") return this.addFile(written, found)
    const leaves = ABSOLUTE.test(path) || path.startsWith("../")
    if (found === undefined && !leaves) return (await this.findBeside(written, path)) ?? this.missing(written, source)
    if (found === undefined) return this.elsewhere(written, path, source)
    // Rejects are part of the dataset, so they name no folder of this machine that the row does not.
    const allow = `To allow it, add --media-root ${source.name}=PATH, where PATH is a folder that holds the file.`
    const problem = `${leaves ? "lies" : "is a link to a place"} outside the snapshot. ${allow}`
    return { code: "media-outside", message: `${quote(written)} ${problem}` }
  }

  private async findBeside(written: string, path: string): Promise<Found | undefined> {
    const { table } = this
    const [first, ...others] = this.space.archives.length > 0 ? [] : await this.beside.find(path)
    const other = others.find((one) => table.markOf(one) !== table.markOf(first as number))
    return other === undefined ? first : this.conflict(written, first as number, table.originOf(other).file)
  }

  /** A path that leaves the roots and names nothing here was written on another machine. */
  private async elsewhere(written: string, path: string, { name }: Owner): Promise<Problem> {
    const remedy =
      (await this.explain(path, name)) ??
      `If it is another machine's path, replace its start: give --read ${name}=FILE a mapping with "path-prefix", and add --media-root ${name}=PATH if the media lies elsewhere.`
    const code = this.space.roots.length === 1 ? "media-outside" : "media-missing"
    return { code, message: `${quote(written)} lies outside the snapshot, and there is no such file here. ${remedy}` }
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
    const incomplete = `If the media lies elsewhere, add --media-root ${name}=PATH. Otherwise the snapshot looks incomplete: finish its download.`
    const [damaged] = this.beside.unreadable
    const cause =
      (await this.explain(tidyPath(written), name)) ??
      (damaged && `${quote(damaged)} may hold it, and cannot be read as a ZIP archive.`) ??
      (this.hasOtherCause ? "The first rejects of this source say what may be wrong." : incomplete)
    return { code: "media-missing", message: `${quote(written)} is missing: ${where}. ${cause}` }
  }

  private async explain(path: string, source: string) {
    if (this.explained++ >= EXPLAINED_PATHS) return undefined
    let cause: string | undefined
    for (const entry of this.entries.keys())
      if (entry.endsWith(`/${path}`))
        cause ??= `An archive has ${quote(entry)}: it was zipped from a folder too high. Zip it again, or extract it.`
    cause ??= await unlessUnreadable(() => nearMiss(this.storages, this.space.roots, path, source))
    this.hasOtherCause ||= cause !== undefined
    return cause
  }
}
