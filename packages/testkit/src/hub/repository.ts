import { hash } from "node:crypto"
import { readdirSync, readFileSync } from "node:fs"
import { join, relative, sep } from "node:path"

export interface HubFile {
  readonly content: Buffer
  /** Git's id. */
  readonly oid: string
  /** Set for what the Hub keeps outside git, and serves from another host. */
  readonly sha256?: string
}

export interface Access {
  /** A private dataset does not exist for strangers. A gated one can be listed, and not read. */
  readonly kind: "private" | "gated"
  readonly tokens: ReadonlyArray<string>
}

const LARGE = /\.(zip|parquet|arrow|png|jpe?g|mp4|bin)$/

export const isLarge = (path: string, bytes: number): boolean => LARGE.test(path) || bytes > 10_000_000

function fileOf(path: string, content: Buffer): HubFile {
  const sha256 = isLarge(path, content.length) ? hash("sha256", content) : undefined
  const inGit = sha256 ? Buffer.from(sha256) : content
  return { content, sha256, oid: hash("sha1", Buffer.concat([Buffer.from(`blob ${inGit.length}\0`), inGit])) }
}

export function filesIn(folder: string): Record<string, Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(paths.map((path) => [relative(folder, path).split(sep).join("/"), readFileSync(path)]))
}

export class Repository {
  access: Access | undefined
  private readonly commits = new Map<string, Map<string, HubFile>>()
  private readonly branches = new Map<string, string>()

  /** Gives the commit's id. */
  commit(contents: Readonly<Record<string, Buffer | string>>, branch = "main"): string {
    const files = new Map(Object.entries(contents).map(([path, content]) => [path, fileOf(path, Buffer.from(content))]))
    const id = hash("sha1", JSON.stringify([this.commits.size, [...files].map(([path, { oid }]) => [path, oid])]))
    this.commits.set(id, files)
    this.branches.set(branch, id)
    return id
  }

  /** The ids of all commits, from the first. */
  get history(): string[] {
    return [...this.commits.keys()]
  }

  at(revision: string) {
    const id = this.branches.get(revision) ?? revision
    const files = this.commits.get(id)
    return files && { id, files }
  }
}

/** What the tree API lists for a folder: its folders, then its files. Undefined if it is no folder. */
export function listingOf(files: ReadonlyMap<string, HubFile>, folder: string, recursive: boolean) {
  const prefix = folder && `${folder}/`
  const folders = new Set<string>()
  const listed: object[] = []
  for (const [path, { content, oid, sha256 }] of files) {
    if (!path.startsWith(prefix)) continue
    const names = path.slice(prefix.length).split("/")
    for (let depth = 1; depth < (recursive ? names.length : Math.min(2, names.length)); depth++) {
      folders.add(prefix + names.slice(0, depth).join("/"))
    }
    const lfs = sha256 && { oid: sha256, size: content.length, pointerSize: 131 }
    if (recursive || names.length === 1) listed.push({ type: "file", oid, size: content.length, lfs, path })
  }
  const entries = [
    ...[...folders].map((path) => ({ type: "directory", oid: hash("sha1", path), size: 0, path })),
    ...listed,
  ]
  return entries.length === 0 && folder !== "" ? undefined : entries
}
