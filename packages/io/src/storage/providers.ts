import { localProvider } from "./local.ts"
import type { StorageProvider } from "./storage.ts"

export const PROVIDERS: ReadonlyArray<StorageProvider> = [localProvider]
