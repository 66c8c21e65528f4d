import { QueryClientProvider } from "@tanstack/react-query"
import { useEffect } from "react"
import { createRoot } from "react-dom/client"
import * as format from "../../src/format.ts"
import { followLink, useLocation } from "../location.ts"
import { Boundary } from "../parts/boundary.tsx"
import { Header } from "../parts/header.tsx"
import { Empty, Failure, Loading } from "../parts/states.tsx"
import { client, useWatchedStatus } from "../requests.ts"
import { UnsavedMarks } from "../review/unsaved.tsx"
import { FindingsPage } from "./findings.tsx"
import { ListPage } from "./list.tsx"
import { OverviewPage } from "./overview.tsx"
import { RowPage } from "./row.tsx"
import { SharedPage } from "./shared.tsx"

const PAGES = new Map([
  ["/", OverviewPage],
  ["/rows", ListPage],
  ["/row", RowPage],
  ["/shared", SharedPage],
  ["/findings", FindingsPage],
])

const NoPage = () => <Empty title="There is no such page" />

function App() {
  const { path, query } = useLocation()
  const { data: status, error } = useWatchedStatus()
  const Page = PAGES.get(path) ?? NoPage
  const title = [query.get("id"), status?.title, "trajmill"].filter(Boolean).join(" · ")
  useEffect(() => {
    document.title = title
  }, [title])

  const share = status?.work?.share
  return (
    <>
      <Header status={status} />
      <main className="page">
        {status?.marks && <UnsavedMarks marks={status.marks} />}
        {status?.renewal && (
          <p className="notice renewal" role="status" data-tone="warning">
            {status.renewal}
          </p>
        )}
        {status?.counts && path !== "/row" && status.notes.length > 0 && (
          <aside className="notice notes" aria-label="About this export">
            {status.notes.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </aside>
        )}
        {error && <Failure message={error.message} />}
        {status?.counts && (
          <Boundary resetBy={`${path}?${query}`}>
            <Page />
          </Boundary>
        )}
        {!status?.counts && !error && status?.work !== null && (
          <Loading label={status?.work?.label}>
            {typeof share === "number" && <progress value={share}>{format.percent(share, 1)}</progress>}
          </Loading>
        )}
      </main>
    </>
  )
}

document.addEventListener("click", followLink)
createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={client}>
    <Boundary>
      <App />
    </Boundary>
  </QueryClientProvider>,
)
