import { valueEnd } from "@trajmill/io/json/text"

/** What a script's language does to numbers. Python keeps integers exact and apart from floats; JavaScript has doubles. */
export type Numbers = "exact" | "doubles"

/** The same for two numbers that the script cannot tell apart. */
export function numberKey(text: string, numbers: Numbers): string {
  const value = Number(text)
  if (numbers === "doubles") return JSON.stringify(value)
  if (/[.eE]/.test(text)) return `${value}f`
  return value === 0 ? "0" : text
}

function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false
  if (Array.isArray(a) || Array.isArray(b))
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((one, at) => sameValue(one, b[at]))
  const own = Object.keys(a)
  const others = Object.keys(b)
  return (
    own.length === others.length &&
    own.every((key, at) => key === others[at] && sameValue(a[key as keyof object], b[key as keyof object]))
  )
}

function numbersIn(json: string): string[] {
  const found: string[] = []
  for (let at = 0; at < json.length; ) {
    const code = json.charCodeAt(at)
    const isNumber = code === 0x2d || (code >= 0x30 && code <= 0x39)
    const end = isNumber || code === 0x22 ? valueEnd(json, at) : at + 1
    if (isNumber) found.push(json.slice(at, end))
    at = end
  }
  return found
}

/** A quick test that valid JSON came back untouched. It says no to some that is equal, such as keys in another order. */
export function isUntouched(source: string, answer: string, numbers: Numbers, answered?: unknown): boolean {
  if (source === answer) return true
  if (!sameValue(JSON.parse(source), answered ?? JSON.parse(answer))) return false
  if (numbers === "doubles") return true
  const given = numbersIn(source)
  const returned = numbersIn(answer)
  return (
    given.length === returned.length &&
    given.every(
      (text, at) => text === returned[at] || numberKey(text, numbers) === numberKey(returned[at] ?? "", numbers),
    )
  )
}
