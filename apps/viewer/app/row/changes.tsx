import { counted } from "@trajmill/model/finding"
import type { Change, ChangeSide } from "../../src/api.ts"
import { Thumbnail } from "../parts/row-link.tsx"
import { Answer } from "../parts/states.tsx"
import { Found, LongText, useHolds } from "../parts/text.tsx"
import { type RowName, useApi } from "../requests.ts"

const Gist = ({ text }: { text: string }) => <LongText text={text} most={240} />

function Side({ row, side }: { row: RowName; side: ChangeSide | null }) {
  if (!side) return <div className="absent" />
  const Changed = row.isBefore ? "del" : "ins"
  // Cutting an edit short could hide it.
  const Text = side.spans.length === 1 ? Gist : Found
  return (
    <div>
      {side.slot !== null && <Thumbnail row={row} slot={side.slot} />}
      <p className="prose">
        {[...side.spans.entries()].map(([place, { text, isChanged }]) =>
          isChanged ? (
            <Changed key={place}>
              <Text text={text} />
            </Changed>
          ) : (
            <Text key={place} text={text} />
          ),
        )}
      </p>
    </div>
  )
}

const Pair = ({ id, change: { title, before, after } }: { id: string; change: Change }) => (
  <div className="pair">
    <h3>{title}</h3>
    <Side row={{ id, isBefore: true }} side={before} />
    <Side row={{ id }} side={after} />
  </div>
)

/** Neighbours that are all the same, or all changed. */
function runsOf(changes: ReadonlyArray<Change>) {
  const runs: Change[][] = []
  for (const change of changes) {
    const last = runs.at(-1)
    if (last && last[0]?.isSame === change.isSame) last.push(change)
    else runs.push([change])
  }
  return runs
}

/** A row before and after the steps, side by side. What they left alone is folded. */
export function Changes({ id }: { id: string }) {
  const holds = useHolds()
  const isFound = ({ after }: Change) => after?.spans.some(({ text }) => holds(text))
  return (
    <Answer of={useApi("changes", [["id", id]])}>
      {({ changes }) => (
        <section className="card changes" aria-label="Before and after">
          <header className="pair">
            <h2>Before the steps</h2>
            <h2>After</h2>
          </header>
          {changes.every(({ isSame }) => isSame) && (
            <p className="note pair">
              The steps changed only how the row is spelled or what it records, such as a convention.
            </p>
          )}
          {[...runsOf(changes).entries()].map(([place, run]) => {
            const pairs = [...run.entries()].map(([at, change]) => <Pair key={at} id={id} change={change} />)
            if (!run[0]?.isSame) return <div key={place}>{pairs}</div>
            return (
              <details key={place} open={run.some(isFound)}>
                <summary>
                  {counted(run.length, "part")} unchanged{" "}
                  <span className="gist">{run.map(({ title }) => title).join(", ")}</span>
                </summary>
                {pairs}
              </details>
            )
          })}
        </section>
      )}
    </Answer>
  )
}
