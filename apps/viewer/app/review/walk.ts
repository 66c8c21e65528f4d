import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import type { Mark } from "@trajmill/model/marks"
import { PAGE_SIZE, type Place } from "../../src/api.ts"
import type { Condition } from "../../src/filter.ts"
import { hrefOf, locationOf, navigate, rowHref } from "../location.ts"
import { client, request } from "../requests.ts"
import { draftNotes, save } from "./saving.ts"

// Keys can come faster than rows load. Each waits its turn, and then acts on the row that the one before has led to.

interface Here {
  readonly id: string
  readonly filter: ReadonlyArray<Condition>
  /** Undefined if the server does not tell. */
  readonly place: Place | undefined
  go(id: string | null | undefined): void
}

const inTurn = oneAtATime()
let failures = 0

/** If `act` gives false, the keys that wait were meant for rows that it did not reach, and are dropped. */
function onRow(act: (here: Here) => unknown) {
  const known = failures
  return inTurn(async () => {
    const { href } = location
    const { path, query, filter } = locationOf(href)
    if (path !== "/row" || known !== failures) return
    const id = query.get("id") ?? ""
    const asked = request("place", [["id", id], ...filter])
    // The page cancels a request that it shares with this one when it no longer needs the answer.
    const fetched = () => client.fetchQuery(asked)
    const place = await fetched()
      .catch(fetched)
      .catch(() => undefined)
    const rest = [...query].filter(([key]) => key !== "id")
    const go: Here["go"] = (other) => {
      // The reviewer may have gone elsewhere meanwhile, or begun a note for this row.
      const isStill = location.href === href && !document.activeElement?.matches("input:not([type=checkbox])")
      if (other && isStill) navigate(rowHref(other, rest))
    }
    if ((await act({ id, filter, place, go })) === false) failures++
  })
}

export const step = (to: "previous" | "next") => onRow(({ place, go }) => go(place?.[to]))

export function listHref(filter: Here["filter"], place: Place | undefined): string {
  const page = Math.ceil((place?.position ?? 1) / PAGE_SIZE)
  return hrefOf("/rows", [...filter, ["page", page > 1 ? page : null]])
}

export const leaveRow = () => onRow(({ filter, place }) => navigate(listHref(filter, place)))

function marked({ id, place }: Here, mark: Mark["mark"]) {
  const note = (draftNotes.get(id) ?? place?.mark?.note)?.trim()
  // The browser may keep the mark until another row has the id, and the server can then tell by the digest.
  const digest = place?.digest
  return save(mark && note ? { id, mark, note, digest } : { id, mark, digest }, place?.mark ?? null)
}

/** Moves on only once the mark is saved. Taking one back stays on the row. */
export const markRow = (mark: Mark["mark"]) =>
  onRow(async (here) => {
    const isSaved = await marked(here, mark)
    if (isSaved && mark) here.go(here.place?.next)
    return isSaved
  })

/** A note on a row without a mark waits for one. */
export const saveNote = (id: string) =>
  onRow((here) => here.id !== id || !here.place?.mark || marked(here, here.place.mark.mark))
