import type { Mark } from "@trajmill/model/marks"
import { ThumbsDown, ThumbsUp } from "lucide-react"
import { type MouseEvent, type ReactElement, useEffect } from "react"
import { useKeys } from "../keys.ts"
import { markRow, undo } from "./marking.ts"
import { NoteField } from "./note-field.tsx"
import { noteTarget, updateRecent, useRecent } from "./recent.ts"

const CHOICES = [
  { mark: "good", name: "Good", key: "g", tone: "good", Icon: ThumbsUp },
  { mark: "bad", name: "Bad", key: "b", tone: "error", Icon: ThumbsDown },
] as const

/** A key that is held down acts once. */
const onPress = (act: () => unknown) => (event: KeyboardEvent) => event.repeat || act()

/** A double click acts once. The button gives up the focus, since Space would press it again for the next row. */
const onClick =
  (act: () => unknown) =>
  ({ detail, currentTarget }: MouseEvent<HTMLElement>): void => {
    currentTarget.blur()
    if (detail <= 1) act()
  }

/** Its line is always there, so that the row below does not jump. */
function LastMarked({ shownId }: { shownId: string }): ReactElement {
  const { markings, remark } = useRecent()
  const last = markings.at(-1)
  return (
    <div className="last-marked toolbar note" role="log" aria-label="Last marked">
      {remark && <strong>{remark}</strong>}
      {last && (
        <>
          <span>
            Last marked:{" "}
            <a className="id" href={last.href.slice(location.origin.length)}>
              {last.mark.id}
            </a>{" "}
            as {last.mark.mark ?? "unmarked"}
            {last.mark.note && ` (${last.mark.note})`}
          </span>
          <button type="button" className="link" onClick={onClick(undo)}>
            Undo <kbd>z</kbd>
          </button>
          {noteTarget(shownId) !== shownId && (
            <span>
              <kbd>n</kbd> adds a note to it
            </span>
          )}
        </>
      )}
    </div>
  )
}

export function ReviewBar({ id, mark, isStale }: { id: string; mark: Mark | null; isStale: boolean }): ReactElement {
  useKeys({
    g: onPress(() => markRow("good")),
    b: onPress(() => markRow("bad")),
    u: onPress(() => markRow(null)),
    z: onPress(undo),
  })
  useEffect(() => () => updateRecent({ awaitsNote: undefined, remark: undefined }), [])
  return (
    <>
      <section className="review toolbar" aria-label="Review">
        {CHOICES.map((choice) => (
          <button
            key={choice.mark}
            type="button"
            className="button"
            data-tone={choice.tone}
            aria-pressed={mark?.mark === choice.mark}
            onClick={onClick(() => markRow(choice.mark))}
          >
            <choice.Icon /> {choice.name} <kbd>{choice.key}</kbd>
          </button>
        ))}
        <NoteField id={id} mark={mark} />
        <button type="button" className="button" disabled={!mark && !isStale} onClick={onClick(() => markRow(null))}>
          Unmark <kbd>u</kbd>
        </button>
      </section>
      <LastMarked shownId={id} />
    </>
  )
}
