import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http"
import { type Listening, listen } from "../servers/listen.ts"
import { type HubFile, listingOf, Repository } from "./repository.ts"

/** "resolve" counts against the Hub's quota for files; "cdn" is the other host, to which large files are redirected. */
export type RequestKind = "api" | "resolve" | "cdn"

export interface HubRequest {
  readonly kind: RequestKind
  readonly method: string
  /** Of the file or folder. */
  readonly path: string
  readonly range?: string
  readonly authorization?: string
  status: number
  /** Of a file's content. */
  bytes: number
}

export type Fault =
  | { readonly status: number; readonly headers?: OutgoingHttpHeaders }
  /** Closes the connection after this many bytes of the body. */
  | { readonly breakAfter: number }
  | "ignore-range"
  | "wrong-range"

const TREE = /^\/api\/datasets\/([^/]+\/[^/]+)\/tree\/([^/]+)\/?(.*)$/
const RESOLVE = /^\/datasets\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/
const SMALL_FILE = /^\/api\/resolve-cache\/datasets\/([^/]+\/[^/]+)\/([^/]+)\/(.+)$/
const LARGE_FILE = /^\/blobs\/([^/]+\/[^/]+)\/([^/]+)\/(.+)$/

/** The read side of the Hugging Face Hub, on loopback, written from the protocol that its Python client speaks. */
export class HubServer {
  readonly requests: HubRequest[] = []
  /** Tokens that are valid, whether or not they give access to anything. */
  readonly tokens = new Set<string>()
  pageSize = 1000
  /** Requests to the Hub itself that each window allows. */
  quota: { readonly requests: number; readonly seconds: number } | undefined
  /** Asked about every request. */
  fault: (request: HubRequest) => Fault | undefined = () => undefined

  private readonly repositories = new Map<string, Repository>()
  private window = { endsAt: 0, used: 0 }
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

  private answer(incoming: IncomingMessage, response: ServerResponse, onCdn: boolean) {
    const url = new URL(incoming.url ?? "", this.endpoint)
    const route = (onCdn ? [LARGE_FILE] : [TREE, RESOLVE, SMALL_FILE]).find((known) => known.test(url.pathname))
    const [, name = "", revision = "", path = ""] = route?.exec(url.pathname)?.map(decodeURIComponent) ?? []
    const { range, authorization } = incoming.headers
    const kind = onCdn ? "cdn" : route === TREE ? "api" : "resolve"
    const request: HubRequest = { kind, method: incoming.method ?? "", path, range, authorization, status: 0, bytes: 0 }
    this.requests.push(request)
    const end = (status: number, headers: OutgoingHttpHeaders = {}, body = "") => {
      request.status = status
      response.writeHead(status, headers).end(body)
    }

    const fault = this.fault(request)
    if (typeof fault === "object" && "status" in fault) return end(fault.status, fault.headers)
    if (!route) return end(404)
    if (!onCdn && !this.withinQuota(kind, response)) return end(429)
    const refused = onCdn ? undefined : this.refusalOf(name, kind, authorization)
    if (refused) return end(...refused)
    if (onCdn && url.searchParams.get("signature") !== String(this.signature)) return end(403)
    const commit = this.repositories.get(name)?.at(revision)
    if (!commit) return end(404, { "x-error-code": "RevisionNotFound" })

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
    const location = `${this.cdn.url}/blobs/${place}?signature=${this.signature}`
    return end(302, { ...etag, location, "x-linked-size": file.content.length }, "Redirecting")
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
