import { scaleLinear } from "@visx/scale"
import { Bar as Rectangle } from "@visx/shape"
import type { Bar, Plot } from "../stats/sections.ts"

export interface PlotProps {
  readonly plot: Plot
  /** Where a click on a bar leads, if anywhere. */
  readonly hrefOf: (bar: Bar) => string | undefined
}

/** A bar for each name. Labels are HTML, so that long ones wrap as text does. */
export function Bars({ plot: { bars }, hrefOf }: PlotProps) {
  const length = scaleLinear({ domain: [0, Math.max(...bars.map((bar) => bar.value))], range: [0, 100] })
  return (
    <div className="bars">
      {bars.map((bar) => (
        <a key={bar.label} href={hrefOf(bar)} title={bar.meaning ?? bar.label} data-tone={bar.tone}>
          <span className="label">{bar.label}</span>
          <svg aria-hidden="true">
            <Rectangle className="bar" width={`${Math.max(1.5, length(bar.value))}%`} height="100%" rx={3} />
          </svg>
          <span className="value">{bar.shown}</span>
          <span className="note">{bar.note}</span>
        </a>
      ))}
    </div>
  )
}
