import { getProxyForUrl } from "proxy-from-env"
import { fileError } from "../../errors.ts"
import { networkReason } from "./retry.ts"

/** The proxy that the environment names for an address. No message shows it, since it may hold a password. */
export function proxyFor({ href, protocol }: URL): string | undefined {
  if (!getProxyForUrl(href)) return undefined
  const names = [`${protocol.slice(0, -1)}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()])
  const variable = names.find((name) => process.env[name]) ?? "HTTPS_PROXY"
  const typed = process.env[variable]?.trim() ?? ""
  // As for curl, a bare host and port is an HTTP proxy. The library would give it the scheme of the address.
  const proxy = typed.includes("://") ? typed : `http://${typed}`
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy
  const problem = /^socks/i.test(proxy) ? "names a SOCKS proxy, which trajmill cannot use" : "is no proxy's address"
  throw fileError(variable, `${problem}. Give an HTTP proxy as http://HOST:PORT, or list the server in NO_PROXY.`)
}

const PRIVATE_CERTIFICATE = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED/

/** For a failure to connect that no further try will mend: what to do about it. */
export function lastingProblem(cause: unknown): string | undefined {
  const { code = "" } = cause as NodeJS.ErrnoException
  if (PRIVATE_CERTIFICATE.test(code))
    return `its certificate is not trusted (${code}). If a private authority signed it, name that authority's PEM file in NODE_EXTRA_CA_CERTS.`
  if (/^(CERT_|ERR_TLS_CERT)/.test(code))
    return `its certificate is not valid (${code}). Check the address and the clock.`
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER" || (code === "EPROTO" && /wrong version/.test(networkReason(cause))))
    return "it, or the proxy, does not speak TLS. Check whether its address should start with http://."
  const [, status] = /^Proxy response \((40[37])\)/.exec(networkReason(cause)) ?? []
  return status && proxyRefusal(status)
}

export const proxyRefusal = (status: string): string =>
  `the proxy refuses it (${status}). Check the user name and password in HTTPS_PROXY or HTTP_PROXY, or list the server in NO_PROXY.`
