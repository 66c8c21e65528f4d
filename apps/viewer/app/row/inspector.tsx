import { counted } from "@trajmill/model/finding"
import { Fragment } from "react"
import type { ShownRow } from "../../src/api.ts"
import { printSlot } from "../../src/filter.ts"
import * as format from "../../src/format.ts"
import { hrefOf, rowHref } from "../location.ts"
import { Dialog } from "../parts/dialog.tsx"
import { RowLink } from "../parts/row-link.tsx"
import { Answer } from "../parts/states.tsx"
import { mediaUrl, namesOf, useApi, useStatus } from "../requests.ts"
import type { Inspected } from "./picture.tsx"
import { Zoomable } from "./zoom.tsx"

const SHOWN_USES = 8

function Uses({ id, slot }: { id: string; slot: number }) {
  const filter = [["image", printSlot(id, slot)]] as const
  const mediaRead = useStatus().data?.mediaRead
  return (
    <Answer of={useApi("rows", filter)}>
      {({ rows, total }) => (
        <section className="uses" aria-label="Other rows">
          <h3>{total > 1 ? `Also used by ${counted(total - 1, "other row")}` : "No other row uses it"}</h3>
          {!mediaRead && <p className="note">Copies under other names are found once the media has been read.</p>}
          {rows
            .filter((other) => other.id !== id)
            .slice(0, SHOWN_USES)
            .map((other) => (
              <RowLink key={other.id} row={other} href={rowHref(other.id, filter)} />
            ))}
          {total > 1 && (
            <a className="link" href={hrefOf("/rows", filter)}>
              List all {format.count(total)} rows
            </a>
          )}
        </section>
      )}
    </Answer>
  )
}

export function Inspector({ row, slot, marks, onClose }: Inspected & { row: ShownRow; onClose: () => void }) {
  const { id } = row.summary
  const item = row.media[slot]
  const facts = useApi("facts", namesOf(row.summary, slot)).data
  const known = Object.entries({
    Path: item?.path,
    Frame: item?.frame_index,
    Pixels: facts?.width && `${facts.width} × ${facts.height}`,
    File: facts && `${facts.mime}, ${format.bytes(facts.bytes)}`,
    "SHA-256": facts?.sha256,
  }).filter(([, value]) => value !== null && value !== undefined)
  return (
    <Dialog title={`Media item ${slot + 1} of ${row.media.length}`} className="inspector" onClose={onClose}>
      <Zoomable slot={slot} marks={marks} />
      <div className="stack side">
        <dl className="pairs">
          {known.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>
                <code>{value}</code>
              </dd>
            </Fragment>
          ))}
        </dl>
        <a className="link" href={mediaUrl(row.summary, slot)} target="_blank" rel="noreferrer">
          Open the original
        </a>
        {!row.summary.isBefore && <Uses id={id} slot={slot} />}
      </div>
    </Dialog>
  )
}
