import { counted } from "@trajmill/model/finding"
import type { Change, ChangeSide, RowChanges, StepEffect } from "../../src/api.ts"
import { useLocation } from "../location.ts"
import { Thumbnail } from "../parts/row-link.tsx"
import { Answer } from "../parts/states.tsx"
import { Found, LongText, useHolds } from "../parts/text.tsx"
import { type RowName, useApi } from "../requests.ts"
import { StepChoice } from "./steps.tsx"

const Gist = ({ text }: { text: string }) => <LongText text={text} most={240} />

function Side({ row, side, as: Changed }: { row: RowName; side: ChangeSide | null; as: "del" | "ins" }) {
  if (!side) return <div className="absent" />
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

type States = Readonly<Record<"before" | "after", RowName>>

const Pair = ({ states, change: { title, before, after } }: { states: States; change: Change }) => (
  <div className="pair">
    <h3>{title}</h3>
    <Side row={states.before} side={before} as="del" />
    <Side row={states.after} side={after} as="ins" />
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

const NOTHING_SHOWN: Readonly<Record<StepEffect, string | undefined>> = {
  changed: undefined,
  unchanged: "This step changed nothing that the row says or shows.",
  "left-out": "This step leaves the row out.",
  invalid: "This step alone leaves the row invalid, so its changes are shown with those of the next step.",
  "not-reached": "The row is left out before this step.",
}

/** Two states of a row, side by side. What is the same in both is folded. */
function Comparison({ id, answer: { steps, step, from, to, changes } }: { id: string; answer: RowChanges }) {
  const holds = useHolds()
  const isFound = ({ after }: Change) => after?.spans.some(({ text }) => holds(text))
  const own = step === null ? undefined : steps[step - 1]
  const states = { before: { id, afterSteps: from }, after: { id, afterSteps: to } }
  return (
    <section className="card changes" aria-label="Before and after">
      <header className="pair">
        <h2>Before {own ? own.label : "the steps"}</h2>
        <h2>After</h2>
      </header>
      {changes.every(({ isSame }) => isSame) && (
        <p className="note nothing">
          {own ? NOTHING_SHOWN[own.effect] : "The steps changed nothing that the row says or shows."}
        </p>
      )}
      {[...runsOf(changes).entries()].map(([place, run]) => {
        const pairs = [...run.entries()].map(([at, change]) => <Pair key={at} states={states} change={change} />)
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
  )
}

/** What all steps did to a row, or the one that the address names. */
export function Changes({ id }: { id: string }) {
  const step = useLocation().query.get("step")
  const changes = useApi("changes", [
    ["id", id],
    ["step", step],
  ])
  return (
    <Answer of={changes}>
      {(answer) => (
        <div className="stack">
          <StepChoice steps={answer.steps} step={answer.step} />
          <Comparison key={answer.step} id={id} answer={answer} />
        </div>
      )}
    </Answer>
  )
}
