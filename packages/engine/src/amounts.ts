const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"]

/** In powers of 1000, to three digits. */
export function inBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3))
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3))
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${UNITS[power]}`
}
