import type { ReactElement } from "react"
import type { StaleMark } from "../../src/api.ts"
import { rowHref } from "../location.ts"

/** Tells of a mark that has this row's id and was made for another. */
export function StaleNotice({ stale: { mark, movedTo } }: { stale: StaleMark }): ReactElement {
  return (
    <p className="notice" role="status" data-tone="warning">
      <strong>Stale mark.</strong> Another row had this id when it was marked {mark.mark}
      {mark.note && ` (${mark.note})`}.{" "}
      {movedTo === null ? (
        "That row has changed or is gone."
      ) : (
        <>
          That row is now{" "}
          <a className="id" href={rowHref(movedTo)}>
            {movedTo}
          </a>{" "}
          and needs a mark of its own.
        </>
      )}{" "}
      A run that uses the stale mark stops, until you mark this row or unmark it.
    </p>
  )
}
