import { ArrowLeft } from "lucide-react"
import { useEffect, useLayoutEffect } from "react"
import * as format from "../../src/format.ts"
import { useKeys } from "../keys.ts"
import { rowHref, useLocation } from "../location.ts"
import { Stepper } from "../parts/pager.tsx"
import { Labels } from "../parts/row-link.tsx"
import { Answer, Failure } from "../parts/states.tsx"
import { client, request, useApi, useStatus } from "../requests.ts"
import { noteAppearance } from "../review/marking.ts"
import { ReviewBar } from "../review/review-bar.tsx"
import { StaleNotice } from "../review/stale-notice.tsx"
import { leaveRow, listHref, step } from "../review/walk.ts"
import { Row } from "../row/row.tsx"
import { focusOnReturn } from "./list.tsx"

export function RowPage() {
  const { query, filter } = useLocation()
  const id = query.get("id") ?? ""
  const marks = useStatus().data?.marks
  const row = useApi("row", [["id", id]])
  const placed = useApi("place", [["id", id], ...filter])
  const { position, total = 0, previous, next } = placed.data ?? {}
  const { mark = null, stale = null } = placed.data?.id === id ? placed.data : {}

  const rest = [...query].filter(([key]) => key !== "id")
  useKeys({ Escape: leaveRow })
  useEffect(() => focusOnReturn({ id }), [id])
  const loaded = row.isSuccess && !row.isPlaceholderData
  useLayoutEffect(() => {
    if (loaded) noteAppearance(id)
  }, [id, loaded])
  useEffect(() => {
    if (next && loaded) client.prefetchQuery(request("row", [["id", next]]))
  }, [next, loaded])

  return (
    <div className="stack" data-row={id}>
      <div className="toolbar">
        <a className="button" href={listHref(filter, placed.data)} title="Back to the list">
          <ArrowLeft />
        </a>
        <div className="chips grow">
          <h1 className="id">{id}</h1>
          {loaded && <Labels row={row.data.summary} />}
        </div>
        <Stepper
          noun="row"
          label={
            position ? `${format.count(position)} of ${format.count(total)}${filter.length ? " filtered" : ""}` : ""
          }
          previous={previous ? rowHref(previous, rest) : undefined}
          next={next ? rowHref(next, rest) : undefined}
          step={step}
        />
      </div>
      {marks && <ReviewBar id={id} mark={mark} isStale={stale !== null} />}
      {stale && <StaleNotice stale={stale} />}
      {placed.error && !row.error && <Failure message={placed.error.message} />}
      <Answer of={row}>{(answer) => <Row key={answer.summary.id} row={answer} />}</Answer>
    </div>
  )
}
