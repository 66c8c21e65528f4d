import type { Part } from "@trajmill/model/trajectory"
import { createContext, use } from "react"
import { LongText, useHolds } from "../parts/text.tsx"
import { Picture, RowContext } from "./picture.tsx"
import { Video } from "./video.tsx"

export const Unfolded = createContext(false)

/** Text that shows its first line until it is opened. */
export function Fold({ title, text, open }: { title: string; text: string; open: boolean }) {
  const found = useHolds()(text)
  return (
    <details key={`${open}`} className="fold" open={open || found}>
      <summary>
        {title} <span className="gist">{text.slice(0, 240)}</span>
      </summary>
      <p className="prose">
        <LongText text={text} />
      </p>
    </details>
  )
}

/** Anything in a message but a call. */
export function PartView({ part }: { part: Part }) {
  const { row } = use(RowContext)
  const unfolded = use(Unfolded)
  if (part.type === "tool_call") return null
  if ("text" in part) {
    const text = part.text.replace(/^\s*\n/, "").trimEnd()
    if (part.type === "reasoning") return <Fold title="Reasoning" text={text} open={unfolded} />
    return (
      text && (
        <p className="prose">
          <LongText text={text} />
        </p>
      )
    )
  }
  if (part.type === "video") return <Video slot={part.media} />
  const frame = row.media[part.media]?.frame_index ?? null
  const isTarget = row.targets?.frames?.some((target) => target.frame_index === frame)
  const caption = frame === null ? undefined : `Frame ${frame}${isTarget ? " · target" : ""}`
  return (
    <span className="slot" data-tone={isTarget ? "judge" : undefined}>
      <Picture slot={part.media} caption={caption} />
    </span>
  )
}

export const Parts = ({ parts }: { parts: ReadonlyArray<Part> }) => (
  <div className="parts">
    {[...parts.entries()].map(([place, part]) => (
      <PartView key={place} part={part} />
    ))}
  </div>
)
