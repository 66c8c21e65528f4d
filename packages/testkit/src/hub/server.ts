import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http"
import { type Listening, listen } from "../servers/listen.ts"
import { type HubFile, listingOf, Repository } from "./repository.ts"
import { type Answer, json, refused, Uploads } from "./uploads.ts"

/** "resolve" counts against the Hub's quota for files; "cdn" is the other host, to which large files are redirected. */
export type RequestKind = "api" | "resolve" | "cdn"

export interface HubRequest {
  readonly kind: RequestKind
  readonly method: string
  /** Of the file or folder. For a write, the whole path of the request. */
  readonly path: string
  readonly range?: string
  readonly authorization?: string
  status: number
  /** Of a file's content. */
  bytes: number
  /** Of the request's own body. */
  received: number
}

export type Fault =
  | { readonly status: number; readonly headers?: OutgoingHttpHeaders; readonly body?: string }
  /** Closes the connection after this many bytes of the body. */
  | { readonly breakAfter: number }
  | "ignore-range"
  | "wrong-range"
  /** Makes a write, and closes the connection before its answer. */
  | "lose-answer"

const TREE = /^\/api\/datasets\/([^/]+\/[^/]+)\/tree\/([^/]+)\/?(.*)$/
const INFO = /^\/api\/datasets\/([^/]+\/[^/]+)(?:\/revision\/([^/]+))?$/
const RESOLVE = /^\/datasets\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/
const SMALL_FILE = /^\/api\/resolve-cache\/datasets\/([^/]+\/[^/]+)\/([^/]+)\/(.+)$/
const LARGE_FILE = /^\/blobs\/([^/]+\/[^/]+)\/([^/]+)\/(.+)$/

const WRITE = /^\/api\/datasets\/([^/]+\/[^/]+)\/(preupload|commit)\/([^/]+)$/
const LFS_BATCH = /^\/datasets\/([^/]+\/[^/]+)\.git\/info\/lfs\/objects\/(batch)$/
const UPLOAD = /^\/uploads\/([0-9a-f]{64})\/(\d+)$/

/** The Hugging Face Hub, on loopback, written from the protocol that its Python and JavaScript clients speak. */
export class HubServer {
  readonly requests: HubRequest[] = []
  /** Tokens that are valid, whether or not they give access to anything. */
  readonly tokens = new Set<string>()
  /** Those of them that may also write. */
  readonly writers = new Set<string>()
  readonly uploads = new Uploads()
  pageSize = 1000
  /** Requests to the Hub itself that each window allows. */
  quota: { readonly requests: number; readonly seconds: number } | undefined
  /** Commits that each window allows. As on the Hub, only the body of a refusal says when the window ends. */
  commitQuota: { readonly commits: number; readonly seconds: number } | undefined
  /** Asked about every request. */
  fault: (request: HubRequest) => Fault | undefined = () => undefined

  private readonly repositories = new Map<string, Repository>()
  private window = { endsAt: 0, used: 0 }
  private commitWindow = { endsAt: 0, used: 0 }
  private signature = 0
  private hub!: Listening
  private cdn!: Listening

  static async start(): Promise<HubServer> {
    const server = new HubServer()
    server.hub = await listen((request, response) => server.answer(request, response, false))
    server.cdn = await listen((request, response) => server.answer(request, response, true))
    return server
  }

  get endpoint(): string {
    return this.hub.url
  }

  /** The Python client takes any port of the Hub's host for the Hub. */
  private get otherHost() {
    return this.cdn.url.replace("127.0.0.1", "localhost")
  }

  repository(name: string): Repository {
    const repository = this.repositories.get(name) ?? new Repository()
    this.repositories.set(name, repository)
    return repository
  }

  /** Ends the validity of every address that a redirect has given. */
  expireAddresses(): void {
    this.signature++
  }

  async close(): Promise<void> {
    await Promise.all([this.hub.close(), this.cdn.close()])
  }

  private async answer(incoming: IncomingMessage, response: ServerResponse, onCdn: boolean) {
    const url = new URL(incoming.url ?? "", this.endpoint)
    const route = (onCdn ? [LARGE_FILE] : [TREE, INFO, RESOLVE, SMALL_FILE]).find((known) => known.test(url.pathname))
    const [, name = "", revision = "main", path = ""] =
      route?.exec(url.pathname)?.map((part) => part && decodeURIComponent(part)) ?? []
    const { range, authorization } = incoming.headers
    const { method = "" } = incoming
    const isWrite = method === "POST" || method === "PUT"
    const kind = onCdn ? "cdn" : route === TREE || route === INFO || isWrite ? "api" : "resolve"
    const request: HubRequest = {
      kind,
      method,
      path: isWrite ? url.pathname : path,
      range,
      authorization,
      status: 0,
      bytes: 0,
      received: 0,
    }
    this.requests.push(request)
    const end = (status: number, headers: OutgoingHttpHeaders = {}, body = "") => {
      request.status = status
      response.writeHead(status, headers).end(body)
    }

    const body = isWrite ? await incoming.toArray().then(Buffer.concat, () => undefined) : undefined
    if (isWrite && !body) return
    request.received = body?.length ?? 0
    const fault = this.fault(request)
    if (typeof fault === "object" && "status" in fault) return end(fault.status, fault.headers, fault.body)
    if (!onCdn && !this.withinQuota(kind, response)) return end(429)
    // An address that was asked for with a range is signed for that range alone.
    const isSigned =
      url.searchParams.get("signature") === String(this.signature) && (url.searchParams.get("range") ?? range) === range
    if (onCdn && !isSigned) return end(403)
    if (body) {
      const answer = onCdn ? this.upload(url, incoming, body) : this.write(url, authorization, body)
      return fault === "lose-answer" ? void response.destroy() : end(...answer)
    }
    if (!route) return end(404)
    const refusal = onCdn ? undefined : this.refusalOf(name, kind, authorization)
    if (refusal) return end(...refusal)
    const commit = this.repositories.get(name)?.at(revision)
    if (!commit) return end(404, { "x-error-code": "RevisionNotFound" })

    if (route === INFO) {
      const siblings = [...commit.files.keys()].map((rfilename) => ({ rfilename }))
      const isPrivate = this.repository(name).access?.kind === "private"
      return end(...json(200, { id: name, sha: commit.id, private: isPrivate, siblings }))
    }
    if (route === TREE) {
      const entries = listingOf(commit.files, path, /^true$/i.test(url.searchParams.get("recursive") ?? ""))
      if (!entries) return end(404, { "x-error-code": "EntryNotFound" })
      const start = Number(url.searchParams.get("cursor"))
      url.searchParams.set("cursor", String(start + this.pageSize))
      const link = start + this.pageSize < entries.length ? { link: `<${url}>; rel="next"` } : {}
      return end(200, link, JSON.stringify(entries.slice(start, start + this.pageSize)))
    }
    const file = commit.files.get(path)
    if (!onCdn) response.setHeader("x-repo-commit", commit.id)
    if (!file) return end(404, { "x-error-code": "EntryNotFound" })
    if (route !== RESOLVE) return sendFile(file, request, response, fault)
    const place = `${name}/${commit.id}/${path.split("/").map(encodeURIComponent).join("/")}`
    const etag = { "x-linked-etag": `"${file.sha256 ?? file.oid}"` }
    if (!file.sha256) return end(307, { ...etag, location: `/api/resolve-cache/datasets/${place}` }, "Redirecting")
    const location = `${this.otherHost}/blobs/${place}?signature=${this.signature}${range ? `&range=${range}` : ""}`
    return end(302, { ...etag, location, "x-linked-size": file.content.length }, "Redirecting")
  }

  /** As S3 does for a signed address, it wants a length and no other credentials. */
  private upload(url: URL, { headers }: IncomingMessage, body: Buffer): Answer {
    const [, oid, part] = UPLOAD.exec(url.pathname) ?? []
    if (!oid || headers.authorization) return [400]
    return headers["content-length"] ? this.uploads.put(oid, Number(part), body) : [501]
  }

  private write({ pathname }: URL, authorization = "", body: Buffer): Answer {
    if (pathname === "/api/complete_multipart") return this.uploads.complete(body)
    const token = authorization.replace(/^Bearer /, "")
    if (!this.tokens.has(token)) return [401, { "x-error-message": "Invalid credentials in Authorization header" }]
    if (!this.writers.has(token)) return refused(403, "You must use a write token to upload to a repository.")
    if (pathname === "/api/repos/create") return this.create(body, token)
    const [, name = "", action, branch = ""] =
      (WRITE.exec(pathname) ?? LFS_BATCH.exec(pathname))?.map(decodeURIComponent) ?? []
    const refusal = this.refusalOf(name, "api", authorization)
    if (refusal) return refusal
    const addressOf = (oid: string, part: number) =>
      `${this.otherHost}/uploads/${oid}/${part}?signature=${this.signature}`
    if (action === "batch") return this.uploads.batch(body, addressOf, this.endpoint)
    if (!this.repository(name).at(branch)) return [404, { "x-error-code": "RevisionNotFound" }]
    if (action !== "commit") return this.uploads.preupload(body)
    return this.overCommitQuota() ?? this.uploads.commit(this.repository(name), branch, body)
  }

  private overCommitQuota(): Answer | undefined {
    if (!this.commitQuota) return undefined
    const { commits, seconds } = this.commitQuota
    if (Date.now() >= this.commitWindow.endsAt) this.commitWindow = { endsAt: Date.now() + seconds * 1000, used: 0 }
    if (++this.commitWindow.used <= commits) return undefined
    const left = Math.floor((this.commitWindow.endsAt - Date.now()) / 1000)
    const limit = `You have exceeded the rate limit for repository commits (${commits} per hour)`
    return refused(429, `${limit}. You can retry this action in ${left} seconds.`)
  }

  private create(body: Buffer, token: string): Answer {
    const { organization, name, visibility, type } = JSON.parse(body.toString())
    const id = `${organization}/${name}`
    if (type !== "dataset") return refused(400, "Only datasets are kept here.")
    if (this.repositories.has(id)) return refused(409, "You already created this dataset repo")
    const repository = this.repository(id)
    repository.commit({ ".gitattributes": "*.parquet filter=lfs diff=lfs merge=lfs -text\n" })
    if (visibility === "private") repository.access = { kind: "private", tokens: [token] }
    return json(200, { url: `${this.endpoint}/datasets/${id}`, id })
  }

  private withinQuota(kind: RequestKind, response: ServerResponse) {
    if (!this.quota) return true
    if (Date.now() >= this.window.endsAt) this.window = { endsAt: Date.now() + this.quota.seconds * 1000, used: 0 }
    const left = this.quota.requests - ++this.window.used
    const seconds = Math.floor((this.window.endsAt - Date.now()) / 1000)
    response.setHeader("ratelimit", `"${kind === "api" ? "api" : "resolvers"}";r=${Math.max(0, left)};t=${seconds}`)
    return left >= 0
  }

  private refusalOf(name: string, kind: RequestKind, authorization = ""): [number, OutgoingHttpHeaders] | undefined {
    const token = authorization.replace(/^Bearer /, "")
    if (token && !this.tokens.has(token)) {
      return [401, { "x-error-message": "Invalid credentials in Authorization header" }]
    }
    const repository = this.repositories.get(name)
    const barred = repository?.access?.tokens.includes(token) === false ? repository.access.kind : undefined
    if (!repository || barred === "private") {
      return token
        ? [404, { "x-error-code": "RepoNotFound" }]
        : [401, { "x-error-message": "Invalid username or password." }]
    }
    return barred === "gated" && kind !== "api" ? [token ? 403 : 401, { "x-error-code": "GatedRepo" }] : undefined
  }
}

function sendFile({ content, oid, sha256 }: HubFile, request: HubRequest, response: ServerResponse, fault?: Fault) {
  const [, first, last] = (fault !== "ignore-range" && /^bytes=(\d+)-(\d*)$/.exec(request.range ?? "")) || []
  const start = Number(first ?? 0) + (fault === "wrong-range" ? 1 : 0)
  const body = content.subarray(start, last ? Number(last) + 1 : undefined)
  const range = first && { "content-range": `bytes ${start}-${start + body.length - 1}/${content.length}` }
  request.status = range ? (body.length > 0 ? 206 : 416) : 200
  response.writeHead(request.status, { ...range, "content-length": body.length, etag: `"${sha256 ?? oid}"` })
  if (request.method === "HEAD") return void response.end()
  const breakAfter = typeof fault === "object" && "breakAfter" in fault ? fault.breakAfter : body.length
  request.bytes = Math.min(breakAfter, body.length)
  if (breakAfter >= body.length) response.end(body)
  else response.write(body.subarray(0, breakAfter), () => response.socket?.end())
}
