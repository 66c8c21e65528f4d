/** A whole number that Python holds as a float, and so prints as `90.0`. */
export class WholeFloat {
  readonly value: number

  constructor(value: number) {
    this.value = value
  }
}

/** JSON as `json.dumps(value, ensure_ascii=False)` spaces it. */
export function pythonJson(value: unknown): string {
  if (value instanceof WholeFloat) return value.value.toFixed(1)
  if (Array.isArray(value)) return `[${value.map(pythonJson).join(", ")}]`
  if (value === null || typeof value !== "object") return JSON.stringify(value)
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${pythonJson(member)}`)
  return `{${members.join(", ")}}`
}
