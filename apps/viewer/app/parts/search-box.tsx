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

interface SearchBoxProps {
  /** Whether the list on show is that of the address. */
  readonly isCurrent: boolean
  /** Gives the focus to the list's first row, if it has one. */
  onLeave(): void
}

export function SearchBox({ isCurrent, onLeave }: SearchBoxProps) {
  const { query, filter } = useLocation()
  const [typed, type] = useState<string>()
  const [isLeaving, setLeaving] = useState(false)
  useEffect(() => {
    if (typed === undefined) return
    const search = (): void => {
      navigate(hrefOf("/rows", [...without(filter, "q"), ["q", typed || null]]), { replace: query.has("q") })
      type(undefined)
    }
    const timer = setTimeout(search, isLeaving ? 0 : TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed, isLeaving, filter, query])
  // Until the list is that of what was typed, a second Enter would open a row of the old one.
  useEffect(() => {
    if (isLeaving && typed === undefined && isCurrent) onLeave()
  })
  const withSchemas = query.has("schemas")
  return (
    <>
      <label className="search">
        <Search />
        <input
          type="search"
          aria-label="Search"
          placeholder="Search the rows' text, or type an id"
          maxLength={500}
          value={typed ?? query.get("q") ?? ""}
          onChange={(event) => {
            type(event.target.value)
            setLeaving(false)
          }}
          onBlur={() => setLeaving(false)}
          onKeyDown={(event) => {
            if ((event.key !== "ArrowDown" && event.key !== "Enter") || event.nativeEvent.isComposing) return
            event.preventDefault()
            setLeaving(true)
          }}
        />
        <kbd>/</kbd>
      </label>
      {query.has("q") && (
        <label className="option note">
          <input
            type="checkbox"
            checked={withSchemas}
            onChange={() =>
              navigate(hrefOf("/rows", [...without(filter, "schemas"), ["schemas", withSchemas ? null : "yes"]]))
            }
          />
          Also in tool schemas
        </label>
      )}
    </>
  )
}
