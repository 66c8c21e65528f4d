import type { Mark } from "@trajmill/model/marks"
import { useSyncExternalStore } from "react"

/** A mark that this page has saved. */
export interface Marking {
  readonly mark: Mark
  /** What the row had until then. */
  readonly replaced: Mark | null
  /** The page on which it was made. */
  readonly href: string
}

interface Recent {
  /** The latest last. Undo takes them back one by one. */
  readonly markings: ReadonlyArray<Marking>
  /** The row that was just marked without a note, and the row that this led to. On either, `n` means the first. */
  readonly awaitsNote?: { readonly id: string; readonly ledTo?: string }
  /** What became of the last key, if it saved no new mark. */
  readonly remark?: string
}

let recent: Recent = { markings: [] }
const listeners = new Set<() => void>()

function subscribe(notify: () => void): () => void {
  listeners.add(notify)
  return () => listeners.delete(notify)
}

export const currentRecent = (): Recent => recent
export const useRecent = (): Recent => useSyncExternalStore(subscribe, currentRecent)

export function updateRecent(change: Partial<Recent>): void {
  recent = { ...recent, ...change }
  for (const notify of listeners) notify()
}

/** The row for which `n` writes a note while `shownId` is on screen. */
export function noteTarget(shownId: string): string {
  const { id, ledTo } = recent.awaitsNote ?? {}
  return id !== undefined && ledTo === shownId ? id : shownId
}
