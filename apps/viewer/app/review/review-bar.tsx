import type { Mark } from "@trajmill/model/marks"
import { ThumbsDown, ThumbsUp } from "lucide-react"
import { useReducer, useRef } from "react"
import { LONGEST_NOTE } from "../../src/api.ts"
import { useKeys } from "../keys.ts"
import { draftNotes } from "./saving.ts"
import { markRow, saveNote } from "./walk.ts"

const CHOICES = [
  { mark: "good", name: "Good", key: "g", tone: "good", Icon: ThumbsUp },
  { mark: "bad", name: "Bad", key: "b", tone: "error", Icon: ThumbsDown },
] as const

// A key that is held down must not mark rows that nobody has seen.
const once = (mark: Mark["mark"]) => (event: KeyboardEvent) => event.repeat || markRow(mark)

export function ReviewBar({ id, mark, isStale }: { id: string; mark: Mark | null; isStale: boolean }) {
  const field = useRef<HTMLInputElement>(null)
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useKeys({ g: once("good"), b: once("bad"), u: once(null), n: () => field.current?.focus() })
  const draft = draftNotes.get(id)
  return (
    <section className="review toolbar" aria-label="Review">
      {CHOICES.map((choice) => (
        <button
          key={choice.mark}
          type="button"
          className="button"
          data-tone={choice.tone}
          aria-pressed={mark?.mark === choice.mark}
          onClick={() => markRow(choice.mark)}
        >
          <choice.Icon /> {choice.name} <kbd>{choice.key}</kbd>
        </button>
      ))}
      <label className="search">
        <input
          ref={field}
          aria-label="Note"
          placeholder="A note, saved with the mark"
          maxLength={LONGEST_NOTE}
          value={draft ?? mark?.note ?? ""}
          onChange={(event) => {
            draftNotes.set(id, event.target.value)
            redraw()
          }}
          onBlur={() => draftNotes.has(id) && saveNote(id)}
          onKeyDown={({ key, nativeEvent, currentTarget }) => {
            if ((key === "Enter" || key === "Escape") && !nativeEvent.isComposing) currentTarget.blur()
          }}
        />
        {draft && !mark && <span className="note">not saved until marked</span>}
        <kbd>n</kbd>
      </label>
      <button type="button" className="button" disabled={!mark && !isStale} onClick={() => markRow(null)}>
        Unmark <kbd>u</kbd>
      </button>
    </section>
  )
}
