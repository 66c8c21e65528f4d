import type { ReactElement } from "react"
import type { RowChanges, StepEffect } from "../../src/api.ts"
import { useKeys } from "../keys.ts"
import { hrefWith, locationOf, navigate } from "../location.ts"

const EFFECTS: Readonly<Record<StepEffect, { readonly words: string; readonly tone?: string }>> = {
  changed: { words: "changed", tone: "accent" },
  unchanged: { words: "no change" },
  "left-out": { words: "left out", tone: "error" },
  invalid: { words: "invalid", tone: "warning" },
  "not-reached": { words: "not reached" },
}

/** Leads from all of a row's changes to those of each step. */
export function StepChoice({ steps, step }: Pick<RowChanges, "steps" | "step">): ReactElement {
  function move(by: 1 | -1): void {
    // Keys can come faster than answers, so the address counts.
    const next = Number(locationOf(location.href).query.get("step")) + by
    if (next >= 0 && next <= steps.length) navigate(hrefWith("step", next || null))
  }
  useKeys({ "[": () => move(-1), "]": () => move(1) })
  return (
    <nav className="segments steps" aria-label="Steps">
      <a href={hrefWith("step", null)} aria-current={step === null ? "page" : undefined}>
        All steps
      </a>
      {[...steps.entries()].map(([at, { label, effect }]) => (
        <a key={at} href={hrefWith("step", at + 1)} aria-current={step === at + 1 ? "page" : undefined}>
          {at + 1}. {label}{" "}
          <span className="note" data-tone={EFFECTS[effect].tone}>
            {EFFECTS[effect].words}
          </span>
        </a>
      ))}
    </nav>
  )
}
