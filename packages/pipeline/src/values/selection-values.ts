import { parseCount, parsePercent, written } from "./values.ts"

export interface Range {
  readonly least: number
  readonly most: number
}

const MULTIPLIERS: Readonly<Record<string, number>> = { k: 1e3, m: 1e6, b: 1e9 }

/** Also as "250k" or "1.5B", which count in thousands. */
function parseAmount(text: string): number | undefined {
  const [, amount, letter = ""] = /^(\d{1,6}(?:\.\d{1,3})?)\s*([kmb])$/i.exec(text) ?? []
  return amount ? Math.round(Number(amount) * (MULTIPLIERS[letter.toLowerCase()] as number)) : parseCount(text)
}

export const Amount = written("a whole number above 0, such as 5000 or 250k", (text) => parseAmount(text) || undefined)

export const CountRange = written("a number, or a range such as 1..3, 2.. or ..4", (text): Range | undefined => {
  const [, from = text, to = text] = /^(\d*)\s*(?:\.\.|-|\+$)\s*(\d*)$/.exec(text) ?? []
  const least = from === "" ? 0 : parseCount(from)
  const most = to === "" ? Number.POSITIVE_INFINITY : parseCount(to)
  return (from || to) && least !== undefined && most !== undefined && least <= most ? { least, most } : undefined
})

export const spellRange = ({ least, most }: Range): string => `${least}..${Number.isFinite(most) ? most : ""}`

export const Share = written("a share above 0, such as 20%", (text) => parsePercent(text) || undefined)

export const SampleSize = written("a number of rows, or a share such as 10%", (text) => {
  const rows = parseAmount(text)
  const percent = parsePercent(text)
  return rows ? { rows } : percent ? { percent } : undefined
})

export const Weight = written("a weight such as 3, 0.7 or 70%", (text) =>
  /^(\d{1,15}\.?\d*|\.\d+)$/.test(text) ? Number(text) : parsePercent(text),
)

/** Labels are text, and a recipe reads one like 2024 as a number. */
export const Label = written("a name", (text) => text || undefined)

/** As trainers' scripts write it, such as 1280*28*28. */
export const Pixels = written("a number of pixels such as 1003520 or 1280*28*28, and at least 1024", (text) => {
  const pixels = text.split(/\s*[*x×]\s*/).reduce((product, factor) => product * (parseCount(factor) ?? 0), 1)
  return pixels >= 1024 ? pixels : undefined
})

const MOST_USES = 100
export const Uses = written(`a whole number from 1 to ${MOST_USES}`, (text) => {
  const uses = parseCount(text)
  return uses && uses <= MOST_USES ? uses : undefined
})
