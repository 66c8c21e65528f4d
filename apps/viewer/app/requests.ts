import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query"
import type { Api } from "../src/api.ts"
import { hrefOf, type Pairs } from "./location.ts"

// The server is on this machine, so it is there even when the browser says that it is offline.
export const client = new QueryClient({
  defaultOptions: { queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" } },
})

export function request<K extends keyof Api>(name: K, pairs: Pairs = []) {
  const url = hrefOf(`/api/${name}`, pairs)
  return {
    queryKey: [name, url],
    async queryFn({ signal }: { signal: AbortSignal }): Promise<Api[K]> {
      const response = await fetch(url, { signal }).catch(() => {
        throw new Error("The server does not answer. Is trajmill view still running?")
      })
      if (!response.ok) throw new Error(await response.text())
      return response.json()
    },
  }
}

const POLL_MS = 300

/** Reading the sources and searching them go on in the background. */
const unfinished = (answer: object) =>
  ("work" in answer ? answer.work : "searched" in answer ? answer.searched : null) !== null

/** Keeps the last answer on show while the next loads, and asks again until the answer is final. */
export const useApi = <K extends keyof Api>(name: K, pairs?: Pairs) =>
  useQuery({
    ...request(name, pairs),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data && !state.error && unfinished(state.data) ? POLL_MS : false),
  })

export const useStatus = () => useApi("status")

export const mediaUrl = (id: string, slot: number, as?: "thumbnail" | "picture") =>
  hrefOf("/media", [
    ["id", id],
    ["slot", slot],
    ["as", as],
  ])
