import type { Stats } from "@trajmill/viewer/stats"
import { headlinesOf, type Plot, sectionsOf } from "@trajmill/viewer/stats/sections"
import { selectionTables } from "./selection.ts"
import { oneLine } from "./text.ts"

const BAR_COLUMNS = 24
const EIGHTHS = " ▏▎▍▌▋▊▉"

function shortened(label: string, most: number) {
  const characters = [...oneLine(label)]
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("")
}

function barOf(value: number, largest: number) {
  const eighths = Math.ceil((value / (largest || 1)) * BAR_COLUMNS * 8)
  return "█".repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8]
}

function plotLines({ title, caption, bars, ticks, empty }: Plot) {
  const cells = bars.map(({ label, shown, note = "" }) => [shortened(label, 56), shown, note] as const)
  const widest = (column: 0 | 1 | 2) => Math.max(...cells.map((row) => row[column].length))
  const largest = Math.max(...bars.map((bar) => bar.value))
  const lines = cells.map(([label, shown, note], index) =>
    [
      ticks ? label.padStart(widest(0)) : label.padEnd(widest(0)),
      shown.padStart(widest(1)),
      note.padStart(widest(2)),
      barOf(bars[index]?.value ?? 0, largest).padEnd(BAR_COLUMNS + 1),
      bars[index]?.meaning ?? "",
    ].join("  "),
  )
  return [caption ? `${title}: ${caption}` : title, ...(lines.length > 0 ? lines : [empty]).map((line) => `  ${line}`)]
}

export function statsSummary(stats: Stats): string {
  const headlines = headlinesOf(stats).map(({ label, value, note }) => `${label.padEnd(18)} ${value} ${note}`)
  const plots = sectionsOf(stats).flatMap((section) => section.plots.map(plotLines))
  const tokens = selectionTables({ tokens: stats.tokens }).slice(1)
  return [headlines, ...plots, ...(tokens.length > 0 ? [tokens] : [])]
    .map((lines) => lines.map((line) => line.trimEnd()).join("\n"))
    .join("\n\n")
}
