import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query"
import { type Api, READING_HEADER } from "../src/api.ts"
import { Refusal } from "../src/refusal.ts"
import { hrefOf, type Pairs } from "./location.ts"

// The server is on this machine, so it is there even when the browser says that it is offline.
export const client = new QueryClient({
  defaultOptions: { queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" } },
})

let knownReading: string | null = null

/** After a reload, the rest of a note would be taken for keys, and its `b` or `g` would mark a row. */
async function untilTyped(): Promise<void> {
  const field = document.querySelector(".review input:focus")
  if (field) await new Promise((resolve) => field.addEventListener("blur", resolve, { once: true }))
}

export async function ask(url: string, options: RequestInit) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Is trajmill view still running?")
  })
  const reading = response.headers.get(READING_HEADER)
  knownReading ??= reading
  if (reading !== null && reading !== knownReading) {
    // Nothing that this page holds need be true of the new rows. With a new server, not even its script is.
    await untilTyped()
    location.reload()
    await new Promise(() => {})
  }
  if (!response.ok) throw new Refusal(response.status, await response.text())
  return response.json()
}

const STATUS = {
  queryKey: ["status"],
  queryFn: ({ signal }: { signal: AbortSignal }): Promise<Api["status"]> => ask("/api/status", { signal }),
}

export const currentStatus = () => client.getQueryData<Api["status"]>(STATUS.queryKey)
export const renewStatus = () => client.refetchQueries({ queryKey: STATUS.queryKey })
export const useStatus = () => useQuery({ ...STATUS, retryOnMount: false })

const POLL_MS = 300
const IDLE_POLL_MS = 2000

/** Keeps the status true of the server, and with it all other answers. */
export const useWatchedStatus = () =>
  useQuery({
    ...STATUS,
    refetchOnWindowFocus: "always",
    refetchInterval: ({ state }) => (state.data?.work && !state.error ? POLL_MS : IDLE_POLL_MS),
  })

type Route = Exclude<keyof Api, "status">

/** Those that take a filter, which marks can change. */
const FILTERED: ReadonlyArray<Route> = ["stats", "rows", "place", "shared", "findings"]

/** An answer is filed under the state that it was asked in, so a late one cannot pass for that of a newer state. */
export function request<K extends Route>(name: K, pairs: Pairs = []) {
  const url = hrefOf(`/api/${name}`, pairs)
  const status = currentStatus()
  return {
    queryKey: [name, url, status?.revision, FILTERED.includes(name) && status?.marks?.revision],
    queryFn: ({ signal }: { signal: AbortSignal }): Promise<Api[K]> => ask(url, { signal }),
  }
}

const isSearching = (answer: object) => "searched" in answer && answer.searched !== null

/** Keeps the last answer on show while the next loads, and asks again until a search has ended. */
export function useApi<K extends Route>(name: K, pairs?: Pairs) {
  useStatus()
  return useQuery({
    ...request(name, pairs),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data && !state.error && isSearching(state.data) ? POLL_MS : false),
  })
}

/** What made one request fail has mostly done so to others too. */
export const retryFailed = () =>
  client.refetchQueries({ type: "active", predicate: ({ state }) => state.error !== null })

/** A row, or with `isBefore` that row as it was before the steps. */
export interface RowName {
  readonly id: string
  readonly isBefore?: boolean
  /** Names the state in between in which the row has so many steps behind it. Only media is served for that. */
  readonly afterSteps?: number
}

export const namesOf = ({ id, isBefore, afterSteps }: RowName, slot?: number): Pairs => [
  ["id", id],
  ["before", isBefore ? "yes" : null],
  ["after-steps", afterSteps],
  ["slot", slot],
]

export const mediaUrl = (row: RowName, slot: number, as?: "thumbnail" | "picture") =>
  hrefOf("/media", [...namesOf(row, slot), ["as", as]])
