import { CircleCheck } from "lucide-react"
import { useState } from "react"
import type { FindingList } from "../../src/api.ts"
import { type Condition, isBySourceAlone } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import { hrefOf, rowHref, useLocation } from "../location.ts"
import { FilterChips } from "../parts/filters.tsx"
import { Code, CopyButton } from "../parts/json.tsx"
import { PagedHeading, usePages } from "../parts/pager.tsx"
import { Answer, Empty } from "../parts/states.tsx"
import { useApi, useStatus } from "../requests.ts"

function SourceRow({ number }: { number: number }) {
  return (
    <Answer of={useApi("source-row", [["finding", number]])}>
      {(row) =>
        "text" in row ? (
          <div className="copyable">
            <CopyButton text={row.text} label="Copy the source row" />
            <Code text={row.text} />
            {row.cut && <p className="note">The row is longer; this is its start.</p>}
          </div>
        ) : (
          <p className="note">{row.unavailable}</p>
        )
      }
    </Answer>
  )
}

function FindingCard({ finding, first }: { finding: FindingList["findings"][number]; first: boolean }) {
  const { code, severity, message, source, file, row, line, id, field, number, kept } = finding
  const [open, setOpen] = useState(first && !kept)
  const place = [source, file, line ? `line ${line}` : row && `row ${row}`, field].filter(Boolean)
  return (
    <article className="card finding">
      <div className="chips">
        <span className="chip" data-tone={severity}>
          {code}
        </span>
        {id !== null && <code className="id">{kept ? <a href={rowHref(id)}>{id}</a> : id}</code>}
        <span className="note place">{place.join(" · ")}</span>
      </div>
      <p className="prose">{message}</p>
      {row !== null && (
        <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Source row</summary>
          {open && <SourceRow number={number} />}
        </details>
      )}
    </article>
  )
}

function NoFindings({ filter, severity, code }: { filter: Condition[]; severity: string; code: string | null }) {
  const none = (title: string) => <Empty icon={CircleCheck} title={title} />
  if (severity === "error" && !isBySourceAlone(filter))
    return <Empty title="Rejects can be filtered only by source">A rejected row has no other labels.</Empty>
  if (filter.length > 0) return none("The rows of this filter have none")
  if (code) return none("No finding has this code")
  return none(severity === "error" ? "No row was rejected" : "No warnings")
}

const SEVERITIES = [
  ["error", "Rejects"],
  ["warning", "Warnings"],
] as const

export function FindingsPage() {
  const { query, filter } = useLocation()
  const mediaRead = useStatus().data?.mediaRead
  const severity = query.get("severity") ?? "error"
  const code = query.get("code")
  const chosen = [...filter, ["severity", severity], ["code", code]] as const
  const list = useApi("findings", [...chosen, ["page", query.get("page")]])
  const pages = usePages(list.data ?? {}, chosen)
  const link = (of: string, only: string | null, count: number) => (
    <a
      key={only}
      href={hrefOf("/findings", [...filter, ["severity", of === "error" ? null : of], ["code", only]])}
      aria-current={of === severity && only === code ? "page" : undefined}
    >
      <span className="label">{only ?? "All"}</span> <span className="note">{format.count(count)}</span>
    </a>
  )
  return (
    <div className="listing">
      <aside className="facets" aria-label="Codes">
        {SEVERITIES.map(([of, title]) => {
          const codes = list.data?.codes.filter((one) => one.severity === of) ?? []
          return (
            <fieldset key={of}>
              <legend>{title}</legend>
              {link(
                of,
                null,
                codes.reduce((sum, one) => sum + one.count, 0),
              )}
              {codes.map((one) => link(of, one.code, one.count))}
            </fieldset>
          )
        })}
      </aside>
      <div className="stack">
        <PagedHeading title={severity === "error" ? "Rejects" : "Warnings"} pages={pages}>
          {severity === "error" ? "An error keeps its row out of the dataset." : "A warning keeps its row."}
          {!mediaRead && " Media has not been read, so damage inside it is not listed."}
        </PagedHeading>
        <FilterChips searched={list.data?.searched} />
        <Answer of={list}>
          {({ findings }) => (
            <div className="stack">
              {[...findings.entries()].map(([place, finding]) => (
                <FindingCard key={`${mediaRead} ${place} ${finding.number}`} finding={finding} first={place === 0} />
              ))}
              {findings.length === 0 && <NoFindings filter={filter} severity={severity} code={code} />}
            </div>
          )}
        </Answer>
      </div>
    </div>
  )
}
