import { request as forward, type IncomingHttpHeaders } from "node:http"
import { type Listening, listen } from "./listen.ts"

export interface Relayed {
  readonly method: string
  /** With its query. */
  readonly url: string
  readonly range?: string
  readonly headers: IncomingHttpHeaders
}

export type RelayFault =
  /** Answers in the server's place, with an S3 error. */
  | { readonly status: number; readonly code: string }
  /** Or with any other answer. */
  | { readonly status: number; readonly body: string }
  | { readonly breakAfter: number }
  /** Lets the server act, and closes the connection before its answer. */
  | "lose-answer"

export interface Relay extends Listening {
  readonly requests: Relayed[]
  /** Asked about every request, which waits for the answer. */
  fault(request: Relayed): RelayFault | undefined | Promise<RelayFault | undefined>
}

/** Stands before a real S3 server, to count requests and to fail them on cue. With `pem`, it speaks TLS. */
export async function startRelay(server: string, pem?: string): Promise<Relay> {
  const listening = await listen(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming
    const request = { method, url, range: headers.range, headers }
    relay.requests.push(request)
    const fault = await relay.fault(request)
    if (typeof fault === "object" && "status" in fault) {
      const body = "body" in fault ? fault.body : `<Error><Code>${fault.code}</Code><Message>On cue</Message></Error>`
      return void incoming.resume().on("end", () => response.writeHead(fault.status).end(body))
    }
    const outgoing = forward(server, { method, path: url, headers }, async (answer) => {
      if (fault === "lose-answer") return void answer.resume().on("end", () => response.destroy())
      response.writeHead(answer.statusCode ?? 502, answer.headers)
      if (!fault) return void answer.pipe(response)
      const body = Buffer.concat(await answer.toArray())
      if (body.length <= fault.breakAfter) response.end(body)
      else response.write(body.subarray(0, fault.breakAfter), () => response.socket?.end())
    })
    outgoing.on("error", () => response.destroy())
    incoming.on("error", () => outgoing.destroy()).pipe(outgoing)
  }, pem)
  const relay: Relay = { ...listening, requests: [], fault: () => undefined }
  return relay
}
