import { AxisBottom, AxisLeft } from "@visx/axis"
import { GridRows } from "@visx/grid"
import { scaleBand, scaleLinear } from "@visx/scale"
import { Bar as Rectangle } from "@visx/shape"
import * as format from "../format.ts"
import type { PlotProps } from "./bars.tsx"

const [WIDTH, HEIGHT] = [560, 170]
const [LEFT, TOP, BOTTOM] = [38, 8, HEIGHT - 24]
const WIDEST_BAND = 72

/** A histogram. */
export function Columns({ plot: { title, bars, ticks = [], spans }, hrefOf }: PlotProps) {
  const right = Math.min(WIDTH, LEFT + bars.length * WIDEST_BAND)
  const x = scaleBand({ domain: [...bars.keys()], range: [LEFT, right], padding: 0.12 })
  const y = scaleLinear({ domain: [0, Math.max(...bars.map((bar) => bar.value))], range: [BOTTOM, TOP] }).nice(4)
  const levels = y.ticks(4).filter(Number.isInteger)
  const everyTick = Math.ceil((8 * Math.max(...ticks.map((tick) => tick.length)) + 6) / x.step())
  return (
    <svg className="columns" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-label={title}>
      <GridRows scale={y} left={LEFT} width={WIDTH - LEFT} tickValues={levels} />
      <AxisLeft
        scale={y}
        left={LEFT + 4}
        tickValues={levels}
        tickFormat={(level) => format.compact(Number(level))}
        hideAxisLine
        hideTicks
      />
      <AxisBottom
        scale={x}
        top={BOTTOM - 4}
        left={spans ? -x.step() / 2 : 0}
        tickValues={x.domain().filter((place) => place % everyTick === 0)}
        tickFormat={(place) => ticks[place]}
        hideAxisLine
        hideTicks
      />
      {bars.map((bar, place) => {
        const height = Math.max(2, BOTTOM - y(bar.value))
        return (
          bar.value > 0 && (
            <a key={bar.label} href={hrefOf(bar)}>
              <title>{`${bar.label}: ${bar.shown} (${bar.note})`}</title>
              <Rectangle className="lane" x={x(place)} y={TOP} width={x.bandwidth()} height={BOTTOM - TOP} rx={3} />
              <Rectangle
                className="bar"
                x={x(place)}
                y={BOTTOM - height}
                width={x.bandwidth()}
                height={height}
                rx={2}
              />
            </a>
          )
        )
      })}
    </svg>
  )
}
