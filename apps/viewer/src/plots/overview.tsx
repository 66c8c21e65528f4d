import type { Condition } from "../filter.ts"
import { headlinesOf, sectionsOf } from "../stats/sections.ts"
import type { Stats } from "../stats.ts"
import { Bars, type PlotProps } from "./bars.tsx"
import { Columns } from "./columns.tsx"

function Card({ plot, hrefOf }: PlotProps) {
  const Drawing = plot.ticks ? Columns : Bars
  return (
    <figure className="card plot" aria-label={plot.title}>
      <figcaption>
        <h3>{plot.title}</h3>
        <span className="note">{plot.caption}</span>
      </figcaption>
      {plot.bars.length > 0 ? <Drawing plot={plot} hrefOf={hrefOf} /> : <p className="note">{plot.empty}</p>}
    </figure>
  )
}

interface OverviewProps extends Pick<PlotProps, "hrefOf"> {
  readonly stats: Stats
  readonly filter?: ReadonlyArray<Condition>
}

export function Overview({ stats, filter, hrefOf }: OverviewProps) {
  return (
    <div className="overview">
      <dl className="card headlines">
        {headlinesOf(stats).map(({ label, value, note }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd className="figure">{value}</dd>
            <dd className="note">{note}</dd>
          </div>
        ))}
      </dl>
      {sectionsOf(stats, filter).map(({ title, plots }) => (
        <section key={title}>
          <h2>{title}</h2>
          <div className="plots">
            {plots.map((plot) => (
              <Card key={plot.title} plot={plot} hrefOf={hrefOf} />
            ))}
          </div>
        </section>
      ))}
    </div>
  )
}
