import type { Message, ToolCall } from "@trajmill/model/trajectory"
import { CornerDownRight, Wrench } from "lucide-react"
import { Fragment, use, useState } from "react"
import type { CheckedCall } from "../../src/api.ts"
import { argumentTexts } from "../../src/shown-json.ts"
import { Dialog } from "../parts/dialog.tsx"
import { Code, Json } from "../parts/json.tsx"
import { Found } from "../parts/text.tsx"
import { Loss } from "./loss.tsx"
import { Parts } from "./parts.tsx"
import { Picture, RowContext } from "./picture.tsx"
import { schemaTextsOf } from "./schemas.tsx"
import { CropVerdict, MarkingNote } from "./verdicts.tsx"

export interface MarkedCall extends CheckedCall {
  readonly number: number
  readonly call: ToolCall
  /** Set if the parts of its turn differ in their loss. */
  readonly weight: number | null
}

function Arguments({ text }: { text: string }) {
  const table = argumentTexts(text)
  if (!table) return <Code text={text} />
  return (
    <dl className="pairs code">
      {table.map(([name, value]) => (
        <Fragment key={name}>
          <dt>
            <Found text={name} />
          </dt>
          <dd>
            <Json text={value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}

function Call({ call, marking, flaw, weight }: MarkedCall) {
  const { row } = use(RowContext)
  const [schema, showSchema] = useState<string>()
  const slots = call.media === null ? 0 : call.arguments.split("<image>").length - 1
  const findSchema = () => schemaTextsOf(row.tools).find(({ name }) => name === call.name)?.text ?? ""
  return (
    <div className="call">
      <header>
        <Wrench />
        <code className="grow">
          <Found text={call.name} />
        </code>
        <Loss weights={[weight]} />
        <button type="button" className="link" onClick={() => showSchema(findSchema())}>
          Schema
        </button>
      </header>
      <Arguments text={call.arguments} />
      {Array.from({ length: slots }, (_, place) => (call.media ?? 0) + place).map((slot) => (
        <Picture key={slot} slot={slot} />
      ))}
      {marking && "media" in marking && <Picture slot={marking.media} marks={marking} />}
      {marking && <MarkingNote marking={marking} flaw={flaw} />}
      {schema !== undefined && (
        <Dialog title={call.name} onClose={() => showSchema(undefined)}>
          {schema ? <Code text={schema} /> : <p className="note">The row has no schema for this tool.</p>}
        </Dialog>
      )}
    </div>
  )
}

/** Calls beside their result. Some dialects have one result for several calls. */
export function Exchange({ calls, result }: { calls: ReadonlyArray<MarkedCall>; result: Message | undefined }) {
  return (
    <div className="card exchange">
      <div>
        {calls.map((call) => (
          <Call key={call.number} {...call} />
        ))}
      </div>
      <div className="result">
        <header>
          <CornerDownRight /> Result
        </header>
        {result && <Parts parts={result.parts} />}
        {calls.map(
          (call, place) =>
            call.crop && (
              <CropVerdict key={call.number} checked={call} name={calls.length > 1 ? `Call ${place + 1}` : undefined} />
            ),
        )}
        {result?.parts.length === 0 && <p className="note">Empty.</p>}
        {!result && <p className="note">None: the call ends the trajectory, as its answer.</p>}
      </div>
    </div>
  )
}
