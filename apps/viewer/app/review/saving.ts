import type { Mark } from "@trajmill/model/marks"
import { useSyncExternalStore } from "react"
import { MARK_PATH, type MarkRequest } from "../../src/api.ts"
import type { Refusal } from "../../src/refusal.ts"
import { kept } from "../kept.ts"
import { ask, currentStatus, renewStatus } from "../requests.ts"

/** What has been typed as a note and is not saved yet, by the row's id. */
export const draftNotes = new Map<string, string>()

export interface Unsaved extends MarkRequest {
  readonly reason: string
  /** The reason tells of another mark on the row. */
  readonly isContested?: boolean
}

// The browser keeps each mark until the server has it, so that neither a failure nor a closed tab loses one.

const PREFIX = "trajmill-unsaved "
const keyOf = ({ file, mark }: MarkRequest) => PREFIX + JSON.stringify([file, mark.id])

let unsaved = kept.startingWith(PREFIX).map((text): Unsaved => JSON.parse(text))
const listeners = new Set<() => void>()

function settle(request: MarkRequest, failed?: Unsaved) {
  kept.set(keyOf(request), failed && JSON.stringify(failed))
  unsaved = unsaved.filter((one) => keyOf(one) !== keyOf(request)).concat(failed ?? [])
  for (const notify of listeners) notify()
}

function subscribe(notify: () => void) {
  listeners.add(notify)
  return () => listeners.delete(notify)
}

export const useUnsaved = () => useSyncExternalStore(subscribe, () => unsaved)

export const discard = (request: MarkRequest) => settle(request)

/** Says whether the mark is on the disk. */
export async function save(mark: Mark, seen: Mark | null): Promise<boolean> {
  const request: MarkRequest = { file: currentStatus()?.marks?.file ?? "", mark, seen }
  kept.set(
    keyOf(request),
    JSON.stringify({ ...request, reason: "The page was closed before the server said that it was." }),
  )
  const failure = await ask(MARK_PATH, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
    // Under the page's own policy, some browsers would not name the origin.
    referrerPolicy: "same-origin",
  }).then(
    () => undefined,
    ({ message, status }: Refusal): Unsaved => ({ ...request, reason: message, isContested: status === 409 }),
  )
  settle(request, failure)
  await renewStatus()
  if (!failure && draftNotes.get(mark.id)?.trim() === (mark.note ?? "")) draftNotes.delete(mark.id)
  return !failure
}
