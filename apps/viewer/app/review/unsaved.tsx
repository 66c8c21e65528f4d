import type { Status } from "../../src/api.ts"
import { rowHref } from "../location.ts"
import { client, request } from "../requests.ts"
import { discard, save, type Unsaved, useUnsaved } from "./saving.ts"

/** A reviewer who has been told of another mark on the row means to replace it. */
async function saveAgain({ mark, seen, isContested }: Unsaved) {
  const place = isContested && (await client.fetchQuery(request("place", [["id", mark.id]])).catch(() => undefined))
  await save(mark, place ? place.mark : seen)
}

/** What has not reached the file of marks. It stays on every page until it has, or is given up. */
export function UnsavedMarks({ marks: { file, problem } }: { marks: NonNullable<Status["marks"]> }) {
  const unsaved = useUnsaved().filter((one) => one.file === file)
  if (unsaved.length === 0 && problem === null) return null
  return (
    <div className="stack unsaved" role="alert" data-tone="error">
      {problem && <p className="notice">{problem}</p>}
      {unsaved.map((one) => (
        <div key={one.mark.id} className="notice toolbar">
          <strong>Not saved</strong>
          <span className="grow">
            <a className="id" href={rowHref(one.mark.id)}>
              {one.mark.id}
            </a>{" "}
            as {one.mark.mark ?? "unmarked"}
            {one.mark.note && ` (${one.mark.note})`}. {one.reason}
          </span>
          <button type="button" className="button" onClick={() => saveAgain(one)}>
            Save it
          </button>
          <button type="button" className="button" onClick={() => discard(one)}>
            Give it up
          </button>
        </div>
      ))}
    </div>
  )
}
