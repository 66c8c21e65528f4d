import { useEffect, useRef } from "react"
import { useKeys } from "../keys.ts"
import { navigate, rowHref, useLocation } from "../location.ts"
import { Facets, FilterChips, ItemCounts } from "../parts/filters.tsx"
import { Stepper, usePages } from "../parts/pager.tsx"
import { RowLink } from "../parts/row-link.tsx"
import { SearchBox } from "../parts/search-box.tsx"
import { Answer, Empty, Loading } from "../parts/states.tsx"
import { useApi } from "../requests.ts"

type Wanted = "first" | "last" | { readonly id: string }
let wanted: Wanted | undefined

/** The row that gets the focus when the list is next shown. */
export function focusOnReturn(row: Wanted | undefined) {
  wanted = row
}

export function ListPage() {
  const { query, filter } = useLocation()
  const list = useApi("rows", [...filter, ["page", query.get("page")]])
  const pages = usePages(list.data ?? {}, filter)
  const holder = useRef<HTMLDivElement>(null)
  const links = () => [...(holder.current?.querySelectorAll<HTMLElement>(".row-link") ?? [])]

  useEffect(() => {
    if (!wanted || !list.data || list.isPlaceholderData) return
    const id = typeof wanted === "object" ? wanted.id : undefined
    const link = id ? links().find((one) => one.dataset.id === id) : links().at(wanted === "first" ? 0 : -1)
    // A search that was begun meanwhile keeps the focus.
    if (!document.activeElement?.matches("input")) link?.focus()
    wanted = undefined
  })

  function move(step: 1 | -1) {
    const all = links()
    const at = all.indexOf(document.activeElement as HTMLElement)
    const link = all[at === -1 ? 0 : at + step]
    const beyond = step === 1 ? pages.next : pages.previous
    if (link || !beyond) return link?.focus()
    focusOnReturn(step === 1 ? "first" : "last")
    navigate(beyond)
  }
  useKeys({ ArrowDown: () => move(1), ArrowUp: () => move(-1) })

  const searched = list.data?.searched ?? null
  return (
    <div className="listing">
      <Facets facets={list.data?.facets} />
      <div className="stack" ref={holder}>
        <div className="toolbar">
          <SearchBox isCurrent={!list.isPlaceholderData} onLeave={() => links()[0]?.focus()} />
          <Stepper {...pages} />
        </div>
        <FilterChips searched={searched} />
        {list.data && <ItemCounts total={list.data.total} itemCounts={list.data.itemCounts} />}
        <Answer of={list}>
          {({ rows }) => {
            if (rows.length > 0) {
              return (
                <nav className="card rows" aria-label="Rows">
                  {rows.map((row) => (
                    <RowLink key={row.id} row={row} href={rowHref(row.id, filter)} />
                  ))}
                </nav>
              )
            }
            if (searched !== null) return <Loading label="Searching" />
            if (filter.length === 0) return <Empty title="The dataset has no valid rows" />
            return (
              <Empty title="No row matches">
                <a className="button" href="/rows">
                  Show all rows
                </a>
              </Empty>
            )
          }}
        </Answer>
        {pages.next && (
          <a className="button more" href={pages.next}>
            Next page
          </a>
        )}
      </div>
    </div>
  )
}
