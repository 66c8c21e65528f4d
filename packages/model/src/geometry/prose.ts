import { NUMBER } from "./shapes.ts"

// Finds the lists of numbers in a text, and what the words around each say that it is.

export interface NumberList {
  readonly start: number
  readonly end: number
  readonly numbers: ReadonlyArray<number>
  /** Each number's axis, where its label says, as in `x1=10, x2=20`. */
  readonly axes?: ReadonlyArray<"x" | "y">
  /** Four numbers that are written as two pairs. */
  readonly isTwoPairs: boolean
  /** What the words before it say. An `other` list is a range, a colour or an example. */
  readonly cue?: "place" | "other"
}

const GAP = String.raw`\s{0,24}`
const LABEL = String.raw`["']?\w{1,8}["']? ?[=:] ?"?`
const JOINT = String.raw`(?:"? ?,${GAP}(?:${LABEL})?|"? (?:and )?(?=[xy])${LABEL}|[)\]]${GAP}(?:,|to|-|and)?${GAP}[([])`
const RUNS = new RegExp(String.raw`(?<![\w.-])${NUMBER}(?:${JOINT}${NUMBER})+(?![\w%])`, "g")
const SPACED_IN_TAGS = new RegExp(`(?<=<(?:point|b?box)> ?)${NUMBER}(?: ${NUMBER})+`, "g")
/** NumPy's `image[top:bottom, left:right]`. */
const SLICES = /(?<=\w\[)\d+ ?: ?\d+, ?\d+ ?: ?\d+(?=[,\]])/g
const ASSIGNMENTS = /(?<=\b(?:[xy]_?(?:\d|min|max)?|left|top|right|bottom) ?= ?)\d{2,}(?![\w.])/g
// A label such as `x2=` has a digit that is no coordinate.
const NUMBERS = new RegExp(String.raw`(?<![\w.])${NUMBER}`, "g")
const LAST_LABEL = /(\w{1,8})["']? ?[=:] ?"?$/

const X_LABEL = /^(c?x(_?(\d|min|max))?|left|right|w|width)$/i
const Y_LABEL = /^(c?y(_?(\d|min|max))?|top|bottom|h|height)$/i

const PLACE_WORDS =
  /box|\bregion|coord|point|click|\btap|\bdrag|\bswipe|moveto|\bcrop|\bzoom|\blocat|position|\bcent(er|re)|corner|\brect(angle)?\b|\broi\b|polygon|\b[xy][12]\b|坐标|位置|区域|点击|框/i
const JUST_AT = /\bat(?: about| around| approximately| roughly)?[\s:*`$]*$/i
const OTHER_WORDS =
  /(?:\b(?:rang(?:es?|ing)|spans?|interval|axis|domain|shape|size|resolution|rgba?|colou?r|fill|outline|values?|data|years?|scale|seconds?|frames?|normali[sz]ed)|_(?:range|size|colou?r))\b(?: (?:is|are|of|from|to|in))*["'\s:=]*$/i
const EXAMPLE = /\b(?:e\.g\.|example|for instance|such as|format)/i
const CUE_REACH = 100

/** A text's sentences, and its lines. */
export const sentencesIn = (text: string): string[] => text.split(/(?<=(?<!e\.g|i\.e)[.!?] |[\n。])/)

export const speaksOfPlaces = (text: string): boolean => PLACE_WORDS.test(text)

function cueBefore(text: string, start: number): NumberList["cue"] {
  const near = text.slice(Math.max(0, start - CUE_REACH), start)
  // A line break does not end it, since a heading may stand above its list.
  const before = (near.split(/(?<!e\.g|i\.e)[.!?]\s|。/).at(-1) as string).replace(/[[(\s]+$/, "")
  if (EXAMPLE.test(before) || OTHER_WORDS.test(before)) return "other"
  const callee = /([\w-]+)\($/.exec(near)?.[1]
  if (callee !== undefined) return PLACE_WORDS.test(callee) ? "place" : "other"
  return PLACE_WORDS.test(before) || JUST_AT.test(before) ? "place" : undefined
}

interface Placed {
  readonly start: number
  readonly end: number
  readonly value: number
  readonly label?: string
}

function numbersOfRun(text: string, { 0: run, index }: RegExpExecArray): Placed[] {
  return Array.from(run.matchAll(NUMBERS), (match) => {
    const start = index + match.index
    const label = LAST_LABEL.exec(text.slice(Math.max(0, start - 16), start))?.[1]
    return { start, end: start + match[0].length, value: Number(match[0]), label }
  })
}

/** A run such as `[1, 2], [3, 4], [5, 6]`, cut where a bracket closes. */
function bracketGroups(text: string, numbers: ReadonlyArray<Placed>): Placed[][] {
  const groups: Placed[][] = [[]]
  for (const [at, number] of numbers.entries()) {
    if (at > 0 && /[)\]]/.test(text[(numbers[at - 1] as Placed).end] as string)) groups.push([])
    groups.at(-1)?.push(number)
  }
  return groups
}

const axisOfLabel = (label = ""): "x" | "y" | undefined =>
  X_LABEL.test(label) ? "x" : Y_LABEL.test(label) ? "y" : undefined

const spanning = (numbers: ReadonlyArray<Placed>) => ({
  start: (numbers[0] as Placed).start,
  end: (numbers.at(-1) as Placed).end,
  numbers: numbers.map(({ value }) => value),
  isTwoPairs: false,
})

const isThousands = (written: string): boolean => /^\d{1,3},\d{3}$/.test(written)

function listsOfRun(text: string, run: RegExpExecArray): NumberList[] {
  const numbers = numbersOfRun(text, run)
  const cue = cueBefore(text, run.index)
  const axes = numbers.map(({ label }) => axisOfLabel(label))
  if (axes.every((axis) => axis !== undefined)) {
    // Two sides alone are a size, and attributes outside a point's tag are a drawing's.
    const isPlace = numbers.some(({ label = "" }) => !/^[wh]/i.test(label))
    const isMarkup = /<(?!point)\w+ [^<>]*"$/.test(text.slice(Math.max(0, run.index - CUE_REACH), run.index))
    return isPlace && !isMarkup ? [{ ...spanning(numbers), axes, cue: cue ?? "place" }] : []
  }
  if (numbers.slice(1).some(({ label }) => label !== undefined)) return []

  const groups = bracketGroups(text, numbers)
  if (groups.length === 2 && groups.every(({ length }) => length === 2))
    return [{ ...spanning(numbers), isTwoPairs: true, cue }]
  const isEnclosed = /[[(>]\s*$/.test(text.slice(Math.max(0, run.index - 25), run.index))
  const isAllOfIt = text.trim() === run[0]
  // Two bare numbers may be anything, such as 1,000.
  const mayBePair = (isEnclosed || isAllOfIt) && !(isThousands(run[0]) && !/[[(]/.test(text[run.index - 1] ?? ""))
  const isListed = ({ length }: ReadonlyArray<Placed>): boolean => length === 4 || (length === 2 && mayBePair)
  return groups.filter(isListed).map((group) => ({ ...spanning(group), cue }))
}

/** The lists of two or four numbers, and those whose labels name axes, in order. */
export function listsIn(text: string): NumberList[] {
  const runs = [...text.matchAll(RUNS), ...text.matchAll(SPACED_IN_TAGS)]
  return runs.flatMap((run) => listsOfRun(text, run)).sort((a, b) => a.start - b.start)
}

/** Code also names places by slices and by single variables. */
export function listsInCode(code: string): NumberList[] {
  const slices = Array.from(
    code.matchAll(SLICES),
    (slice): NumberList => ({ ...spanning(numbersOfRun(code, slice)), axes: ["y", "y", "x", "x"], cue: "place" }),
  )
  const lists = [...listsIn(code), ...slices]
  const listed = new Uint8Array(code.length)
  for (const { start, end } of lists) listed.fill(1, start, end)
  for (const assignment of code.matchAll(ASSIGNMENTS)) {
    const numbers = numbersOfRun(code, assignment)
    const axis = axisOfLabel(numbers[0]?.label)
    if (axis && !listed[assignment.index]) lists.push({ ...spanning(numbers), axes: [axis], cue: "place" })
  }
  return lists.sort((a, b) => a.start - b.start)
}

/** The text with what `write` gives in the place of each of these lists, which are in order. */
export function replaceLists(
  text: string,
  lists: Iterable<NumberList>,
  write: (list: NumberList, written: string) => string,
): string {
  let result = ""
  let passed = 0
  for (const list of lists) {
    result += text.slice(passed, list.start) + write(list, text.slice(list.start, list.end))
    passed = list.end
  }
  return result + text.slice(passed)
}

/** A list as it was written, with other numbers. One that stays keeps its spelling. */
export function withNumbers(written: string, numbers: ReadonlyArray<number>): string {
  const next = numbers.values()
  return written.replace(NUMBERS, (old) => {
    const { value } = next.next()
    return value === Number(old) ? old : String(value)
  })
}
