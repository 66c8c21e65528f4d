import { counted } from "@trajmill/model/finding"
import { Play } from "lucide-react"
import { printSlot } from "../../src/filter.ts"
import { hrefOf, useLocation } from "../location.ts"
import { FilterChips } from "../parts/filters.tsx"
import { PagedHeading, usePages } from "../parts/pager.tsx"
import { Thumbnail } from "../parts/row-link.tsx"
import { Answer, Empty } from "../parts/states.tsx"
import { useApi, useStatus } from "../requests.ts"

export function SharedPage() {
  const { query, filter } = useLocation()
  const mediaRead = useStatus().data?.mediaRead
  const list = useApi("shared", [...filter, ["page", query.get("page")]])
  const pages = usePages(list.data ?? {}, filter)
  return (
    <div className="stack">
      <PagedHeading title="Shared media" pages={pages}>
        Each of these is in several rows of the dataset.
        {!mediaRead && " Copies under other names are found once the media has been read."}
      </PagedHeading>
      <FilterChips searched={list.data?.searched} />
      <Answer of={list}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="No two rows share any" />
          ) : (
            <nav className="gallery" aria-label="Shared media">
              {items.map(({ id, slot, rows, sources, isVideo }) => (
                <a key={printSlot(id, slot)} className="card" href={hrefOf("/rows", [["image", printSlot(id, slot)]])}>
                  <span className="cover">
                    {isVideo ? <Play aria-label="A video" /> : <Thumbnail row={{ id }} slot={slot} />}
                  </span>
                  <strong>{counted(rows, "row")}</strong>
                  <span className="note">{sources.join(" + ")}</span>
                </a>
              ))}
            </nav>
          )
        }
      </Answer>
    </div>
  )
}
