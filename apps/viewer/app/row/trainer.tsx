import { CircleSlash } from "lucide-react"
import type { Exported, Remark } from "../../src/api.ts"
import { hrefWith, navigate, useLocation } from "../location.ts"
import { Code, CopyButton } from "../parts/json.tsx"
import { Answer, Empty, Notice } from "../parts/states.tsx"
import { useApi, useStatus } from "../requests.ts"

const Remarks = ({ remarks, tone }: { remarks: ReadonlyArray<Remark>; tone: string }) =>
  remarks.map(({ code, detail }) => (
    <Notice key={code + detail} tone={tone} code={code}>
      {detail}
    </Notice>
  ))

function Export({ exported: { flags, records, changes, unconverted, absent } }: { exported: Exported }) {
  if (absent) {
    return (
      <Empty icon={CircleSlash} title={`This export leaves the row out, as ${absent.as}`}>
        <Notice tone={absent.as === "rejected" ? "error" : undefined} code={absent.code}>
          {absent.detail}
        </Notice>
        <code className="note">{flags}</code>
      </Empty>
    )
  }
  return (
    <div className="export">
      <div className="stack">
        {[...records.entries()].map(([number, { place, json }]) => (
          <section key={number} className="card record" aria-label="Record">
            <header>
              <span className="note grow">
                Record {number + 1} of {records.length} · {place}
              </span>
              <CopyButton text={json} label="Copy the record" />
            </header>
            <Code text={json} />
          </section>
        ))}
      </div>
      <aside className="stack" aria-label="Changes">
        <h2>Options</h2>
        <code className="prose">{flags.replaceAll(" --", " \n--")}</code>
        {changes ? (
          <h2>What the export changes</h2>
        ) : (
          <p className="note">These are the records that the export holds.</p>
        )}
        <Remarks remarks={changes ?? []} tone="accent" />
        {changes?.length === 0 && <p className="note">Nothing but the form.</p>}
        {unconverted.length > 0 && <h2>If the trainer read the source as it is</h2>}
        <Remarks remarks={unconverted} tone="warning" />
      </aside>
    </div>
  )
}

export function Trainer({ id, writtenFor }: { id: string; writtenFor: string | null }) {
  const { query } = useLocation()
  const all = useStatus().data?.targets ?? []
  const targets = writtenFor === null ? all : [writtenFor]
  const target = writtenFor ?? query.get("to") ?? targets[0]
  const perStep = query.get("per-step")
  const exported = useApi("export", [
    ["id", id],
    ["to", target],
    ["per-step", perStep],
  ])
  return (
    <div className="stack">
      <div className="toolbar">
        <nav className="segments" aria-label="Targets">
          {targets.map((name) => (
            <a key={name} href={hrefWith("to", name)} aria-current={name === target ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        {exported.data?.canPerStep && (
          <label className="option">
            <input
              type="checkbox"
              checked={perStep !== null}
              onChange={() => navigate(hrefWith("per-step", perStep === null ? "yes" : null))}
            />
            A record per step
          </label>
        )}
      </div>
      <Answer of={exported}>{(answer) => <Export key={answer.flags} exported={answer} />}</Answer>
    </div>
  )
}
