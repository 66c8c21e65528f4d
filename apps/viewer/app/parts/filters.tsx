import { counted } from "@trajmill/model/finding"
import { X } from "lucide-react"
import { useState } from "react"
import type { Facet, RowList } from "../../src/api.ts"
import { type Condition, LABELS, type Label, pairsOf, parseRange, parseSlot, RANGES } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import { hrefOf, navigate, useLocation, without } from "../location.ts"
import { Spinner } from "./states.tsx"

const NAMES: Partial<Record<Condition[0], string>> = {
  q: "text",
  schemas: "text also in",
  size: "image side",
  shared: "shares media in",
  image: "uses media of",
  finding: "warning",
  filtered: "rows",
  reason: "left out as",
  "with-tool": "and tool",
  sharing: "shares media with other",
}

function wordsOf([key, value]: Condition) {
  if (key === "filtered") return "left out by the export"
  if (key === "schemas") return "tool schemas"
  const range = RANGES.some((one) => one === key) && parseRange(value)
  return range ? format.range(range) : (key === "image" && parseSlot(value)?.id) || value
}

/** The two sources of `shared` are one part. */
function partsOf(filter: ReadonlyArray<Condition>): Condition[][] {
  const shared = filter.filter(([key]) => key === "shared").map(([, source]) => source)
  const pairs = pairsOf(shared).map((pair) => pair.map((source): Condition => ["shared", source]))
  return [...without(filter, "shared").map((condition) => [condition]), ...pairs]
}

/** The filter in force, with a way to drop each part. */
export function FilterChips({ searched = null }: { searched?: number | null }) {
  const { path, query, filter } = useLocation()
  if (filter.length === 0) return null
  const parts = partsOf(filter)
  const rest = [...query].filter(([key]) => key !== "page" && !filter.some(([own]) => own === key))
  return (
    <nav className="chips" aria-label="Filter">
      {[...parts.entries()].map(([place, part]) => {
        const [key] = part[0] as Condition
        return (
          <a
            key={place}
            className="chip"
            data-tone="accent"
            title="Remove from the filter"
            href={hrefOf(path, [...parts.toSpliced(place, 1).flat(), ...rest])}
          >
            <span className="key">{NAMES[key] ?? key}</span> <span>{part.map(wordsOf).join(" + ")}</span> <X />
          </a>
        )
      })}
      <a className="link" href={hrefOf(path, rest)}>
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

/** A bar that counts images leads to a list of rows, which is of another length. */
export const ItemCounts = ({ total, itemCounts }: Pick<RowList, "total" | "itemCounts">) =>
  itemCounts.map(({ part, items }) => {
    const words = part.map(wordsOf).join(" and ")
    return (
      <p key={`${part}`} className="note">
        {part[0]?.[0] === "size"
          ? `${counted(items, "image")} with a longer side of ${words}`
          : `${counted(items, "media item")} shared by ${words}`}
        , in {counted(total, "row")}.
      </p>
    )
  })

const SHOWN_VALUES = 7

function FacetList({ label, facet: { shares, unlisted } }: { label: Label; facet: Facet }) {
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
          {unlisted > 0 && ` of ${format.count(shares.length + unlisted - shown.length)}`}
        </button>
      )}
      {all && unlisted > 0 && (
        <div className="unlisted note">
          {counted(unlisted, "rarer value is", "rarer values are")} not listed.
          <input
            aria-label={`Another ${NAMES[label] ?? label}`}
            placeholder="Type one, then Enter"
            onKeyDown={({ key, currentTarget: field }) => {
              if (key !== "Enter" || field.value === "") return
              toggle(field.value)
              field.value = ""
            }}
          />
        </div>
      )}
    </fieldset>
  )
}

export const Facets = ({ facets }: { facets: RowList["facets"] | undefined }) => (
  <aside className="facets" aria-label="Filters">
    {facets?.source.shares.length === 0 && <p className="note">No rows to narrow down.</p>}
    {LABELS.map(
      (label) => !!facets?.[label].shares.length && <FacetList key={label} label={label} facet={facets[label]} />,
    )}
  </aside>
)
