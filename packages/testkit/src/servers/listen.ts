import { once } from "node:events"
import { createServer, type RequestListener, type Server } from "node:http"
import { createServer as createTlsServer } from "node:https"
import type { AddressInfo, Socket } from "node:net"

export interface Listening {
  readonly url: string
  readonly server: Server
  close(): Promise<void>
}

/** Serves on a free port of the loopback address. With `pem`, a key and its certificate, it speaks TLS. */
export async function listen(answer: RequestListener, pem?: string): Promise<Listening> {
  const server = pem ? createTlsServer({ key: pem, cert: pem }, answer) : createServer(answer)
  // The server itself forgets those that have become tunnels.
  const sockets = new Set<Socket>()
  server.on("connection", (socket: Socket) => sockets.add(socket.on("close", () => sockets.delete(socket))))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    url: `http${pem ? "s" : ""}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    async close() {
      server.close()
      for (const socket of sockets) socket.destroy()
      await once(server, "close")
    },
  }
}
