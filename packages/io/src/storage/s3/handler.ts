import { NodeHttpHandler } from "@smithy/node-http-handler"
import { proxyFor } from "../remote/network.ts"

type Handle = NodeHttpHandler["handle"]

const TIMEOUTS = { connectionTimeout: 15_000, socketTimeout: 120_000 }

async function handlerThrough(proxy: string) {
  const [{ HttpProxyAgent }, { HttpsProxyAgent }] = await Promise.all([
    import("http-proxy-agent"),
    import("https-proxy-agent"),
  ])
  const options = { keepAlive: true }
  return new NodeHttpHandler({
    ...TIMEOUTS,
    httpAgent: new HttpProxyAgent(proxy, options),
    httpsAgent: new HttpsProxyAgent(proxy, options),
  })
}

/** Sends each request through the proxy for its own host, since the SDK also asks other hosts for credentials. */
export class ProxyingHandler extends NodeHttpHandler {
  private readonly proxied = new Map<string, Promise<NodeHttpHandler>>()

  constructor() {
    super(TIMEOUTS)
  }

  override async handle(...[request, options]: Parameters<Handle>): ReturnType<Handle> {
    const { protocol, hostname, port } = request
    const proxy = proxyFor(new URL(`${protocol}//${hostname}${port ? `:${port}` : ""}`))
    if (!proxy) return super.handle(request, options)
    const handler = this.proxied.get(proxy) ?? handlerThrough(proxy)
    this.proxied.set(proxy, handler)
    return (await handler).handle(request, options)
  }
}
