import type { Readable } from "node:stream"
import { setTimeout as sleep } from "node:timers/promises"
import { getProxyForUrl } from "proxy-from-env"
import { Agent, type Dispatcher, ProxyAgent, request } from "undici"
import { fileError } from "../../errors.ts"
import { discard } from "../remote/ranges.ts"
import { networkReason, Transient } from "../remote/retry.ts"
import type { HubSettings } from "./settings.ts"

const MOST_REDIRECTS = 10
const SILENCE_MS = 60_000
const LONGEST_WAIT_SECONDS = 3600
const MOST_WAITS = 20
const TRANSIENT = new Set([408, 429, 500, 502, 503, 504])
/** Before any answer has come, these mean a wrong address or no network, and waiting will not help. */
const UNREACHABLE = /^(ENOTFOUND|ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ERR_SSL|ERR_TLS)|CERT|SIGNATURE/

export interface Reply {
  /** Of the last request. It may be signed, so no message shows it. */
  readonly url: URL
  readonly status: number
  header(name: string): string | undefined
  readonly body: Readable
}

export interface Asking {
  readonly method?: "HEAD"
  readonly range?: string
  /** Set for a run's first requests, when nothing has shown yet that the Hub is there. */
  readonly probing?: boolean
  /** Says of a redirect whether it is answer enough. */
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

/** One request to the Hub, with its redirects and its quota. What is worth another try is thrown as `Transient`. */
export class HubClient {
  private readonly origin: string
  private readonly dispatchers = new Map<string, Dispatcher>()
  private pause: Promise<void> | undefined
  private reached = false

  constructor(readonly settings: HubSettings) {
    this.origin = new URL(settings.endpoint).origin
  }

  /** `name` is what messages call the thing asked for. */
  async ask(name: string, url: URL, asking: Asking = {}): Promise<Reply> {
    for (let waits = 0; ; waits++) {
      await this.pause
      const reply = await this.follow(name, url, asking)
      if (!TRANSIENT.has(reply.status)) return reply
      discard(reply.body)
      const seconds = reply.status === 429 || reply.header("retry-after") ? secondsToWait(reply) : undefined
      if (seconds === undefined) throw new Transient(`${reply.url.host} answered ${reply.status}`)
      if (seconds > LONGEST_WAIT_SECONDS || waits === MOST_WAITS) {
        const remedy = this.settings.token ? "" : " A token in HF_TOKEN raises the quota."
        throw fileError(name, `the Hub keeps asking to wait (${seconds} s). Run the same command later.${remedy}`)
      }
      this.pause ??= this.wait(reply.status, seconds)
    }
  }

  private async wait(status: number, seconds: number) {
    const why = status === 429 ? "The Hub's request quota is used up" : "The Hub is busy"
    console.error(`${why}. Waiting ${seconds} s, as it asks.`)
    // The headers count whole seconds.
    await sleep((seconds + 1) * 1000)
    this.pause = undefined
  }

  private async follow(name: string, first: URL, asking: Asking) {
    let url = first
    let trusted = true
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      trusted &&= url.origin === this.origin
      const reply = await this.send(name, url, asking, trusted)
      const location = locationOf(reply)
      if (!location || asking.stopAt?.(reply)) return reply
      await reply.body.dump()
      url = location
    }
    throw fileError(name, `${url.host} redirects in a circle. Check HF_ENDPOINT.`)
  }

  private async send(name: string, url: URL, { method, range, probing }: Asking, trusted: boolean) {
    const token = trusted ? this.settings.token?.value : undefined
    try {
      const { statusCode, headers, body } = await request(url, {
        method: method ?? "GET",
        headers: {
          "user-agent": "trajmill",
          "accept-encoding": "identity",
          range,
          authorization: token && `Bearer ${token}`,
        },
        dispatcher: this.dispatcherFor(url),
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
      })
      this.reached = true
      return { url, status: statusCode, header: (key: string) => headers[key]?.toString(), body }
    } catch (cause) {
      const problem = `${url.host} cannot be reached (${networkReason(cause)})`
      const hopeless = probing && !this.reached && UNREACHABLE.test((cause as NodeJS.ErrnoException).code ?? "")
      if (!hopeless) throw new Transient(problem)
      throw fileError(name, `${problem}. Check the network, HF_ENDPOINT and HTTPS_PROXY.`)
    }
  }

  private dispatcherFor(url: URL) {
    const proxy = getProxyForUrl(url.href)
    const dispatcher = this.dispatchers.get(proxy) ?? (proxy ? new ProxyAgent(proxy) : new Agent())
    this.dispatchers.set(proxy, dispatcher)
    return dispatcher
  }
}
