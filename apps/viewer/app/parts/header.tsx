import { Keyboard, Moon, Sun } from "lucide-react"
import { Fragment, useLayoutEffect, useState, useSyncExternalStore } from "react"
import type { Status } from "../../src/api.ts"
import { isOfFiltered } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import { kept } from "../kept.ts"
import { useKeys } from "../keys.ts"
import { hrefOf, useLocation } from "../location.ts"
import { Dialog } from "./dialog.tsx"
import { goToSearch } from "./search-box.tsx"
import { Spinner } from "./states.tsx"

const SHORTCUTS = [
  [["/"], "Search the rows"],
  [["↑", "↓"], "Move through the list"],
  [["Enter"], "Open the row"],
  [["←", "→"], "Previous or next row, page or frame"],
  [["Esc"], "Back to the list"],
  [["g", "b"], "With --marks: mark the row good or bad, and move on"],
  [["n"], "Write a note: for the row just marked, or else for this one"],
  [["z"], "Undo the last mark, and go back to its row"],
  [["u"], "Unmark this row"],
  [["[", "]"], "Under Changes: previous or next step"],
  [["r"], "Fold or unfold all reasoning"],
  [["+", "-", "0", "1"], "Zoom the enlarged image: in, out, to fit, to actual size"],
  [["?"], "Show these keys"],
] as const

const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)")

function followSystem(notify: () => void) {
  SYSTEM_DARK.addEventListener("change", notify)
  return () => SYSTEM_DARK.removeEventListener("change", notify)
}

function ThemeButton() {
  const systemDark = useSyncExternalStore(followSystem, () => SYSTEM_DARK.matches)
  const [chosen, choose] = useState(() => kept.get("theme"))
  const dark = chosen ? chosen === "dark" : systemDark
  useLayoutEffect(() => {
    if (!chosen) return
    document.documentElement.dataset.theme = chosen
    kept.set("theme", chosen)
  }, [chosen])
  const other = dark ? "light" : "dark"
  const label = `Use the ${other} theme`
  return (
    <button type="button" className="button quiet" aria-label={label} title={label} onClick={() => choose(other)}>
      {dark ? <Sun /> : <Moon />}
    </button>
  )
}

export function Header({ status }: { status: Status | undefined }) {
  const { path, query, filter } = useLocation()
  const [helping, help] = useState(false)
  useKeys({ "?": () => help(true), "/": goToSearch })
  const { counts, work, title } = status ?? {}
  const isFiltered = isOfFiltered(query)
  const ofKept = isFiltered ? [] : filter
  const current = (...paths: string[]) => (paths.includes(path) ? "page" : undefined)
  return (
    <header className="top">
      <a className="brand" href="/">
        <img src="/icon.svg" alt="" />
        trajmill
      </a>
      <span className="dataset" title={title}>
        {title}
      </span>
      <nav className="tabs" aria-label="Pages">
        <a href={hrefOf("/", filter)} aria-current={current("/")}>
          Overview
        </a>
        <a href={hrefOf("/rows", ofKept)} aria-current={isFiltered ? undefined : current("/rows", "/row")}>
          Rows {counts && <span className="count">{format.count(counts.rows)}</span>}
        </a>
        {typeof counts?.filtered === "number" && (
          <a
            href={hrefOf("/rows", isFiltered ? filter : [["filtered", "yes"]])}
            aria-current={isFiltered ? current("/rows", "/row") : undefined}
          >
            Filtered <span className="count">{format.count(counts.filtered)}</span>
          </a>
        )}
        <a href={hrefOf("/shared", filter)} aria-current={current("/shared")}>
          Shared
        </a>
        <a href="/findings" aria-current={current("/findings")}>
          Rejects{" "}
          {counts && (
            <span className="count" data-tone={counts.rejected > 0 ? "error" : undefined}>
              {format.count(counts.rejected)}
            </span>
          )}
        </a>
      </nav>
      <span className="work note" role="status">
        {work && counts && (
          <>
            <Spinner /> {work.label} {work.share !== null && format.percent(work.share, 1)}
          </>
        )}
      </span>
      <button type="button" className="button quiet" aria-label="Keys" title="Keys" onClick={() => help(true)}>
        <Keyboard />
      </button>
      <ThemeButton />
      {helping && (
        <Dialog title="Keys" onClose={() => help(false)}>
          <dl className="pairs">
            {SHORTCUTS.map(([keys, action]) => (
              <Fragment key={action}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{action}</dd>
              </Fragment>
            ))}
          </dl>
        </Dialog>
      )}
    </header>
  )
}
