import type { Cache } from "./cache.ts"
import { toParcel } from "./parcel.ts"

/** What a run has learnt and tells the next, where that is no unit's output. A note that is lost costs only time. */
export interface Notes {
  read<A>(key: string): Promise<A | undefined>
  /** It replaces any earlier note. */
  write(key: string, value: unknown): Promise<void>
}

/** New notes go to `workspace`, which may be `cache` itself. */
export const notesIn = (cache: Cache, workspace: Cache): Notes => ({
  read: async <A>(key: string) =>
    ((await workspace.recall<{ value: A }>(key)) ?? (await cache.recall<{ value: A }>(key)))?.value,
  write(key, value) {
    workspace.keep(key)
    return workspace.remember(key, toParcel({ value }))
  },
})
