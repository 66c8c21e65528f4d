import { forEachAtOnce } from "@trajmill/io/storage/overlap"
import { Cache } from "../execution/cache.ts"

/** Caches a small piece of planning that would otherwise read a source again. */
export type Memo = <A>(key: string, compute: () => Promise<A>) => Promise<A>

export const noMemo: Memo = (_, compute) => compute()

/** Planning comes before the output is claimed, so what it learns waits for `keep`. */
export function deferredMemos(cache: Cache): { readonly memo: Memo; keep(): Promise<void> } {
  const learned = new Map<string, unknown>()
  return {
    async memo<A>(key: string, compute: () => Promise<A>) {
      const known = await cache.recall<A>(key)
      if (known !== undefined) return known
      learned.set(key, await compute())
      return learned.get(key) as A
    },
    keep: () => forEachAtOnce(cache.storage, learned, ([key, value]) => cache.remember(key, Cache.receiptOf(value))),
  }
}
