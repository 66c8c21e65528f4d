import { prefixOf } from "../remote/paths.ts"
import type { Entry } from "./listing.ts"

export interface HubFile {
  readonly size: number
  /** The SHA-256 of a large file, or git's id of a small one. The Hub's cache names its blobs by it. */
  readonly hash: string
}

/** A part of a commit's tree, as one listing shows it. */
export class Tree {
  readonly files = new Map<string, HubFile>()
  private readonly folders = new Map<string, Set<string>>()

  static async of(pages: AsyncIterable<ReadonlyArray<Entry>>, commit: string): Promise<Tree> {
    const tree = new Tree()
    for await (const page of pages) {
      for (const { type, path, size = 0, oid = commit, lfs } of page) {
        if (type === "file") tree.files.set(path, { size: lfs?.size ?? size, hash: lfs?.oid ?? oid })
        tree.place(path, type === "file" ? "" : "/")
      }
    }
    return tree
  }

  private place(path: string, mark: "" | "/") {
    const cut = path.lastIndexOf("/")
    const folder = path.slice(0, Math.max(0, cut))
    const names = this.folders.get(folder) ?? new Set()
    if (names.size === 0 && folder !== "") this.place(folder, "/")
    this.folders.set(folder, names.add(path.slice(cut + 1) + mark))
  }

  children(folder: string): string[] {
    return [...(this.folders.get(folder) ?? [])].sort()
  }

  has(folder: string, name: string): boolean {
    return this.folders.get(folder)?.has(name) ?? false
  }

  *below(folder: string): Generator<[string, HubFile]> {
    for (const entry of this.files) if (entry[0].startsWith(prefixOf(folder))) yield entry
  }
}
