import type { ClientOptions } from "openai"
import { type Dispatcher, request } from "undici"

type Fetch = NonNullable<ClientOptions["fetch"]>

/**
 * As much of `fetch` as OpenAI's library uses for a whole reply. Node's own builds web streams for each request, whose
 * collection alone stalls hundreds of requests a second. It follows no redirect, so rows go only where the user said.
 */
export const plainFetch =
  (dispatcher: Dispatcher): Fetch =>
  async (url, { method, headers, body, signal } = {}) => {
    const reply = await request(String(url), {
      dispatcher,
      method: method as Dispatcher.HttpMethod,
      headers: Object.fromEntries(headers as Headers),
      body: body as string,
      signal,
    })
    const text = await reply.body.text()
    const response: Partial<Response> = {
      ok: reply.statusCode < 300,
      status: reply.statusCode,
      headers: new Headers(reply.headers as Record<string, string>),
      text: async () => text,
      json: async () => JSON.parse(text),
    }
    return response as Response
  }
