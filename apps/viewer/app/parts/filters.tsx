import { X } from "lucide-react"
import { useState } from "react"
import type { RowList } from "../../src/api.ts"
import { type Condition, LABELS, type Label, parseRange, parseSlot, RANGES } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import type { Share } from "../../src/stats.ts"
import { hrefOf, navigate, useLocation, without } from "../location.ts"
import { Spinner } from "./states.tsx"

const NAMES: Partial<Record<Condition[0], string>> = {
  q: "text",
  size: "image side",
  shared: "shares media in",
  image: "uses media of",
  finding: "warning",
}

function wordsOf([key, value]: Condition) {
  const range = RANGES.some((one) => one === key) && parseRange(value)
  return range ? format.range(range) : (key === "image" && parseSlot(value)?.id) || value
}

/** The filter in force, with a way to drop each part. */
export function FilterChips({ searched = null }: { searched?: number | null }) {
  const { path, filter } = useLocation()
  if (filter.length === 0) return null
  return (
    <nav className="chips" aria-label="Filter">
      {filter.map(([key, value]) => (
        <a
          key={`${key}=${value}`}
          className="chip"
          data-tone="accent"
          title="Remove from the filter"
          href={hrefOf(path, without(filter, key, value))}
        >
          <span className="key">{NAMES[key] ?? key}</span> <span>{wordsOf([key, value])}</span> <X />
        </a>
      ))}
      <a className="link" href={path}>
        Clear all
      </a>
      {searched !== null && (
        <span className="work note" role="status">
          <Spinner /> {format.percent(searched, 1)} of the rows searched
        </span>
      )}
    </nav>
  )
}

const SHOWN_VALUES = 7

function Facet({ label, shares }: { label: Label; shares: ReadonlyArray<Share> }) {
  const { query, filter } = useLocation()
  const [all, showAll] = useState(false)
  const chosen = query.getAll(label)
  const toggle = (name: string) =>
    navigate(hrefOf("/rows", chosen.includes(name) ? without(filter, label, name) : [...filter, [label, name]]))
  const shown = shares.filter(({ name }, place) => all || place < SHOWN_VALUES || chosen.includes(name))
  return (
    <fieldset>
      <legend>{NAMES[label] ?? label}</legend>
      {shown.map(({ name, rows }) => (
        <label key={name} title={name}>
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          <span className="label">{name}</span>
          <span className="note">{format.count(rows)}</span>
        </label>
      ))}
      {shown.length < shares.length && (
        <button type="button" className="link" onClick={() => showAll(true)}>
          Show {shares.length - shown.length} more
        </button>
      )}
    </fieldset>
  )
}

export const Facets = ({ facets }: { facets: RowList["facets"] | undefined }) => (
  <aside className="facets" aria-label="Filters">
    {facets?.source.length === 0 && <p className="note">No rows to narrow down.</p>}
    {LABELS.map((label) => !!facets?.[label].length && <Facet key={label} label={label} shares={facets[label]} />)}
  </aside>
)
