import { useQuery } from "@tanstack/react-query"
import { cutAtSides, PAIR_SIDES } from "@trajmill/model/pairs"
import type { Message } from "@trajmill/model/trajectory"
import { Bot, Settings2, User } from "lucide-react"
import { Fragment, type ReactNode, useState } from "react"
import type { ShownRow } from "../../src/api.ts"
import { shownJson } from "../../src/shown-json.ts"
import { useKeys } from "../keys.ts"
import { Code } from "../parts/json.tsx"
import { useHolds } from "../parts/text.tsx"
import { namesOf, request } from "../requests.ts"
import { Exchange, type MarkedCall } from "./call.tsx"
import { isMixed, Loss } from "./loss.tsx"
import { Fold, PartView, Unfolded } from "./parts.tsx"

const SIDES = { chosen: { title: "Chosen", tone: "good" }, rejected: { title: "Rejected", tone: "error" } }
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

  const hasShapes = row.markings.some((marking) => marking !== null)
  const crops = useQuery({ ...request("crops", namesOf(row.summary)), enabled: hasShapes })
  const ownWeights = row.weights.map((weights) => (isMixed(weights) ? weights : []))
  const calls = row.messages
    .flatMap(({ parts }, at) =>
      parts.flatMap((call, place) =>
        call.type === "tool_call" ? { call, weight: ownWeights[at]?.[place] ?? null } : [],
      ),
    )
    .map((call, number): MarkedCall => {
      const unchecked = { marking: row.markings[number] ?? null, flaw: null, crop: null }
      return { ...call, number, ...(crops.data?.calls[number] ?? unchecked) }
    })
  const results = new Map(row.messages.flatMap((message) => message.calls?.map((call) => [call, message]) ?? []))
  let number = 0

  const contentOf = ({ role, parts }: Message, at: number) =>
    [...parts.entries()].map(([place, part]): ReactNode => {
      if (role === "system" && part.type === "text")
        return <Fold key={place} title="Prompt" text={part.text} open={false} />
      if (part.type !== "tool_call") {
        const weight = ownWeights[at]?.[place] ?? null
        return (
          <Fragment key={place}>
            {weight !== null && (
              <p>
                <Loss weights={[weight]} />
              </p>
            )}
            <PartView part={part} />
          </Fragment>
        )
      }
      const own = number++
      const result = results.get(own)
      const together = result?.calls ?? [own]
      const shown = together.flatMap((one) => calls[one] ?? [])
      return together[0] === own && <Exchange key={place} calls={shown} result={result} />
    })

  const turns = [...row.messages.entries()].map(([place, message]) => {
    if (message.role === "tool") return null
    const Icon = ICONS[message.role]
    return (
      <article key={place} className="turn" data-role={message.role}>
        <span className="avatar">
          <Icon />
        </span>
        <h3>
          {message.role} <Loss weights={row.weights[place] ?? []} />
        </h3>
        <div className="parts">{contentOf(message, place)}</div>
      </article>
    )
  })
  const cut = row.sideStarts && cutAtSides(turns, row.sideStarts)
  const reasons = row.messages.some(({ parts }) => parts.some((part) => part.type === "reasoning"))
  return (
    <Unfolded value={unfolded}>
      <section className="conversation" aria-label="Conversation" data-checking={crops.isFetching}>
        {crops.error && <p className="note">The crops were not checked. {crops.error.message}</p>}
        {reasons && (
          <button type="button" className="link unfold" onClick={toggle}>
            {unfolded ? "Fold" : "Unfold"} all reasoning
          </button>
        )}
        {cut?.messages ?? turns}
        {cut && (
          <div className="sides">
            {PAIR_SIDES.map((side) => (
              <section key={side} aria-label={SIDES[side].title}>
                <h2 data-tone={SIDES[side].tone}>{SIDES[side].title}</h2>
                {cut[side]}
              </section>
            ))}
          </div>
        )}
        {row.extra !== null && (
          <details open={row.messages.length === 0 || holds(shownJson(row.extra))}>
            <summary>Other keys of the source row</summary>
            <Code text={row.extra} />
          </details>
        )}
      </section>
    </Unfolded>
  )
}
