import { ChevronLeft, ChevronRight } from "lucide-react"
import type { ReactNode } from "react"
import { PAGE_SIZE } from "../../src/api.ts"
import * as format from "../../src/format.ts"
import { useKeys } from "../keys.ts"
import { hrefOf, isPlainClick, navigate, type Pairs, useLocation } from "../location.ts"

interface Steps {
  readonly noun: string
  readonly label: string
  readonly previous?: string
  readonly next?: string
  /** Goes on from where the last step led, which the links do only once that has loaded. */
  step(to: "previous" | "next"): unknown
}

/** Two links, which the left and right arrow keys follow too. */
export function Stepper({ noun, label, previous, next, step }: Steps) {
  useKeys({ ArrowLeft: () => step("previous"), ArrowRight: () => step("next") })
  const link = (to: "previous" | "next", href: string | undefined, Icon: typeof ChevronLeft, title: string) => (
    <a
      className="button"
      href={href}
      title={`${title} ${noun}`}
      onClick={(event) => {
        if (!isPlainClick(event.nativeEvent)) return
        event.preventDefault()
        step(to)
      }}
    >
      <Icon />
    </a>
  )
  return (
    <div className="stepper">
      <span className="note">{label}</span>
      {link("previous", previous, ChevronLeft, "Previous")}
      {link("next", next, ChevronRight, "Next")}
    </div>
  )
}

/** A list's title and its note, beside the way to its other pages. */
export function PagedHeading({ title, pages, children }: { title: string; pages: Steps; children: ReactNode }) {
  return (
    <div className="toolbar">
      <div className="grow">
        <h1>{title}</h1>
        <p className="note">{children}</p>
      </div>
      <Stepper {...pages} />
    </div>
  )
}

export function usePages({ page = 1, total = 0 }: { page?: number; total?: number }, rest: Pairs): Steps {
  const { path, query } = useLocation()
  const last = Math.ceil(total / PAGE_SIZE)
  const asked = Math.max(1, Math.min(last, Math.floor(Number(query.get("page"))) || 1))
  const to = (other: number) =>
    other >= 1 && other <= last ? hrefOf(path, [...rest, ["page", other > 1 ? other : null]]) : undefined
  const links = { previous: to(asked - 1), next: to(asked + 1) }
  const shown = format.range({ from: (page - 1) * PAGE_SIZE + 1, to: Math.min(total, page * PAGE_SIZE) })
  return {
    noun: "page",
    label: total > 0 ? `${shown} of ${format.count(total)}` : "",
    ...links,
    step: (side) => links[side] && navigate(links[side]),
  }
}
