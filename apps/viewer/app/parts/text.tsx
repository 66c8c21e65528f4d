import { useMemo, useState } from "react"
import * as format from "../../src/format.ts"
import { phraseOf } from "../../src/phrase.ts"
import { useLocation } from "../location.ts"

function usePhrase() {
  const typed = useLocation().query.get("q")
  return useMemo(() => phraseOf(typed), [typed])
}

/** Tells whether a text has what was searched for, and so must not be folded away. */
export function useHolds() {
  const phrase = usePhrase()
  return (text: string) => phrase?.test(text) ?? false
}

/** Text from the data, with what was searched for picked out. */
export function Found({ text }: { text: string }) {
  const phrase = usePhrase()
  if (!phrase) return text
  return [...text.split(phrase).entries()].map(([place, piece]) =>
    place % 2 ? <mark key={place}>{piece}</mark> : piece,
  )
}

const MOST_CHARACTERS = 1600
const MOST_LINES = 20

/** Long text is cut short until asked for, unless the rest holds what was searched for. */
export function LongText({ text, most = MOST_CHARACTERS }: { text: string; most?: number }) {
  const holds = useHolds()
  const [whole, showWhole] = useState(false)
  const start = text.slice(0, most).split("\n").slice(0, MOST_LINES).join("\n")
  const rest = text.slice(start.length)
  if (whole || rest.length < 200 || (holds(start) ? holds(rest) : holds(text))) return <Found text={text} />
  return (
    <>
      <Found text={start} />…{" "}
      <button type="button" className="link" onClick={() => showWhole(true)}>
        Show {format.count(rest.length)} more characters
      </button>
    </>
  )
}
