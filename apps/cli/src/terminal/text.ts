// Control characters and those that reorder a line. Text from the data must not drive the terminal.
const UNSAFE = /(?!\n)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu

const escaped = (sign: string) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`

export const printable = (text: string): string => text.replace(UNSAFE, escaped)

/** For text from the data that must also stay on its line. */
export const oneLine = (text: string): string => printable(text).replaceAll("\n", "\\n")

export const asJson = (value: unknown): string => printable(JSON.stringify(value, null, 2))

export const figure = (count: number): string => count.toLocaleString("en-US")

export function inSeconds(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`
  const whole = Math.round(seconds)
  if (whole < 60) return `${whole} s`
  return whole < 3600
    ? `${Math.floor(whole / 60)} min ${whole % 60} s`
    : `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`
}

/** Aligned columns, with numbers to the right. */
export function columns(rows: ReadonlyArray<ReadonlyArray<string | number>>): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? figure(cell) : oneLine(cell))))
  const widthOf = (column: number) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0)
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column))
  const align = (cell: string, column: number) =>
    typeof rows.at(-1)?.[column] === "number" ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0)
  return cells.map((row) => `  ${row.map(align).join("  ")}`.trimEnd())
}
