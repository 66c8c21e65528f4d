import { useMemo, useSyncExternalStore } from "react"
import { type Condition, conditionsOf } from "../src/filter.ts"

export type Pairs = ReadonlyArray<readonly [string, string | number | null | undefined]>

export function hrefOf(path: string, pairs: Pairs = []): string {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined)
  const query = `${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`
  return query ? `${path}?${query.replaceAll("%2F", "/")}` : path
}

export const rowHref = (id: string, rest: Pairs = []) => hrefOf("/row", [["id", id], ...rest])

export const without = (conditions: ReadonlyArray<Condition>, key: string, value?: string) =>
  conditions.filter((one) => one[0] !== key || (value !== undefined && one[1] !== value))

/** This page's address with another value for one key, or without the key. */
export function hrefWith(key: string, value: string | number | null): string {
  const { path, query } = locationOf(location.href)
  return hrefOf(path, [...[...query].filter(([other]) => other !== key), [key, value]])
}

export function navigate(href: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href)
  dispatchEvent(new PopStateEvent("popstate"))
  if (!replace) scrollTo(0, 0)
}

export const isPlainClick = ({ ctrlKey, metaKey, shiftKey, altKey, defaultPrevented }: MouseEvent): boolean =>
  !(ctrlKey || metaKey || shiftKey || altKey || defaultPrevented)

/** Makes plain links, those in plots too, load nothing anew. */
export function followLink(event: MouseEvent) {
  const link = (event.target as Element).closest("a[href^='/']:not([target])")
  if (!link || !isPlainClick(event)) return
  event.preventDefault()
  navigate(link.getAttribute("href") as string)
}

function subscribe(notify: () => void) {
  addEventListener("popstate", notify)
  return () => removeEventListener("popstate", notify)
}

export function locationOf(href: string) {
  const { pathname: path, searchParams: query } = new URL(href)
  return { path, query, filter: conditionsOf(query) }
}

export function useLocation() {
  const href = useSyncExternalStore(subscribe, () => location.href)
  return useMemo(() => locationOf(href), [href])
}
