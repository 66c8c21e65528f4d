import { axisOf } from "./argument-names.ts"
import { type Cue, cueBefore, textBefore } from "./cues.ts"
import { NUMBER } from "./shapes.ts"

// Finds the lists of numbers in a text that could be a box, a point or a polygon.

export interface NumberList {
  readonly start: number
  readonly end: number
  readonly numbers: ReadonlyArray<number>
  /** Each number's axis, where its label says, as in `x1=10, x2=20`. */
  readonly axes?: ReadonlyArray<"x" | "y">
  /** It is written as two or more pairs. */
  readonly isInPairs?: boolean
  /** It has no brackets or tags around it. */
  readonly isBare?: boolean
  readonly cue?: Cue
}

const GAP = String.raw`\s{0,24}`
const LABEL = String.raw`["']?\w{1,24}["']? ?[=:] ?"?`
const JOINT = String.raw`(?:"? ?[,，]${GAP}(?:${LABEL})?|"?\s(?:and )?(?=[xy])${LABEL}|[)\]）]${GAP}(?:[,，]|to|-|and)?${GAP}[([（]|><)`
const RUNS = new RegExp(String.raw`(?<![\w.-])${NUMBER}(?:${JOINT}${NUMBER})+(?![\w%])`, "g")
/** As NumPy prints a list, and as some models write a point. */
const SPACED_RUNS = new RegExp(String.raw`(?<=^|[[(>] {0,4})${NUMBER}(?: {1,4}${NUMBER})+(?= ?[\])<]|$)`, "g")
/** How every such list ends, which is far quicker to find. */
const SPACED_END = /\d {1,4}-?[\d.]+(?: ?[\])<]|$)/
/** NumPy's `image[top:bottom, left:right]`. */
const SLICES = /(?<=\w\[)\d+ ?: ?\d+, ?\d+ ?: ?\d+(?=[,\]])/g
const ASSIGNMENTS = /(?<=\b(?:[xy]_?(?:\d|min|max)?|left|top|right|bottom) ?= ?)\d{2,}(?![\w.]| ?, ?\d)/g
// A label such as `x2=` has a digit that is no coordinate.
const NUMBERS = new RegExp(String.raw`(?<![\w.])${NUMBER}`, "g")
const LAST_LABEL = /(\w{1,24})["']? ?[=:] ?"?$/
const LABEL_REACH = 32

const SENTENCE_ENDS = /[.!?] (?<!(?:e\.g|i\.e). )|[\n。]/g

/** A text's sentences, and its lines. Together they are the text. */
export function sentencesIn(text: string): string[] {
  const sentences: string[] = []
  let start = 0
  for (SENTENCE_ENDS.lastIndex = 0; SENTENCE_ENDS.test(text); start = SENTENCE_ENDS.lastIndex)
    sentences.push(text.slice(start, SENTENCE_ENDS.lastIndex))
  if (start < text.length || sentences.length === 0) sentences.push(text.slice(start))
  return sentences
}

interface Placed {
  readonly start: number
  readonly end: number
  readonly value: number
  readonly label?: string
  readonly axis?: "x" | "y"
}

function axisOfLabel(label: string): "x" | "y" | undefined {
  if (/^(cx|left|right|w|width)$/i.test(label)) return "x"
  return /^(cy|top|bottom|h|height)$/i.test(label) ? "y" : axisOf(label)
}

function numbersOfRun(text: string, { 0: run, index }: RegExpExecArray): Placed[] {
  return Array.from(run.matchAll(NUMBERS), (match) => {
    const start = index + match.index
    const label = LAST_LABEL.exec(text.slice(Math.max(0, start - LABEL_REACH), start))?.[1]
    const axis = label === undefined ? undefined : axisOfLabel(label)
    return { start, end: start + match[0].length, value: Number(match[0]), label, axis }
  })
}

/** Cuts a run where a bracket closes, and at each label but those of one shape, as in `x=1, y=2, clicks=3`. */
function groupsOf(text: string, numbers: ReadonlyArray<Placed>): Placed[][] {
  const groups: Placed[][] = []
  for (const [at, number] of numbers.entries()) {
    const last = numbers[at - 1]
    const isClosed = !last || /[)\]）]/.test(text[last.end] as string)
    if (isClosed || (number.label !== undefined && !(number.axis && last.axis))) groups.push([])
    groups.at(-1)?.push(number)
  }
  return groups
}

const spanning = (numbers: ReadonlyArray<Placed>): NumberList => ({
  start: (numbers[0] as Placed).start,
  end: (numbers.at(-1) as Placed).end,
  numbers: numbers.map(({ value }) => value),
})

function labelledList(text: string, group: ReadonlyArray<Placed>): NumberList[] {
  const list = spanning(group)
  // Two sides alone are a size, and attributes outside a point's tag are a drawing's.
  const isSize = group.every(({ label = "" }) => /^[wh]/i.test(label))
  if (isSize || /<(?!point)\w+ [^<>]*"$/.test(textBefore(text, list.start))) return []
  const cue = cueBefore(text, list.start, group.length) === "example" ? "example" : "place"
  return [{ ...list, axes: group.map(({ axis }) => axis as "x" | "y"), cue }]
}

/** A box can have a score and a class after it, and a swipe its duration. */
function coordinatesAmong(group: ReadonlyArray<Placed>): ReadonlyArray<Placed> {
  const hasMore = group.length === 5 || (group.length === 6 && (group[4] as Placed).value <= 1)
  return hasMore ? group.slice(0, 4) : group.length % 2 === 0 ? group : []
}

function listsOfRun(text: string, run: RegExpExecArray): NumberList[] {
  const groups = groupsOf(text, numbersOfRun(text, run)).filter(({ length }) => length > 1)
  const isLabelled = (group: ReadonlyArray<Placed>): boolean => group.every(({ axis }) => axis)
  const isBare = !/[[(（<>]\s*$/.test(text.slice(Math.max(0, run.index - LABEL_REACH), run.index))
  if (groups.length > 1 && groups.every((group) => group.length === 2 && !isLabelled(group))) {
    const list = spanning(groups.flat())
    const hasOthers = text.slice(list.start, list.end).match(NUMBERS)?.length !== list.numbers.length
    if (!hasOthers) return [{ ...list, isInPairs: true, cue: cueBefore(text, run.index, 2) }]
  }
  return groups.flatMap((group) => {
    if (isLabelled(group)) return labelledList(text, group)
    const numbers = coordinatesAmong(group)
    if (numbers.length === 0) return []
    const cue = cueBefore(text, run.index, numbers.length)
    // More numbers than a box has are data, unless they stand where a box would.
    return [{ ...spanning(numbers), isBare: isBare || (group[4]?.value ?? 0) > 1, cue }]
  })
}

/** Drops each list that overlaps the one before it. */
function inOrder(lists: ReadonlyArray<NumberList>): NumberList[] {
  const ordered: NumberList[] = []
  for (const list of lists.toSorted((a, b) => a.start - b.start))
    if (list.start >= (ordered.at(-1)?.end ?? 0)) ordered.push(list)
  return ordered
}

export function listsIn(text: string): NumberList[] {
  const runs = [...text.matchAll(RUNS), ...(SPACED_END.test(text) ? text.matchAll(SPACED_RUNS) : [])]
  return inOrder(runs.flatMap((run) => listsOfRun(text, run)))
}

/** Code also names places by slices and by single variables. */
export function listsInCode(code: string): NumberList[] {
  const slices = Array.from(
    code.matchAll(SLICES),
    (slice): NumberList => ({ ...spanning(numbersOfRun(code, slice)), axes: ["y", "y", "x", "x"], cue: "place" }),
  )
  const singles = [...code.matchAll(ASSIGNMENTS)].flatMap((assignment): NumberList[] => {
    const numbers = numbersOfRun(code, assignment)
    const axis = numbers[0]?.axis
    return axis ? [{ ...spanning(numbers), axes: [axis], cue: "place" }] : []
  })
  return inOrder([...slices, ...listsIn(code), ...singles])
}

/** A list as it was written, with other numbers. One that stays keeps its spelling. */
export function withNumbers(written: string, numbers: ReadonlyArray<number>): string {
  const next = numbers.values()
  return written.replace(NUMBERS, (old) => {
    const { value } = next.next()
    return value === Number(old) ? old : String(value)
  })
}
