import { fileURLToPath } from "node:url"
import { fileError } from "../errors.ts"
import { Cancellation } from "../storage/cancellation.ts"
import type { Storage, StorageProvider } from "../storage/storage.ts"
import { makeProviders } from "./providers.ts"

/** Opens any address with the provider that handles it, and each URI once. */
export class Storages {
  readonly cancellation = new Cancellation()
  private readonly providers: ReadonlyArray<StorageProvider>
  private readonly opened = new Map<string, Promise<Storage>>()

  constructor(providers?: ReadonlyArray<StorageProvider>) {
    this.providers = providers ?? makeProviders(this.cancellation)
  }

  private providerOf(address: string) {
    const provider = this.providers.find((candidate) => candidate.handles(address))
    if (!provider) throw fileError(address, "trajmill knows no such kind of address.")
    return provider
  }

  async resolve(address: string): Promise<string> {
    return this.providerOf(address).resolve(address)
  }

  async open(uri: string): Promise<Storage> {
    const storage = this.opened.get(uri) ?? this.providerOf(uri).open(uri)
    this.opened.set(uri, storage)
    return storage
  }
}

// URIs percent-encode the names in their paths, whatever the storage.

export const childUri = (uri: string, path: string): string =>
  `${uri.replace(/\/$/, "")}/${path.split("/").map(encodeURIComponent).join("/")}`

const KINDS = makeProviders(new Cancellation())
const kindOf = (address: string) => KINDS.find((provider) => provider.handles(address))
const topNameOf = (uri: string) => kindOf(uri)?.topName?.(uri)

export const quotaOf = (uri: string): StorageProvider["quota"] => kindOf(uri)?.quota
export const whyReadOnly = (address: string): string | undefined => kindOf(address)?.readOnly

/** Undefined at the top of a file system. A bucket or repository is the top of its storage. */
export function parentUri(uri: string): { readonly uri: string; readonly name: string } | undefined {
  const [, parent, name] = /^([a-z0-9]+:\/\/.*)\/([^/]+)$/.exec(uri) ?? []
  if (parent === undefined || name === undefined || topNameOf(uri)) return undefined
  return { uri: parent === "file://" ? "file:///" : parent, name: decodeURIComponent(name) }
}

/** The last name in a URI, without a revision. Undefined at the top of a file system. */
export const nameOfUri = (uri: string): string | undefined => topNameOf(uri) ?? parentUri(uri)?.name

/** A URI as a user would type it. */
export const displayUri = (uri: string): string =>
  uri.startsWith("file://") ? fileURLToPath(uri) : decodeURIComponent(uri)
