import { request as forward } from "node:http"
import { connect } from "node:net"
import { type Listening, listen } from "./listen.ts"

export interface Proxy extends Listening {
  /** The host and port of each request and tunnel. */
  readonly asked: string[]
  /** USER:PASSWORD, if it wants one. */
  credentials?: string
}

/** An HTTP proxy that takes every host name for this machine, so nothing leaves it. */
export async function startProxy(): Promise<Proxy> {
  const admits = (host: string, given = "") =>
    proxy.asked.push(host) && (!proxy.credentials || given === `Basic ${btoa(proxy.credentials)}`)
  const listening = await listen((incoming, response) => {
    const { method, headers } = incoming
    const { host, port, pathname, search } = new URL(incoming.url ?? "")
    if (!admits(host, headers["proxy-authorization"])) return void response.writeHead(407).end()
    const outgoing = forward({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
    incoming.pipe(outgoing.on("error", () => response.destroy()))
  })
  listening.server.on("connect", ({ url = "", headers }, socket) => {
    socket.on("error", () => {})
    if (!admits(url, headers["proxy-authorization"])) return void socket.end("HTTP/1.1 407 Who is there\r\n\r\n")
    const far = connect(Number(url.split(":").at(-1)), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 Connected\r\n\r\n")
      socket.pipe(far).pipe(socket)
    })
    far.on("error", () => socket.destroy())
  })
  const proxy: Proxy = { ...listening, asked: [] }
  return proxy
}
