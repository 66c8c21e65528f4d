import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { fileError } from "../../errors.ts"
import { localProvider } from "../local.ts"
import { encodePath, prefixOf } from "../remote/paths.ts"
import { discard, rangedSource, wholeBody } from "../remote/ranges.ts"
import { Postponed, Transient } from "../remote/retry.ts"
import type { ByteSource, Storage } from "../storage.ts"
import { type HubClient, locationOf, type Reply } from "./client.ts"
import { pagesOf } from "./listing.ts"
import { refusal } from "./refusals.ts"
import { Tree } from "./tree.ts"

// Makes a run of ZIP entries up to 16 MB, and other reads 8 MB.
const REQUEST_COST = 2 << 20
// Up to this size, a file that the Hub sends whole when asked for its size is kept.
const SMALL_FILE_BYTES = 1 << 20
const MOST_LOCATIONS = 1024
const SHA256_DIGITS = 64

interface Located {
  readonly size: number
  readonly hash?: string
  readonly head?: Buffer
}

export const fileUrl = (endpoint: string, repository: string, revision: string, path: string): URL =>
  new URL(`${endpoint}/datasets/${repository}/resolve/${encodeURIComponent(revision)}/${encodePath(path)}`)

/**
 * The files of one commit. Nothing in it changes, so each listing is fetched once. Opening a file needs none, since
 * the threads and machines that run units do not list.
 */
export class Commit {
  private readonly trees = new Map<string, Promise<Tree>>()
  private readonly known = new Map<string, Tree>()
  private readonly located = new Map<string, Located>()
  /** Where the Hub last sent us for a large file. Requests to there do not count against the quota. */
  private readonly locations = new Map<string, Promise<URL>>()
  private readonly cache: Promise<Storage>

  constructor(
    private readonly client: HubClient,
    readonly repository: string,
    readonly id: string,
  ) {
    const folder = join(client.settings.cache, `datasets--${repository.replace("/", "--")}`)
    this.cache = localProvider.open(pathToFileURL(folder).href)
  }

  nameOf(path: string): string {
    return `hf://datasets/${this.repository}@${this.id}${path && `/${path}`}`
  }

  /** A listing that covers a folder: its own entries, or with `recursive` all below it. */
  tree(folder: string, recursive: boolean): Promise<Tree> {
    const names = folder.split("/")
    for (let depth = 0; depth <= names.length; depth++) {
      const covering = this.trees.get(`${prefixOf(names.slice(0, depth).join("/"))}/**`)
      if (covering) return covering
    }
    const key = `${prefixOf(folder)}/${recursive ? "**" : "*"}`
    const listed = { repository: this.repository, revision: this.id, folder, recursive }
    const tree =
      this.trees.get(key) ??
      Tree.of(pagesOf(this.client, this.nameOf(folder), listed), this.id).then((whole) => {
        this.known.set(key, whole)
        return whole
      })
    this.trees.set(key, tree)
    return tree
  }

  /** The copy in the Hub's cache, which may have been downloaded for another commit. */
  async cached(path: string, file?: Located): Promise<string | undefined> {
    const cache = await this.cache
    for (const place of [
      `snapshots/${this.id}/${path}`,
      ...(/^[0-9a-f]+$/.test(file?.hash ?? "") ? [`blobs/${file?.hash}`] : []),
    ]) {
      const copy = await cache.stat(place)
      if (copy && copy.size === (file ?? copy).size) return place
      if (copy && !place.startsWith("blobs/")) {
        const problem = `its copy in the Hub's cache (${this.client.settings.cache}) has ${copy.size} bytes, not ${file?.size}`
        throw fileError(this.nameOf(path), `${problem}. Remove that copy.`)
      }
    }
    return undefined
  }

  async open(path: string): Promise<ByteSource> {
    let file: Located | undefined = this.located.get(path)
    for (const tree of this.known.values()) file ??= tree.files.get(path)
    let copy = await this.cached(path, file)
    if (!copy && !file) {
      file = await this.locate(path)
      copy = await this.cached(path, file)
    }
    if (copy || !file) return (await this.cache).open(copy as string)
    const isLarge = file.hash?.length === SHA256_DIGITS
    const request = async (range: string) => {
      const reply = await this.fetchRange(path, range, isLarge)
      return { range: reply.status === 206 ? (reply.header("content-range") ?? "") : undefined, body: reply.body }
    }
    const { cancellation } = this.client
    const source = rangedSource({ ...file, name: this.nameOf(path), requestCost: REQUEST_COST, cancellation, request })
    return isLarge ? { ...source, sha256: file.hash } : source
  }

  private urlOf(path: string) {
    return fileUrl(this.client.settings.endpoint, this.repository, this.id, path)
  }

  /** The file itself, or the redirect to a large one. It has no range, since an address may be signed for that alone. */
  private async resolve(path: string): Promise<Reply> {
    const name = this.nameOf(path)
    const stopAt = (reply: Reply) => locationOf(reply)?.origin !== reply.url.origin && !!reply.header("x-linked-size")
    const reply = await this.client.ask(name, this.urlOf(path), { stopAt })
    if (locationOf(reply) || reply.status === 200) return reply
    throw refusal(name, reply, this.repository, this.client.settings)
  }

  /** One request, whose answer is a small file itself, or a large file's size and address. */
  private locate(path: string): Promise<Located> {
    const name = this.nameOf(path)
    return this.client.retrying(name, async () => {
      const reply = await this.resolve(path)
      const location = locationOf(reply)
      const size = Number(reply.header("x-linked-size") ?? reply.header("content-length"))
      if (!location && !(size > SMALL_FILE_BYTES)) {
        const head = await wholeBody(reply.body)
        return { size: Number.isNaN(size) ? head.length : size, head }
      }
      if (location) await wholeBody(reply.body)
      else discard(reply.body)
      const file = { size, hash: (reply.header("x-linked-etag") ?? reply.header("etag"))?.replace(/^W\/|"/g, "") }
      keep(this.located, path, file)
      if (location) keep(this.locations, path, Promise.resolve(location))
      return file
    })
  }

  /** Reads that want an address at the same time share one request for it. */
  private locationOf(path: string): Promise<URL> {
    const ask = async () => {
      const reply = await this.resolve(path)
      const location = locationOf(reply)
      if (location) await wholeBody(reply.body)
      else discard(reply.body)
      return location ?? reply.url
    }
    const location = this.locations.get(path) ?? ask()
    keep(this.locations, path, location)
    return location
  }

  private async fetchRange(path: string, range: string, isLarge: boolean): Promise<Reply> {
    const name = this.nameOf(path)
    const wasKnown = this.locations.has(path)
    // The Hub serves a small file itself.
    const location = isLarge || wasKnown ? this.locationOf(path) : Promise.resolve(this.urlOf(path))
    // An address expires. One that fails in any way is forgotten, and the Hub gives another.
    const forget = () => this.locations.get(path) === location && this.locations.delete(path)
    let url: URL | undefined
    let reply: Reply
    try {
      url = await location
      reply = await this.client.ask(name, url, { range })
    } catch (cause) {
      if (!(url && cause instanceof Postponed)) forget()
      throw cause
    }
    if (reply.status === 200 || reply.status === 206) return reply
    forget()
    if (reply.fromHub && !wasKnown) throw refusal(name, reply, this.repository, this.client.settings)
    discard(reply.body)
    throw new Transient(`${reply.url.host} answered ${reply.status}`)
  }
}

function keep<A>(recent: Map<string, A>, path: string, value: A) {
  if (!recent.has(path) && recent.size >= MOST_LOCATIONS) recent.delete(recent.keys().next().value as string)
  recent.set(path, value)
}
