import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { PAGE_SIZE, type Place } from "../../src/api.ts"
import type { Condition } from "../../src/filter.ts"
import { hrefOf, locationOf, navigate, rowHref } from "../location.ts"
import { client, request } from "../requests.ts"
import { updateRecent } from "./recent.ts"

// Keys can come faster than rows load. Each waits its turn, and then acts on the row that the one before has led to.

export interface Here {
  readonly id: string
  readonly href: string
  readonly filter: ReadonlyArray<Condition>
  /** Undefined if the server does not tell. */
  readonly place: Place | undefined
  go(id: string | null | undefined): void
}

const inTurn = oneAtATime()
let failures = 0

export function fetchPlace(id: string, filter: Here["filter"] = []): Promise<Place | undefined> {
  const asked = request("place", [["id", id], ...filter])
  // The page cancels a request that it shares with this one when it no longer needs the answer.
  const fetched = () => client.fetchQuery(asked)
  return fetched()
    .catch(fetched)
    .catch(() => undefined)
}

/** If `act` gives false, the keys that wait were meant for rows that it did not reach, and are dropped. */
export function inItsTurn(act: () => unknown): Promise<void> {
  const known = failures
  return inTurn(async () => {
    if (known === failures && (await act()) === false) failures++
  })
}

export const onRow = (act: (here: Here) => unknown): Promise<void> =>
  inItsTurn(async () => {
    const { href } = location
    const { path, query, filter } = locationOf(href)
    if (path !== "/row") return
    const id = query.get("id") ?? ""
    const rest = [...query].filter(([key]) => key !== "id")
    const go: Here["go"] = (other) => {
      // The reviewer may have gone elsewhere meanwhile.
      if (other && location.href === href) navigate(rowHref(other, rest))
    }
    return act({ id, href, filter, place: await fetchPlace(id, filter), go })
  })

export const step = (to: "previous" | "next") =>
  onRow(({ place, go }) => {
    updateRecent({ awaitsNote: undefined, remark: undefined })
    go(place?.[to])
  })

export function listHref(filter: Here["filter"], place: Place | undefined): string {
  const page = Math.ceil((place?.position ?? 1) / PAGE_SIZE)
  return hrefOf("/rows", [...filter, ["page", page > 1 ? page : null]])
}

export const leaveRow = () => onRow(({ filter, place }) => navigate(listHref(filter, place)))
