import { createHash } from "node:crypto"
import { setMaxListeners } from "node:events"
import { Readable } from "node:stream"
import { type CommitOperation, commit, createRepo } from "@huggingface/hub"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { FileError, fileError, reasonOf } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { wholeBody } from "../remote/ranges.ts"
import type { Storage } from "../storage.ts"
import type { HubAddress } from "./address.ts"
import { type Outgoing, StoredBlob } from "./blob.ts"
import { type Asking, HubClient, type Reply } from "./client.ts"
import { Commit } from "./commit.ts"
import { headOf } from "./head.ts"
import { NotFound, writeRefusal } from "./refusals.ts"
import { hubSettings } from "./settings.ts"
import { HubStorage } from "./storage.ts"
import { withoutSecrets, wordsOf } from "./words.ts"

export type { Outgoing }

export type Visibility = "private" | "public"

export interface Change {
  readonly title: string
  readonly add: ReadonlyArray<Outgoing | { readonly path: string; readonly text: string }>
  readonly remove: ReadonlyArray<string>
}

/** The branch has moved, or an upload's address has expired. What to send must be found anew. */
export class Outdated extends Error {}

/** The Hub could not take so many files in one commit. It may have made the commit all the same. */
export class Overloaded extends Outdated {}

/** The Hub advises commits of this size, so the failure of one is not for its size. */
export const FILES_IN_SMALL_COMMIT = 100
// The Hub gives a commit a minute, and checks each file in it.
const OVERLOADED = [408, 413, 504]

const decodeInfo = Schema.decodeOption(Schema.parseJson(Schema.Struct({ private: Schema.Boolean })))

const SHA256_VERSION = /^content:([0-9a-f]{64})$/

/** Whether a file has the content of one on the Hub, whose listing gives a SHA-256, or git's id for a small file. */
export async function hasVersion(file: Outgoing, version: string): Promise<boolean> {
  const [, sha256] = SHA256_VERSION.exec(version) ?? []
  if (sha256) return sha256 === file.sha256
  const id = createHash("sha1").update(`blob ${file.bytes}\0`)
  for await (const chunk of new StoredBlob(file).chunks()) id.update(chunk)
  return version === `content:${id.digest("hex")}`
}

function bodyOf(body: unknown): Asking["body"] {
  if (body instanceof StoredBlob) return { bytes: body.size, open: () => Readable.from(body.chunks()) }
  if (body instanceof Blob) return { bytes: body.size, open: () => Readable.from(body.stream()) }
  return { bytes: Buffer.byteLength(String(body)), open: () => String(body) }
}

interface Sending {
  readonly onSent?: (bytes: number) => void
  readonly isLargeCommit?: boolean
}

/** A branch of a dataset on the Hub, to write to. The Hub's library speaks the protocol, through our client. */
export class HubBranch {
  readonly name: string
  private readonly client: HubClient
  private readonly repo

  constructor(
    readonly address: HubAddress,
    cancellation: Cancellation,
  ) {
    const { repository, revision } = address
    this.name = `hf://datasets/${repository}${revision === "main" ? "" : `@${revision}`}`
    this.client = new HubClient(hubSettings(process.env, "write"), cancellation)
    this.repo = { type: "dataset", name: repository } as const
  }

  get hasToken(): boolean {
    return this.client.settings.token !== undefined
  }

  /** Its files as they are now. "empty" is a repository that has none, and "absent" is no repository. */
  async look(): Promise<Storage | "empty" | "absent"> {
    const { repository, revision } = this.address
    try {
      const id = await headOf(this.client, this.name, repository, revision)
      if (id === undefined) return "empty"
      return new HubStorage(`hf://datasets/${repository}@${id}`, new Commit(this.client, repository, id), "")
    } catch (cause) {
      if (cause instanceof NotFound && revision === "main") return "absent"
      throw cause
    }
  }

  /** Undefined if the server does not tell, as a mirror may not. */
  async visibility(): Promise<Visibility | undefined> {
    const { client, name } = this
    const url = new URL(`${client.settings.endpoint}/api/datasets/${this.address.repository}?expand=private`)
    const body = await client.retrying(name, async () => wholeBody((await client.ask(name, url)).body))
    return Option.getOrUndefined(
      Option.map(decodeInfo(body.toString()), (info) => (info.private ? "private" : "public")),
    )
  }

  async create(visibility: Visibility): Promise<void> {
    // The library asks only for a token's prefix. The client puts the true one in its place.
    await this.through((connection) => createRepo({ ...connection, visibility, accessToken: "hf_" }))
  }

  /** Gives the new commit. Throws `Outdated` unless the branch is still at `parentCommit`. */
  async commit(parentCommit: string | undefined, { title, add, remove }: Change, onSent: (bytes: number) => void) {
    const operations: CommitOperation[] = [
      ...add.map((file) => ({
        operation: "addOrUpdate" as const,
        path: file.path,
        content: "text" in file ? new Blob([file.text]) : new StoredBlob(file),
      })),
      ...remove.map((path) => ({ operation: "delete" as const, path })),
    ]
    const branch = this.address.revision
    // The Hub takes Git LFS from any client, and moves the files to Xet itself.
    const made = await this.through(
      (connection) => commit({ ...connection, branch, parentCommit, title, operations, useXet: false }),
      { onSent, isLargeCommit: operations.length > FILES_IN_SMALL_COMMIT },
    )
    if (!made?.commit.oid) throw fileError(this.name, "the Hub does not say which commit it made. Check HF_ENDPOINT.")
    return made.commit.oid
  }

  /** Gives the library a `fetch` that retries, which it never does itself. Leaves no request running. */
  private async through<A>(
    call: (connection: { repo: HubBranch["repo"]; hubUrl: string; fetch: typeof fetch }) => Promise<A>,
    sending: Sending = {},
  ): Promise<A> {
    const { signal: stopping } = this.client.cancellation
    const failure = new AbortController()
    const signal = AbortSignal.any([stopping, failure.signal])
    setMaxListeners(0, signal)
    const send = (url: unknown, init: RequestInit = {}) =>
      this.send(new URL(String(url)), init, signal, sending).catch((cause) => {
        failure.abort(cause)
        throw cause
      })
    try {
      return await call({ repo: this.repo, hubUrl: this.client.settings.endpoint, fetch: send })
    } catch (thrown) {
      stopping.throwIfAborted()
      // Among parallel uploads, the library can lose the first failure.
      failure.abort(thrown)
      const cause: unknown = failure.signal.reason
      if (cause instanceof FileError || cause instanceof Outdated) throw cause
      throw fileError(this.name, `the upload failed (${withoutSecrets(reasonOf(cause), this.client.settings)}).`)
    }
  }

  private async send(url: URL, init: RequestInit, signal: AbortSignal, { onSent, isLargeCommit }: Sending) {
    const { client, name } = this
    const { authorization: _, ...headers } = Object.fromEntries(new Headers(init.headers))
    const accepts = isLargeCommit && /\/commit\/[^/]+$/.test(url.pathname) ? OVERLOADED : []
    const asking = { method: init.method as "POST" | "PUT", headers, body: bodyOf(init.body), signal, accepts }
    const [reply, body] = await client.retrying(
      name,
      async () => {
        const reply = await client.ask(name, url, asking)
        return [reply, await wholeBody(reply.body)] as const
      },
      signal,
    )
    if (reply.status >= 300) throw this.failureOf(reply, asking, body.toString())
    if (asking.method === "PUT") onSent?.(asking.body?.bytes ?? 0)
    const etag = reply.header("etag")
    return new Response(body, { headers: etag ? { etag } : {} })
  }

  private failureOf(reply: Reply, { method, accepts }: Asking, body: string): Error {
    const { settings } = this.client
    const words = wordsOf(reply, body, settings) || "no reason given"
    if (accepts?.includes(reply.status)) return new Overloaded(`${reply.url.host} answered ${reply.status}: ${words}`)
    // 409 is a repository that exists, or a commit beside another. Our own try may have made either.
    if (reply.status === 409 || reply.status === 412) return new Outdated(words)
    if (method === "PUT" && reply.status === 403) return new Outdated(`${reply.url.host} refuses the upload: ${words}`)
    return writeRefusal(this.name, reply, words, settings)
  }
}
