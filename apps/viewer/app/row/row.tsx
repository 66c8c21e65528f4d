import { counted } from "@trajmill/model/finding"
import { byKind } from "@trajmill/model/pairs"
import { type ReactNode, useState } from "react"
import type { ShownRow } from "../../src/api.ts"
import * as format from "../../src/format.ts"
import { rowHref, useLocation } from "../location.ts"
import { mediaOf, tokensName } from "../parts/row-link.tsx"
import { Answer, Notice } from "../parts/states.tsx"
import { namesOf, useApi } from "../requests.ts"
import { Changes } from "./changes.tsx"
import { Conversation } from "./conversation.tsx"
import { FoundPanel } from "./found.tsx"
import { Inspector } from "./inspector.tsx"
import { JudgePanel } from "./judge.tsx"
import { LeftOutNotice } from "./left-out.tsx"
import { type Inspected, RowContext } from "./picture.tsx"
import { Schemas, schemaTextsOf } from "./schemas.tsx"
import { Trainer } from "./trainer.tsx"

function Content({ row }: { row: ShownRow }) {
  const [inspected, inspect] = useState<Inspected>()
  const { targets } = row
  return (
    <RowContext value={{ row, inspect }}>
      <div className={targets ? "judged" : undefined}>
        <Conversation row={row} />
        {targets && <JudgePanel row={row} targets={targets} />}
      </div>
      {inspected && <Inspector row={row} {...inspected} onClose={() => inspect(undefined)} />}
    </RowContext>
  )
}

const Before = ({ id }: { id: string }) => (
  <Answer of={useApi("row", namesOf({ id, isBefore: true }))}>{(row) => <Content row={row} />}</Answer>
)

interface View {
  readonly name: string
  readonly title: ReactNode
  readonly content: ReactNode
}

function viewsOf(row: ShownRow): [View, ...View[]] {
  const { id, kind, isChanged, filtered } = row.summary
  const content = {
    name: "content",
    title: byKind(kind, { trajectory: "Conversation", task: "Task", pair: "Pair" }),
    content: <Content row={row} />,
  }
  const tools = (
    <>
      Tool schemas <span className="count">{schemaTextsOf(row.tools).length}</span>
    </>
  )
  const others = [
    { name: "trainer", title: "As the trainer sees it", content: <Trainer id={id} writtenFor={row.writtenFor} /> },
    { name: "tools", title: tools, content: <Schemas row={row} /> },
  ]
  const changes = { name: "changes", title: "Changes", content: <Changes id={id} /> }
  // The steps before the one that left the row out may have changed it, although that state was not kept.
  if (!isChanged) return filtered?.step ? [content, changes, ...others] : [content, ...others]
  return [
    changes,
    { name: "before", title: "Before", content: <Before id={id} /> },
    { ...content, title: "After" },
    ...others,
  ]
}

function lossOf({ messages, weights }: ShownRow) {
  const own = weights.filter((_, at) => messages[at]?.role === "assistant")
  return (
    own.length > 0 &&
    `loss on ${own.filter((parts) => parts.some(Boolean)).length} of ${counted(own.length, "assistant turn")}`
  )
}

export function Row({ row }: { row: ShownRow }) {
  const { query, filter } = useLocation()
  const { summary } = row
  const views = viewsOf(row)
  const named = (wanted: string | null): View | undefined => views.find(({ name }) => name === wanted)
  // An answer about a row is read beside the row itself.
  const usual = (row.found.length > 0 && named("content")) || views[0]
  const view = named(query.get("view")) ?? usual
  const figures = [
    counted(summary.turns, "turn"),
    lossOf(row),
    counted(summary.calls.length, "call"),
    mediaOf(summary),
    `≈ ${format.count(summary.tokens)} ${tokensName(summary)}`,
    `licence ${row.licence ?? "unknown"}`,
  ]
  // The reason's detail says the same.
  const problems = row.problems.filter(({ code }) => code !== "step-left-out" || !summary.filtered?.detail)
  return (
    <div className="stack">
      <div className="toolbar underlined">
        <nav className="tabs grow" aria-label="Views">
          {views.map(({ name, title }) => (
            <a
              key={name}
              href={rowHref(summary.id, [...filter, ["view", name === usual.name ? null : name]])}
              aria-current={name === view.name ? "page" : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <span className="note">{figures.filter(Boolean).join(" · ")}</span>
      </div>
      {summary.filtered && <LeftOutNotice why={summary.filtered} />}
      {problems.map(({ code, message }) => (
        <Notice key={code + message} tone="warning" code={code}>
          {message}
        </Notice>
      ))}
      {row.found.length > 0 ? (
        <div className="with-found">
          <FoundPanel found={row.found} />
          <div>{view.content}</div>
        </div>
      ) : (
        view.content
      )}
    </div>
  )
}
