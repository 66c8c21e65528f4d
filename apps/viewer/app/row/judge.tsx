import type { Targets } from "@trajmill/model/trajectory"
import { EyeOff } from "lucide-react"
import type { ReactNode } from "react"
import type { ShownRow } from "../../src/api.ts"
import { Code } from "../parts/json.tsx"
import { LongText } from "../parts/text.tsx"
import { Picture } from "./picture.tsx"

const Field = ({ title, children }: { title: string; children: ReactNode }) => (
  <section>
    <h2>{title}</h2>
    {children}
  </section>
)

export function JudgePanel({ row, targets }: { row: ShownRow; targets: Targets }) {
  const { answer, facts, boxes, box_scale: scale, grounding_contract: contract, frames, extra } = targets
  const shapes = boxes?.map((at) => ({ type: "box", at }) as const) ?? []
  return (
    <aside className="card panel judge" data-tone="judge" aria-label="Judge only">
      <header>
        <EyeOff /> <strong>Judge only</strong> <span>never part of a prompt</span>
      </header>
      {answer !== null && (
        <Field title="Answer">
          <p className="prose answer">
            <LongText text={answer} />
          </p>
        </Field>
      )}
      {facts && (
        <Field title="Facts">
          <ul>
            {[...facts.entries()].map(([place, fact]) => (
              <li key={place} className="prose">
                <LongText text={fact} />
              </li>
            ))}
          </ul>
        </Field>
      )}
      {boxes && (
        <Field title={scale ? `Boxes, from 0 to ${scale}` : "Boxes"}>
          {scale && row.media.length === 1 && <Picture slot={0} marks={{ scale, shapes }} />}
          <Code text={JSON.stringify(boxes)} />
        </Field>
      )}
      {contract !== null && (
        <Field title="Grounding contract">
          <code>{contract}</code>
        </Field>
      )}
      {frames && (
        <Field title="Target frames">
          {frames.map(({ frame_index, description }) => {
            const slot = row.media.findIndex((item) => item.frame_index === frame_index)
            return (
              <div key={frame_index} className="target-frame">
                {slot !== -1 && <Picture slot={slot} />}
                <p className="prose">
                  <strong>Frame {frame_index}</strong>
                  <LongText text={description ?? ""} />
                </p>
              </div>
            )
          })}
        </Field>
      )}
      {extra !== null && (
        <Field title="Other keys">
          <Code text={extra} />
        </Field>
      )}
    </aside>
  )
}
