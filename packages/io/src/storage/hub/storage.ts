import { fileError } from "../../errors.ts"
import { below, isAtOrBelow, prefixOf } from "../remote/paths.ts"
import type { FileInfo, Storage } from "../storage.ts"
import { READ_ONLY } from "./address.ts"
import type { Commit } from "./commit.ts"
import { type HubFile, Tree } from "./tree.ts"

const NOTHING = new Tree()

/** A folder of one commit, read-only. Each folder at its top is listed whole when it is first needed. */
export class HubStorage implements Storage {
  readonly revision: string
  readonly requestsAtOnce = 8

  constructor(
    readonly uri: string,
    private readonly commit: Commit,
    private readonly root: string,
  ) {
    this.revision = commit.id
  }

  private async treeOf(folder: string) {
    const top = await this.commit.tree(this.root, false)
    if (folder === this.root) return top
    const [name] = folder.slice(prefixOf(this.root).length).split("/")
    return top.has(this.root, `${name}/`) ? this.commit.tree(prefixOf(this.root) + name, true) : NOTHING
  }

  private async infoOf(path: string, file: HubFile): Promise<FileInfo> {
    // Units read the Hub's cache without a listing, so this is where a damaged copy is noticed.
    await this.commit.cached(prefixOf(this.root) + path, file)
    return { path, size: file.size, version: `content:${file.hash}` }
  }

  async stat(path: string) {
    const full = below(this.root, path)
    if (full === undefined || full === this.root) return undefined
    const file = (await this.treeOf(full.slice(0, Math.max(0, full.lastIndexOf("/"))))).files.get(full)
    return file && { ...(await this.infoOf(full.slice(prefixOf(this.root).length), file)), path }
  }

  async escapes() {
    return undefined
  }

  async holds(uri: string) {
    return isAtOrBelow(this.uri, uri)
  }

  async linkAbove() {
    return undefined
  }

  async children(folder: string) {
    const full = below(this.root, folder)
    return full === undefined ? [] : (await this.treeOf(full)).children(full)
  }

  async *walk(folder: string) {
    const full = below(this.root, folder)
    if (full === undefined) return
    const tree = await (full === this.root ? this.commit.tree(full, true) : this.treeOf(full))
    for (const [path, file] of tree.below(full)) yield this.infoOf(path.slice(prefixOf(this.root).length), file)
  }

  async open(path: string) {
    const full = below(this.root, path)
    if (full === undefined) throw fileError(`${this.commit.nameOf(this.root)}/${path}`, "no such file.")
    return this.commit.open(full)
  }

  private readOnly = async (): Promise<never> => {
    throw fileError(this.commit.nameOf(this.root), READ_ONLY)
  }
  create = this.readOnly
  putOnce = this.readOnly
  append = this.readOnly
  replace = this.readOnly
  move = this.readOnly
  remove = this.readOnly
  flush = this.readOnly
  freeBytes = this.readOnly
}
