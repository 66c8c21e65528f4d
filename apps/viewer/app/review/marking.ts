import type { Mark } from "@trajmill/model/marks"
import type { Place } from "../../src/api.ts"
import { locationOf, navigate } from "../location.ts"
import { currentRecent, updateRecent } from "./recent.ts"
import { draftNotes, save } from "./saving.ts"
import { fetchPlace, inItsTurn, onRow } from "./walk.ts"

const UNSEEN = "Nothing was marked, since the row was not on screen."
const TOO_SOON = "Nothing was marked, since the row had only just appeared."
/** Nobody judges a row in less. A key that comes sooner was pressed twice, or was meant for the row before. */
const GLANCE_MS = 200

/** The row to which the last mark has moved on, and when it appeared. */
let arrival: { readonly id: string | undefined; time?: number } | undefined

export function noteAppearance(id: string): void {
  if (arrival?.id === id) arrival.time ??= performance.now()
}

const hasJustAppeared = (id: string): boolean =>
  arrival?.id === id && arrival.time !== undefined && performance.now() - arrival.time < GLANCE_MS

/** The row that the address names, unless some of it is loading or has failed. The row before it may still be on show. */
function rowOnScreen(): string | undefined {
  const shown = document.querySelector<HTMLElement>("[data-row]")
  const isMissing = shown?.querySelector(".loading, .failure, [aria-busy=true]")
  const id = shown?.dataset.row
  return !isMissing && id === locationOf(location.href).query.get("id") ? id : undefined
}

/** Saves a mark with the note that has been typed for its row. Says whether it is on the disk. */
async function saveWithNote(
  id: string,
  place: Place | undefined,
  verdict: Mark["mark"],
  href: string,
): Promise<boolean> {
  const replaced = place?.mark ?? null
  const note = (verdict && (draftNotes.get(id) ?? replaced?.note)?.trim()) || undefined
  // The browser may keep the mark until another row has the id, and the server can then tell by the digest.
  const mark = { id, mark: verdict, note, digest: place?.digest }
  if (!(await save(mark, replaced))) return false
  const isNew = verdict !== (replaced?.mark ?? null) || note !== replaced?.note
  if (isNew) updateRecent({ markings: [...currentRecent().markings, { mark, replaced, href }], remark: undefined })
  return true
}

/** Marks the row that is on screen now, or none. It moves on once the mark is saved, and stays to take one back. */
export async function markRow(verdict: Mark["mark"]): Promise<void> {
  const seenId = rowOnScreen()
  if (seenId === undefined) return updateRecent({ remark: UNSEEN })
  if (hasJustAppeared(seenId)) return updateRecent({ remark: TOO_SOON })
  // From this key on, `n` no longer means the row that was marked before.
  updateRecent({ awaitsNote: undefined, remark: undefined })
  return onRow(async ({ id, href, place, go }) => {
    if (id !== seenId) return updateRecent({ remark: UNSEEN })
    const hasNewNote = draftNotes.has(id)
    if (!(await saveWithNote(id, place, verdict, href))) return false
    const ledTo = (verdict && place?.next) || undefined
    // Whoever wrote the note before the mark will do so on the next row too.
    updateRecent({ awaitsNote: verdict && !hasNewNote ? { id, ledTo } : undefined })
    arrival = { id: ledTo }
    return go(ledTo)
  })
}

/** A note on a row without a mark waits for one. */
export const saveNote = (id: string): Promise<void> =>
  inItsTurn(async () => {
    const place = await fetchPlace(id)
    if (!place?.mark || !draftNotes.has(id)) return true
    const earlier = currentRecent().markings.findLast(({ mark }) => mark.id === id)
    return saveWithNote(id, place, place.mark.mark, earlier?.href ?? location.href)
  })

/** Gives the last row that was marked the mark that it had before, and shows that row, whatever the filter says. */
export const undo = (): Promise<void> =>
  inItsTurn(async () => {
    const last = currentRecent().markings.at(-1)
    if (!last) return updateRecent({ remark: "This page has no mark left to undo." })
    const { mark, replaced, href } = last
    const { id, digest } = mark
    if (!(await save({ id, mark: null, ...replaced, digest }, mark.mark ? mark : null))) return false
    const remark =
      replaced?.mark === mark.mark
        ? `Undone: the note of ${id}, which is still ${mark.mark}.`
        : `Undone: ${id} is ${replaced?.mark ?? "unmarked"} again.`
    updateRecent({ markings: currentRecent().markings.slice(0, -1), awaitsNote: undefined, remark })
    if (href !== location.href) navigate(href)
    return true
  })
