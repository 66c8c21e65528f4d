import { elementTexts, memberTexts } from "@trajmill/io/json/text"
import { Check, Copy } from "lucide-react"
import { useState } from "react"
import * as format from "../../src/format.ts"
import { canLayOut, shownJson } from "../../src/shown-json.ts"
import { Found, LongText, useHolds } from "./text.tsx"

// JSON is laid out from its text, never parsed and printed: 1.0 and large integers stay as they were written.

const INLINE_CHARACTERS = 72
const MOST_MEMBERS = 40

/** `text` must pass `canLayOut`. Strings are shown with their real line breaks. */
export function Json({ text }: { text: string }) {
  const [all, showAll] = useState(false)
  const holds = useHolds()
  const source = text.trim()
  if (source.startsWith('"')) {
    return (
      <span className="string">
        "<LongText text={JSON.parse(source)} />"
      </span>
    )
  }
  if (!/^[[{]/.test(source))
    return (
      <span className="scalar">
        <Found text={source} />
      </span>
    )

  const isList = source.startsWith("[")
  const members = isList ? [...elementTexts(source).entries()] : [...memberTexts(source)]
  const shown =
    all || (members.length > MOST_MEMBERS && holds(shownJson(source))) ? members : members.slice(0, MOST_MEMBERS)
  const inline = source.length <= INLINE_CHARACTERS && !source.includes("\\n")
  return (
    <>
      {source[0]}
      <span className={inline ? undefined : "members"}>
        {shown.map(([name, value], place) => (
          <span key={name}>
            {!isList && (
              <span className="name">
                "<Found text={`${name}`} />
                ":{" "}
              </span>
            )}
            <Json text={value} />
            {place < members.length - 1 && ", "}
          </span>
        ))}
        {shown.length < members.length && (
          <button type="button" className="link" onClick={() => showAll(true)}>
            Show {format.count(members.length - shown.length)} more
          </button>
        )}
      </span>
      {source.at(-1)}
    </>
  )
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false)
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={label}
      title={label}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      {copied ? <Check /> : <Copy />}
    </button>
  )
}

export const Code = ({ text }: { text: string }) => (
  <div className="code">{canLayOut(text) ? <Json text={text} /> : <LongText text={text} />}</div>
)
