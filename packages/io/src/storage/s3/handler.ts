import { checkServerIdentity, type PeerCertificate } from "node:tls"
import { NodeHttpHandler } from "@smithy/node-http-handler"
import { HttpProxyAgent } from "http-proxy-agent"
import { HttpsProxyAgent } from "https-proxy-agent"
import { proxyFor } from "../remote/network.ts"

type Handle = NodeHttpHandler["handle"]

const TIMEOUTS = { connectionTimeout: 15_000, socketTimeout: 120_000 }

/** For a server that is named by its IP address, the library would check the certificate against another name. */
class Tunnel extends HttpsProxyAgent<string> {
  override connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    const check = (_: string, certificate: PeerCertificate) => checkServerIdentity(options.host ?? "", certificate)
    return super.connect(request, options.secureEndpoint ? { ...options, checkServerIdentity: check } : options)
  }
}

function handlerThrough(proxy: string) {
  const options = { keepAlive: true }
  return new NodeHttpHandler({
    ...TIMEOUTS,
    httpAgent: new HttpProxyAgent(proxy, options),
    httpsAgent: new Tunnel(proxy, options),
  })
}

/** Sends each request through the proxy for its own host, since the SDK also asks other hosts for credentials. */
export class ProxyingHandler extends NodeHttpHandler {
  private readonly proxied = new Map<string, NodeHttpHandler>()

  constructor() {
    super(TIMEOUTS)
  }

  override async handle(...[request, options]: Parameters<Handle>): ReturnType<Handle> {
    const { protocol, hostname, port } = request
    const proxy = proxyFor(new URL(`${protocol}//${hostname}${port ? `:${port}` : ""}`))
    if (!proxy) return super.handle(request, options)
    const handler = this.proxied.get(proxy) ?? handlerThrough(proxy)
    this.proxied.set(proxy, handler)
    return handler.handle(request, options)
  }
}
