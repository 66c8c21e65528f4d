import type { Cancellation } from "../storage/cancellation.ts"
import { hubProvider } from "../storage/hub/provider.ts"
import { localProvider } from "../storage/local.ts"
import { s3Provider } from "../storage/s3/provider.ts"
import type { StorageProvider } from "../storage/storage.ts"

/** A fresh set for each run, since a provider remembers pinned revisions, listings and credentials. */
export const makeProviders = (cancellation: Cancellation): StorageProvider[] => [
  localProvider,
  hubProvider(process.env, cancellation),
  s3Provider(cancellation),
]
