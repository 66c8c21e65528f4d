import { secondsToWait } from "@trajmill/io/storage/hub/client"
import { lastingProblem, proxyFor } from "@trajmill/io/storage/remote/network"
import { networkReason } from "@trajmill/io/storage/remote/retry"
import * as Effect from "effect/Effect"
import OpenAI, { APIConnectionTimeoutError, APIError } from "openai"
import { Agent, type Dispatcher, ProxyAgent } from "undici"
import { plainFetch } from "./plain-fetch.ts"

export type ChatRequest = OpenAI.ChatCompletionCreateParamsNonStreaming

export interface ChatReply {
  readonly text: string
  /** Set if the model did not end the reply itself. */
  readonly cutBy?: string
  readonly promptTokens: number
  readonly completionTokens: number
}

/** Why a request gave no answer that can be used. */
export interface Fault {
  readonly kind:
    | "busy" // The server asks for fewer requests.
    | "limited" // The same, for a quota that may take a minute to come back.
    | "down" // It cannot be reached.
    | "failing" // It has met an error, which may be its own or the row's.
    | "refused" // It will not take this request.
    | "too-long" // The same, where that is surely the row's fault.
    | "broken" // The reply is cut short, or not what was asked for.
    | "lasting" // No request will work until the user changes something.
  /** In our words alone. */
  readonly summary: string
  /** What the server or the model has said. */
  readonly detail?: string
  readonly retryAfterSeconds?: number
}

const CUT_SHORT = ["length", "content_filter", "abort", "error"]
const TOO_LONG = /context (length|size|window)|context_length|too long|maximum model length|longer than/i

const ADVICE: Readonly<Record<number, string>> = {
  401: "Check OPENAI_API_KEY",
  402: "Check the account's balance",
  403: "Check OPENAI_API_KEY",
  404: "Check the model's name, and that the address ends as the server's API does, often in /v1",
  405: "Check the address",
}

function kindOf({ status = 0, code, message }: APIError): Fault["kind"] {
  if (status in ADVICE || status < 400 || code === "insufficient_quota") return "lasting"
  if (status === 429) return "limited"
  if (status === 503 || status === 529) return "busy"
  if ([408, 502, 504].includes(status)) return "down"
  if (status >= 500 || status === 409) return "failing"
  return status === 413 || TOO_LONG.test(message) ? "too-long" : "refused"
}

function deepestCause(error: unknown): unknown {
  const { cause } = error as { cause?: unknown }
  return cause ? deepestCause(cause) : error
}

function faultOf(error: unknown): Fault {
  if (error instanceof APIError && error.status !== undefined) {
    const kind = kindOf(error)
    const advice = kind === "too-long" ? "The prompt is too long for it" : ADVICE[error.status]
    return {
      kind,
      summary: `the server answered ${error.status}${advice ? `. ${advice}` : ""}`,
      detail: error.message.replace(/^\d+ (status code \(no body\))?/, ""),
      retryAfterSeconds: secondsToWait({ header: (name) => error.headers?.get(name) ?? undefined }),
    }
  }
  if (error instanceof APIConnectionTimeoutError) return { kind: "down", summary: "the server gave no answer in time" }
  if (error instanceof SyntaxError) return { kind: "failing", summary: "the server's answer is not JSON" }
  const cause = deepestCause(error)
  const lasting = lastingProblem(cause)
  return lasting
    ? { kind: "lasting", summary: lasting.replace(/\.$/, "") }
    : { kind: "down", summary: "the server cannot be reached", detail: networkReason(cause) }
}

function replyIn(completion: Partial<OpenAI.ChatCompletion> | null): Effect.Effect<ChatReply, Fault> {
  const choice = completion?.choices?.[0]
  if (!choice?.message)
    return Effect.fail({
      kind: "failing",
      summary: "the server's answer is no chat completion",
      detail: JSON.stringify(completion),
    })
  const { content } = choice.message
  return Effect.succeed({
    text: typeof content === "string" ? content.toWellFormed() : "",
    cutBy: CUT_SHORT.find((reason) => reason === choice.finish_reason),
    promptTokens: Number(completion?.usage?.prompt_tokens) || 0,
    completionTokens: Number(completion?.usage?.completion_tokens) || 0,
  })
}

/** Sends single requests to one OpenAI-compatible server. It neither limits nor repeats them. */
export class ChatClient {
  /** For messages. A query may hold a secret. */
  readonly name: string
  private readonly key = process.env.OPENAI_API_KEY?.trim() || undefined
  private readonly dispatcher: Dispatcher
  private readonly client: OpenAI

  /** Throws `FileError` for a proxy that cannot be used. */
  constructor(endpoint: string, timeoutSeconds: number) {
    const url = new URL(endpoint)
    this.name = url.origin + url.pathname
    // A queued request sends nothing for longer than undici would wait.
    const patient = { headersTimeout: 0, bodyTimeout: 0 }
    const proxy = proxyFor(url)
    this.dispatcher = proxy ? new ProxyAgent({ uri: proxy, ...patient }) : new Agent(patient)
    this.client = new OpenAI({
      baseURL: this.name,
      defaultQuery: Object.fromEntries(url.searchParams),
      // The library insists on a key, and a server of one's own needs none.
      apiKey: this.key ?? "none",
      defaultHeaders: this.key ? {} : { Authorization: null },
      maxRetries: 0,
      timeout: Math.ceil(1000 * timeoutSeconds),
      logLevel: "off",
      fetch: plainFetch(this.dispatcher),
    })
  }

  /** An interrupt ends the wait, and `close` the request. */
  send(request: ChatRequest): Effect.Effect<ChatReply, Fault> {
    const sent = Effect.tryPromise({ try: () => this.client.chat.completions.create(request), catch: faultOf })
    return Effect.flatMap(sent, replyIn)
  }

  /** Some servers repeat the key in an error. */
  withoutKey(text: string): string {
    return this.key ? text.replaceAll(this.key, "[key]") : text
  }

  close(): Promise<void> {
    return this.dispatcher.destroy()
  }
}
