import { scaleBand, scaleLinear } from "@visx/scale"
import { Bar as Rectangle } from "@visx/shape"
import * as format from "../format.ts"
import type { PlotProps } from "./bars.tsx"

// Across, all is in percent, and nothing is scaled: text keeps its size on any screen, with no script.

const HEIGHT = 170
const TOP = 8
const BOTTOM = 146
const WIDEST_BAND = 14
/** The least pixels that the bars have in a wide card and in a narrow one. The style sheet shows one set of ticks. */
const ROOM = { wide: 420, narrow: 220 }

/** A histogram. */
export function Columns({ plot: { title, bars, ticks = [], spans }, hrefOf }: PlotProps) {
  const x = scaleBand({ domain: [...bars.keys()], range: [0, Math.min(100, bars.length * WIDEST_BAND)], padding: 0.12 })
  const y = scaleLinear({ domain: [0, Math.max(...bars.map((bar) => bar.value))], range: [BOTTOM, TOP] }).nice(4)
  const tickWidth = 7 * Math.max(...ticks.map((tick) => tick.length)) + 6
  const across = (place: number) => ({ x: `${x(place)}%`, width: `${x.bandwidth()}%` })
  return (
    <svg className="columns" height={HEIGHT} aria-label={title}>
      {y
        .ticks(4)
        .filter(Number.isInteger)
        .map((level) => (
          <g key={level}>
            <line x2="100%" y1={y(level)} y2={y(level)} />
            <text x={-6} y={y(level) + 4} textAnchor="end">
              {format.compact(level)}
            </text>
          </g>
        ))}
      {Object.entries(ROOM).map(([width, pixels]) => (
        <g key={width} className={width} textAnchor="middle">
          {x
            .domain()
            .filter((place) => place % Math.ceil((100 * tickWidth) / (x.step() * pixels)) === 0)
            .map((place) => (
              <text key={place} x={`${(x(place) ?? 0) + (spans ? 0 : x.bandwidth() / 2)}%`} y={HEIGHT - 6}>
                {ticks[place]}
              </text>
            ))}
        </g>
      ))}
      {bars.map((bar, place) => {
        const height = Math.max(2, BOTTOM - y(bar.value))
        return (
          bar.value > 0 && (
            <a key={bar.label} href={hrefOf(bar)}>
              <title>{`${bar.label}: ${bar.shown} (${bar.note})`}</title>
              <Rectangle className="lane" {...across(place)} y={TOP} height={BOTTOM - TOP} rx={3} />
              <Rectangle className="bar" {...across(place)} y={BOTTOM - height} height={height} rx={2} />
            </a>
          )
        )
      })}
    </svg>
  )
}
