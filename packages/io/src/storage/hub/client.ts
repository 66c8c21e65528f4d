import type { Readable } from "node:stream"
import { Agent, type Dispatcher, ProxyAgent, request } from "undici"
import { FileError, fileError } from "../../errors.ts"
import type { Cancellation } from "../cancellation.ts"
import { lastingProblem, proxyFor } from "../remote/network.ts"
import { wholeBody } from "../remote/ranges.ts"
import { isWorthWaitingFor, networkReason, Postponed, retrying, Transient } from "../remote/retry.ts"
import type { HubSettings } from "./settings.ts"
import { namesQuota, secondsToWaitIn, wordsOf } from "./words.ts"

const MOST_REDIRECTS = 10
const SILENCE_MS = 60_000
// The Hub gives a commit a minute, and then answers for itself.
const WRITE_SILENCE_MS = 120_000
/** For a quota that does not say when it ends. */
const SECONDS_BETWEEN_TRIES = 300
const TRANSIENT = new Set([408, 429, 500, 502, 503, 504])
/** Before any answer has come, these mean a wrong address or no network, and waiting will not help. */
const UNREACHABLE = /^(ENOTFOUND|ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ERR_SSL|ERR_TLS)|CERT|SIGNATURE/

export interface Reply {
  /** Of the last request. It may be signed, so no message shows it. */
  readonly url: URL
  readonly status: number
  /** Whether only the endpoint and the Hub itself took part, so that any token went along. */
  readonly fromHub: boolean
  header(name: string): string | undefined
  readonly body: Readable
}

export interface Asking {
  readonly method?: "HEAD" | "POST" | "PUT"
  readonly range?: string
  readonly headers?: Readonly<Record<string, string>>
  /** Opened anew for each try and redirect. */
  readonly body?: { readonly bytes: number; open(): string | Readable }
  /** In place of the run's own. */
  readonly signal?: AbortSignal
  /** Set for a run's first requests, when nothing has shown yet that the Hub is there. */
  readonly probing?: boolean
  /** Statuses to return as the answer, which would otherwise be tried again. */
  readonly accepts?: ReadonlyArray<number>
  /** Whether to return a redirect as the answer instead of following it. */
  readonly stopAt?: (redirect: Reply) => boolean
}

export const locationOf = (reply: Reply): URL | undefined => {
  const location = reply.status >= 300 && reply.status < 400 ? reply.header("location") : undefined
  return location && URL.canParse(location, reply.url.href) ? new URL(location, reply.url) : undefined
}

/** How long a reply asks us to stay away. Every reply has RateLimit, which counts only when nothing is left. */
export function secondsToWait({ header }: Pick<Reply, "header">): number | undefined {
  const [, reset] = /;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)/.exec(header("ratelimit") ?? "") ?? []
  const after = reset ?? header("retry-after")?.trim()
  if (after === undefined) return undefined
  const seconds = /^\d+$/.test(after) ? Number(after) : Math.ceil((Date.parse(after) - Date.now()) / 1000)
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds)
}

const inTime = (seconds: number): string => (seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`)

/** One request to the Hub, with its redirects and its quota. Call `ask` within `retrying`. */
export class HubClient {
  private readonly dispatchers = new Map<string, Dispatcher>()
  /** Until this time, the Hub has asked that no request be made. */
  private quietUntil = 0
  private reached = false

  constructor(
    readonly settings: HubSettings,
    readonly cancellation: Cancellation,
  ) {}

  /** `name` is what messages call the thing asked for. */
  retrying<A>(name: string, act: () => Promise<A>, signal = this.cancellation.signal): Promise<A> {
    return retrying(name, signal, act)
  }

  async ask(name: string, url: URL, asking: Asking = {}): Promise<Reply> {
    if (Date.now() < this.quietUntil) throw this.postponed(Math.floor((this.quietUntil - Date.now()) / 1000))
    const reply = await this.follow(name, url, asking)
    if (!TRANSIENT.has(reply.status) || asking.accepts?.includes(reply.status)) return reply
    const words = wordsOf(reply, (await wholeBody(reply.body)).toString(), this.settings)
    const said = words && ` (${words})`
    const isQuota = reply.status === 429
    const waits = [
      isQuota || reply.header("retry-after") ? secondsToWait(reply) : undefined,
      isQuota ? secondsToWaitIn(words) : undefined,
    ].filter((wait) => wait !== undefined)
    if (waits.length === 0 && isQuota && namesQuota(words)) waits.push(SECONDS_BETWEEN_TRIES)
    if (waits.length === 0) throw new Transient(`${reply.url.host} answered ${reply.status}${said}`)
    const seconds = Math.max(...waits)
    const postponed = this.postponed(seconds, said)
    if (isWorthWaitingFor(postponed) && Date.now() >= this.quietUntil) {
      const why = isQuota ? "The Hub's quota is used up" : "The Hub is busy"
      console.error(`${why}${said}. Waiting ${inTime(seconds)}, and then going on.`)
      this.quietUntil = Date.now() + seconds * 1000
    }
    throw postponed
  }

  private postponed(seconds: number, said = ""): Postponed {
    const remedy = this.settings.token || this.settings.withholdsToken ? "" : " A token in HF_TOKEN raises the quota."
    const problem = `the Hub keeps asking to wait ${inTime(seconds)}${said}`
    return new Postponed(`${problem}. Run the same command later.${remedy}`, seconds)
  }

  private async follow(name: string, first: URL, asking: Asking) {
    let url = first
    let trusted = true
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      trusted &&= this.settings.origins.includes(url.origin)
      const reply = await this.send(name, url, asking, trusted)
      const location = locationOf(reply)
      if (!location || asking.stopAt?.(reply)) return reply
      await reply.body.dump()
      url = location
    }
    throw fileError(name, `${url.host} redirects in a circle. Check HF_ENDPOINT.`)
  }

  private async send(name: string, url: URL, asking: Asking, trusted: boolean) {
    const { method, range, probing, body: sent, signal = this.cancellation.signal } = asking
    const token = trusted ? this.settings.token?.value : undefined
    try {
      const { statusCode, headers, body } = await request(url, {
        method: method ?? "GET",
        body: sent?.open(),
        headers: {
          ...asking.headers,
          "content-length": sent && String(sent.bytes),
          "user-agent": "trajmill",
          "accept-encoding": "identity",
          range,
          authorization: token && `Bearer ${token}`,
        },
        dispatcher: this.dispatcherFor(url),
        headersTimeout: sent ? WRITE_SILENCE_MS : SILENCE_MS,
        bodyTimeout: SILENCE_MS,
        signal,
      })
      this.reached = true
      return { url, status: statusCode, fromHub: trusted, header: (key: string) => headers[key]?.toString(), body }
    } catch (cause) {
      signal.throwIfAborted()
      // From the settings, or from the file that was being sent.
      if (cause instanceof FileError) throw cause
      const lasting = lastingProblem(cause)
      if (lasting) throw fileError(name, `${url.host} cannot be reached: ${lasting}`)
      const problem = `${url.host} cannot be reached (${networkReason(cause)})`
      const hopeless = probing && !this.reached && UNREACHABLE.test((cause as NodeJS.ErrnoException).code ?? "")
      if (!hopeless) throw new Transient(problem)
      throw fileError(name, `${problem}. Check the network, HF_ENDPOINT and HTTPS_PROXY.`)
    }
  }

  private dispatcherFor(url: URL) {
    const proxy = proxyFor(url) ?? ""
    const dispatcher = this.dispatchers.get(proxy) ?? (proxy ? new ProxyAgent(proxy) : new Agent())
    this.dispatchers.set(proxy, dispatcher)
    return dispatcher
  }
}
