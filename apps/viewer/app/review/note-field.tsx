import type { Mark } from "@trajmill/model/marks"
import { type ReactElement, useEffect, useReducer, useRef, useState } from "react"
import { flushSync } from "react-dom"
import { LONGEST_NOTE } from "../../src/api.ts"
import { useKeys } from "../keys.ts"
import { saveNote } from "./marking.ts"
import { currentRecent, noteTarget, updateRecent, useRecent } from "./recent.ts"
import { draftNotes } from "./saving.ts"

/** A note that is being typed. It stays with its row while the page moves on. */
interface Writing {
  readonly id: string
  readonly text: string
}

/** `id` and `mark` are those of the row on screen. Enter saves the note, and Escape drops what was typed. */
export function NoteField({ id, mark }: { id: string; mark: Mark | null }): ReactElement {
  const field = useRef<HTMLInputElement>(null)
  const [writing, setWriting] = useState<Writing>()
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useRecent()

  function noteOf(rowId: string): string {
    const saved = rowId === id ? mark : currentRecent().markings.findLast((one) => one.mark.id === rowId)?.mark
    return draftNotes.get(rowId) ?? saved?.note ?? ""
  }

  function begin(rowId: string): void {
    flushSync(() => setWriting({ id: rowId, text: noteOf(rowId) }))
    field.current?.focus()
  }
  useKeys({ n: () => begin(noteTarget(id)) })

  // Whoever has begun to read the row on screen means that row.
  useEffect(() => {
    const listening = new AbortController()
    const turnToRow = (): unknown => currentRecent().awaitsNote && updateRecent({ awaitsNote: undefined })
    addEventListener("scroll", () => scrollY > 0 && turnToRow(), listening)
    addEventListener("click", ({ target }) => (target as Element).closest("[aria-busy]") && turnToRow(), listening)
    return () => listening.abort()
  }, [])

  function end(): void {
    // The field keeps the focus while another window is in front, and the note then goes on.
    if (document.activeElement === field.current) return
    setWriting(undefined)
    updateRecent({ awaitsNote: undefined })
    if (!writing || writing.text === noteOf(writing.id)) return
    draftNotes.set(writing.id, writing.text)
    saveNote(writing.id).then(redraw)
  }

  return (
    <label className="search">
      {writing && writing.id !== id && (
        <span className="chip" data-tone="accent">
          for {writing.id}
        </span>
      )}
      <input
        ref={field}
        aria-label="Note"
        placeholder="A note, saved with the mark"
        maxLength={LONGEST_NOTE}
        value={writing?.text ?? noteOf(id)}
        onFocus={() => writing || setWriting({ id, text: noteOf(id) })}
        onChange={(event) => setWriting({ id: writing?.id ?? id, text: event.target.value })}
        onBlur={end}
        onKeyDown={({ key, nativeEvent, currentTarget }) => {
          if (nativeEvent.isComposing) return
          if (key === "Escape") flushSync(() => setWriting(undefined))
          if (key === "Enter" || key === "Escape") currentTarget.blur()
        }}
      />
      {!writing && draftNotes.get(id) && !mark && <span className="note">not saved until marked</span>}
      {noteTarget(id) === id && <kbd>n</kbd>}
    </label>
  )
}
