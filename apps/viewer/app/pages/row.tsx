import { counted } from "@trajmill/model/finding"
import { ArrowLeft } from "lucide-react"
import { useEffect, useState } from "react"
import type { ShownRow } from "../../src/api.ts"
import * as format from "../../src/format.ts"
import { useKeys } from "../keys.ts"
import { rowHref, useLocation } from "../location.ts"
import { Stepper } from "../parts/pager.tsx"
import { Labels, mediaOf, tokensName } from "../parts/row-link.tsx"
import { Answer, Failure, Notice } from "../parts/states.tsx"
import { client, request, useApi, useStatus } from "../requests.ts"
import { ReviewBar } from "../review/review-bar.tsx"
import { leaveRow, listHref, step } from "../review/walk.ts"
import { Conversation } from "../row/conversation.tsx"
import { Inspector } from "../row/inspector.tsx"
import { JudgePanel } from "../row/judge.tsx"
import { type Inspected, RowContext } from "../row/picture.tsx"
import { Schemas, schemaTextsOf } from "../row/schemas.tsx"
import { Trainer } from "../row/trainer.tsx"
import { focusOnReturn } from "./list.tsx"

function Row({ row }: { row: ShownRow }) {
  const { query, filter } = useLocation()
  const [inspected, inspect] = useState<Inspected>()
  const { summary, targets } = row
  const view = query.get("view")
  const tools = schemaTextsOf(row.tools).length
  const tabs = [
    [null, summary.kind === "task" ? "Task" : "Conversation"],
    ["trainer", "As the trainer sees it"],
    ["tools", "Tool schemas"],
  ] as const
  const figures = [
    counted(summary.turns, "turn"),
    counted(summary.calls.length, "call"),
    mediaOf(summary),
    `≈ ${format.count(summary.tokens)} ${tokensName(summary)}`,
    `licence ${row.licence ?? "unknown"}`,
  ]
  return (
    <RowContext value={{ row, inspect }}>
      <div className="stack">
        <div className="toolbar underlined">
          <nav className="tabs grow" aria-label="Views">
            {tabs.map(([name, title]) => (
              <a
                key={title}
                href={rowHref(summary.id, [...filter, ["view", name]])}
                aria-current={name === view ? "page" : undefined}
              >
                {title} {name === "tools" && <span className="count">{tools}</span>}
              </a>
            ))}
          </nav>
          <span className="note">{figures.join(" · ")}</span>
        </div>
        {row.problems.map(({ code, message }) => (
          <Notice key={code + message} tone="warning" code={code}>
            {message}
          </Notice>
        ))}
        {view === "trainer" && <Trainer id={summary.id} />}
        {view === "tools" && <Schemas row={row} />}
        {view !== "trainer" && view !== "tools" && (
          <div className={targets ? "judged" : undefined}>
            <Conversation row={row} />
            {targets && <JudgePanel row={row} targets={targets} />}
          </div>
        )}
      </div>
      {inspected && <Inspector row={row} {...inspected} onClose={() => inspect(undefined)} />}
    </RowContext>
  )
}

export function RowPage() {
  const { query, filter } = useLocation()
  const id = query.get("id") ?? ""
  const marks = useStatus().data?.marks
  const row = useApi("row", [["id", id]])
  const placed = useApi("place", [["id", id], ...filter])
  const { position, total = 0, previous, next } = placed.data ?? {}

  const rest = [...query].filter(([key]) => key !== "id")
  useKeys({ Escape: leaveRow })
  useEffect(() => focusOnReturn({ id }), [id])
  const loaded = row.isSuccess && !row.isPlaceholderData
  useEffect(() => {
    if (next && loaded) client.prefetchQuery(request("row", [["id", next]]))
  }, [next, loaded])

  return (
    <div className="stack">
      <div className="toolbar">
        <a className="button" href={listHref(filter, placed.data)} title="Back to the list">
          <ArrowLeft />
        </a>
        <div className="chips grow">
          <h1 className="id">{id}</h1>
          {row.data && <Labels row={row.data.summary} />}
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
      {marks && <ReviewBar id={id} mark={placed.data?.id === id ? placed.data.mark : null} />}
      {placed.error && !row.error && <Failure message={placed.error.message} />}
      <Answer of={row}>{(answer) => <Row key={answer.summary.id} row={answer} />}</Answer>
    </div>
  )
}
