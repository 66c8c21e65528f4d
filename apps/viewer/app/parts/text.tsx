import { useState } from "react"
import * as format from "../../src/format.ts"
import { useLocation } from "../location.ts"

/** Text from the data, with what was searched for picked out. */
export function Found({ text }: { text: string }) {
  const wanted = useLocation().query.get("q")?.trim()
  if (!wanted) return text
  const pattern = wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")
  const pieces = [...text.split(new RegExp(`(${pattern})`, "i")).entries()]
  return pieces.map(([place, piece]) => (place % 2 ? <mark key={place}>{piece}</mark> : piece))
}

const [MOST_CHARACTERS, MOST_LINES] = [1600, 20]

export function holds(text: string, wanted: string | null): boolean {
  return !!wanted?.trim() && text.toLowerCase().includes(wanted.trim().toLowerCase())
}

/** Long text is cut short until asked for, unless the rest holds what was searched for. */
export function LongText({ text }: { text: string }) {
  const { query } = useLocation()
  const [whole, showWhole] = useState(false)
  const start = text.slice(0, MOST_CHARACTERS).split("\n").slice(0, MOST_LINES).join("\n")
  const rest = text.slice(start.length)
  if (whole || rest.length < 200 || holds(rest, query.get("q"))) return <Found text={text} />
  return (
    <>
      <Found text={start} />…{" "}
      <button type="button" className="link" onClick={() => showWhole(true)}>
        Show {format.count(rest.length)} more characters
      </button>
    </>
  )
}
