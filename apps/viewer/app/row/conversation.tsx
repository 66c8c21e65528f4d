import type { Message } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { Bot, Settings2, User } from "lucide-react"
import { type ReactNode, useState } from "react"
import type { ShownRow } from "../../src/api.ts"
import { shownJson } from "../../src/shown-json.ts"
import { useKeys } from "../keys.ts"
import { Code } from "../parts/json.tsx"
import { useHolds } from "../parts/text.tsx"
import { Exchange, type MarkedCall } from "./call.tsx"
import { Fold, PartView, Unfolded } from "./parts.tsx"

const ICONS = { system: Settings2, user: User, assistant: Bot }

// Kept from row to row, for someone who reads the reasoning of many.
let lastUnfolded = false

export function Conversation({ row }: { row: ShownRow }) {
  const [unfolded, setUnfolded] = useState(lastUnfolded)
  const holds = useHolds()
  const toggle = () => {
    lastUnfolded = !unfolded
    setUnfolded(lastUnfolded)
  }
  useKeys({ r: toggle })

  const calls = callsOf(row.messages).map(
    (call, number): MarkedCall => ({ number, call, marking: row.markings[number] ?? undefined }),
  )
  const results = new Map(row.messages.flatMap((message) => message.calls?.map((call) => [call, message]) ?? []))
  let number = 0

  const contentOf = ({ role, parts }: Message) =>
    [...parts.entries()].map(([place, part]): ReactNode => {
      if (role === "system" && part.type === "text")
        return <Fold key={place} title="Prompt" text={part.text} open={false} />
      if (part.type !== "tool_call") return <PartView key={place} part={part} />
      const own = number++
      const result = results.get(own)
      const together = result?.calls ?? [own]
      const shown = together.flatMap((one) => calls[one] ?? [])
      return together[0] === own && <Exchange key={place} calls={shown} result={result} />
    })

  const reasons = row.messages.some(({ parts }) => parts.some((part) => part.type === "reasoning"))
  return (
    <Unfolded value={unfolded}>
      <section className="conversation" aria-label="Conversation">
        {reasons && (
          <button type="button" className="link unfold" onClick={toggle}>
            {unfolded ? "Fold" : "Unfold"} all reasoning
          </button>
        )}
        {[...row.messages.entries()].map(([place, message]) => {
          if (message.role === "tool") return null
          const Icon = ICONS[message.role]
          return (
            <article key={place} className="turn" data-role={message.role}>
              <span className="avatar">
                <Icon />
              </span>
              <h3>
                {message.role} {message.loss === false && <span className="chip">masked from the loss</span>}
              </h3>
              <div className="parts">{contentOf(message)}</div>
            </article>
          )
        })}
        {row.extra !== null && (
          <details open={holds(shownJson(row.extra))}>
            <summary>Other keys of the source row</summary>
            <Code text={row.extra} />
          </details>
        )}
      </section>
    </Unfolded>
  )
}
