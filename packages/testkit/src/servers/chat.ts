import type { IncomingHttpHeaders, ServerResponse } from "node:http"
import { json } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { type Listening, listen } from "./listen.ts"

type Part =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "image_url"; readonly image_url: { readonly url: string } }

interface Body {
  readonly messages: ReadonlyArray<{ readonly content: string | ReadonlyArray<Part> }>
  readonly [field: string]: unknown
}

export interface ChatQuestion {
  /** From 1, in the order of arrival. */
  readonly number: number
  /** With this one. */
  readonly inFlight: number
  readonly text: string
  readonly images: ReadonlyArray<Buffer>
  readonly body: Body
  readonly headers: IncomingHttpHeaders
}

/** A text is a whole reply. With "down", the connection is dropped. */
export type ChatReaction =
  | string
  | { readonly cutShort: string }
  | { readonly status: number; readonly message?: string; readonly headers?: Readonly<Record<string, string>> }
  | { readonly down: true }

export interface ChatServer extends Listening {
  /** What a step takes as its endpoint. */
  readonly endpoint: string
  readonly questions: ReadonlyArray<ChatQuestion>
  readonly mostInFlight: number
}

function contentOf({ messages }: Body): Pick<ChatQuestion, "text" | "images"> {
  const parts = messages.flatMap(
    ({ content }): ReadonlyArray<Part> => (typeof content === "string" ? [{ type: "text", text: content }] : content),
  )
  return {
    text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
    images: parts.flatMap((part) =>
      part.type === "text" ? [] : Buffer.from(part.image_url.url.split(",")[1] ?? "", "base64"),
    ),
  }
}

function respond(response: ServerResponse, reaction: ChatReaction): void {
  const send = (status: number, body: unknown, headers = {}): void =>
    void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body))
  const complete = (content: string, finish_reason: string): void =>
    send(200, {
      object: "chat.completion",
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
      usage: { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 },
    })
  if (typeof reaction === "string") complete(reaction, "stop")
  else if ("cutShort" in reaction) complete(reaction.cutShort, "length")
  else if ("down" in reaction) response.destroy()
  else send(reaction.status, { error: { message: reaction.message ?? "No." } }, reaction.headers)
}

/** An OpenAI-compatible chat server on the loopback address, which takes `milliseconds` for each request. */
export async function chatServer(
  react: (question: ChatQuestion) => ChatReaction | Promise<ChatReaction>,
  milliseconds = 0,
): Promise<ChatServer> {
  const questions: ChatQuestion[] = []
  let inFlight = 0
  let mostInFlight = 0
  const listening = await listen(async (request, response) => {
    if (request.url !== "/v1/chat/completions") return respond(response, { status: 404, message: "Not Found" })
    const body = (await json(request).catch(() => undefined)) as Body | undefined
    if (!body) return void response.destroy()
    mostInFlight = Math.max(mostInFlight, ++inFlight)
    const question = { number: questions.length + 1, inFlight, ...contentOf(body), body, headers: request.headers }
    questions.push(question)
    const [reaction] = await Promise.all([react(question), milliseconds > 0 && sleep(milliseconds)])
    inFlight--
    respond(response, reaction)
  })
  return {
    ...listening,
    endpoint: `${listening.url}/v1`,
    questions,
    get mostInFlight() {
      return mostInFlight
    },
  }
}
