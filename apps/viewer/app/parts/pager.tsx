import { ChevronLeft, ChevronRight } from "lucide-react"
import { PAGE_SIZE } from "../../src/api.ts"
import * as format from "../../src/format.ts"
import { hrefOf, navigate, type Pairs, useKeys, useLocation } from "../location.ts"

/** Two links, which the left and right arrow keys follow too. */
export function Stepper(props: { noun: string; label: string; previous?: string; next?: string }) {
  const { noun, label, previous, next } = props
  useKeys({ ArrowLeft: () => previous && navigate(previous), ArrowRight: () => next && navigate(next) })
  return (
    <div className="stepper">
      <span className="note">{label}</span>
      <a className="button" href={previous} title={`Previous ${noun}`}>
        <ChevronLeft />
      </a>
      <a className="button" href={next} title={`Next ${noun}`}>
        <ChevronRight />
      </a>
    </div>
  )
}

export function usePages({ page = 1, total = 0 }: { page?: number; total?: number }, rest: Pairs) {
  const { path } = useLocation()
  const to = (other: number) => hrefOf(path, [...rest, ["page", other > 1 ? other : null]])
  const shown = format.range({ from: (page - 1) * PAGE_SIZE + 1, to: Math.min(total, page * PAGE_SIZE) })
  return {
    noun: "page",
    label: total > 0 ? `${shown} of ${format.count(total)}` : "",
    previous: page > 1 ? to(page - 1) : undefined,
    next: page * PAGE_SIZE < total ? to(page + 1) : undefined,
  }
}
