import { elementTexts } from "@trajmill/io/json/text"
import { counted } from "@trajmill/model/finding"
import { toolIn } from "@trajmill/model/plain-calls"
import { Wrench } from "lucide-react"
import type { ShownRow } from "../../src/api.ts"
import { canLayOut, shownJson } from "../../src/shown-json.ts"
import { Code } from "../parts/json.tsx"
import { Empty } from "../parts/states.tsx"
import { useHolds } from "../parts/text.tsx"

export function schemaTextsOf(tools: string | null) {
  if (tools === null) return []
  if (!canLayOut(tools)) return [{ name: "", description: undefined, text: tools }]
  return elementTexts(tools).map((text) => {
    const { name = "", description } = toolIn(JSON.parse(text)) ?? {}
    return { name, description, text }
  })
}

export function Schemas({ row }: { row: ShownRow }) {
  const holds = useHolds()
  const usesOf = (name: string) => row.summary.calls.filter((call) => call === name).length
  const schemas = schemaTextsOf(row.tools)
  if (schemas.length === 0) return <Empty icon={Wrench} title="The row offers no tools" />
  return (
    <div className="card schemas">
      {[...schemas.entries()].map(([place, { name, description, text }]) => (
        <details key={place} open={holds(shownJson(text))}>
          <summary>
            <code>{name}</code>
            {usesOf(name) > 0 && (
              <span className="chip" data-tone="accent">
                {counted(usesOf(name), "call")}
              </span>
            )}
            <span className="gist">{typeof description === "string" && description.slice(0, 240)}</span>
          </summary>
          <Code text={text} />
        </details>
      ))}
    </div>
  )
}
