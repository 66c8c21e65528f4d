import type { Range } from "./filter.ts"

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 })
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 })

export const count = (value: number): string => WHOLE.format(value)
export const compact = (value: number): string => COMPACT.format(value)

/** Some is never shown as none, nor most as all. */
export function percent(part: number, whole: number): string {
  const rounded = whole === 0 ? 0 : Math.round((100 * part) / whole)
  return rounded === 0 && part > 0 ? "<1%" : rounded === 100 && part < whole ? ">99%" : `${rounded}%`
}

export { inBytes as bytes } from "@trajmill/engine/amounts"

export const range = ({ from, to }: Range): string =>
  to === null ? `${count(from)}+` : from === to ? count(from) : `${count(from)}–${count(to)}`
