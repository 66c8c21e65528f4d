import { Search } from "lucide-react"
import { useEffect, useState } from "react"
import { flushSync } from "react-dom"
import { hrefOf, locationOf, navigate, useLocation, without } from "../location.ts"

/** The field has the focus when this returns, so the next key is already part of the search. */
export function goToSearch(): void {
  const { path, filter } = locationOf(location.href)
  if (path !== "/rows") flushSync(() => navigate(hrefOf("/rows", filter)))
  const field = document.querySelector<HTMLInputElement>("input[type=search]")
  field?.focus()
  field?.select()
}

const TYPING_PAUSE_MS = 200

export function SearchBox({ onLeave }: { onLeave: () => void }) {
  const { query, filter } = useLocation()
  const [typed, type] = useState<string>()
  useEffect(() => {
    if (typed === undefined) return
    const timer = setTimeout(() => {
      navigate(hrefOf("/rows", [...without(filter, "q"), ["q", typed || null]]), { replace: query.has("q") })
      type(undefined)
    }, TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed, filter, query])
  return (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label="Search"
        placeholder="Search any text of a row"
        maxLength={500}
        value={typed ?? query.get("q") ?? ""}
        onChange={(event) => type(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown" && event.key !== "Enter") return
          event.preventDefault()
          onLeave()
        }}
      />
      <kbd>/</kbd>
    </label>
  )
}
