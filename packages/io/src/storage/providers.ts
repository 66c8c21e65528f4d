import type { Cancellation } from "./cancellation.ts"
import { hubProvider } from "./hub/provider.ts"
import { localProvider } from "./local.ts"
import { s3Provider } from "./s3/provider.ts"
import type { StorageProvider } from "./storage.ts"

/** A fresh set for each run, since a provider remembers pinned revisions, listings and credentials. */
export const makeProviders = (cancellation: Cancellation): StorageProvider[] => [
  localProvider,
  hubProvider(process.env, cancellation),
  s3Provider(cancellation),
]
