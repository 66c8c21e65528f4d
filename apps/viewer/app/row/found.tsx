import { Sparkles } from "lucide-react"
import type { ReactElement } from "react"
import type { ShownRow } from "../../src/api.ts"
import { argumentTexts, canLayOut } from "../../src/shown-json.ts"
import { Code } from "../parts/json.tsx"
import { Found, LongText } from "../parts/text.tsx"

/** A judge's reasons are read as prose, without quotes. */
function Value({ json }: { json: string }): ReactElement {
  if (!json.startsWith('"') || !canLayOut(json)) return <Code text={json} />
  return (
    <p className="prose">
      <LongText text={JSON.parse(json)} />
    </p>
  )
}

function Members({ json }: { json: string }): ReactElement {
  const members = argumentTexts(json)
  if (!members?.length) return <Value json={json} />
  return (
    <dl>
      {members.map(([name, value]) => (
        <div key={name}>
          <dt>
            <Found text={name} />
          </dt>
          <dd>
            <Value json={value} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

/** What steps have found out about a row, each under the name that an expression has for it. */
export function FoundPanel({ found }: Pick<ShownRow, "found">): ReactElement {
  return (
    <aside className="card panel found" data-tone="accent" aria-label="Found by the steps">
      <header>
        <Sparkles /> <strong>Found by the steps</strong>
      </header>
      {found.map(({ key, json }) => (
        <section key={key} aria-label={`extra.${key}`}>
          <h3>
            <code>extra.{key}</code>
          </h3>
          <Members json={json} />
        </section>
      ))}
    </aside>
  )
}
