import type { Convention, Scale, Shape } from "@trajmill/model/geometry/convention"
import { listsIn, listsInCode, type NumberList, withNumbers } from "@trajmill/model/geometry/prose"
import { StaleNumbers } from "@trajmill/model/geometry/stale-numbers"
import { replaceStretches } from "@trajmill/model/stretches"
import { type Declared, findLine, fromLine, namesArgument } from "./declared.ts"
import { areFractions, type ListJudge } from "./list-likelihood.ts"
import { type Change, Doubt, hasChanged, type Move, type Reframing, reframeShape } from "./moves.ts"
import type { Passage } from "./passages.ts"
import { mayBePoint, Repeats } from "./repeats.ts"
import type { RowImages } from "./row-images.ts"

export interface TextMoving {
  readonly change: Change
  readonly from: Declared
  readonly images: RowImages
  readonly judge: ListJudge
  /** The scales of which the schemas of the called tools speak. */
  statedScales(): ReadonlyArray<Scale>
  reportStale(remark: string): void
}

/** A passage with its lists, and the new numbers of those that are known to be coordinates. */
interface Draft {
  readonly passage: Passage
  readonly convention?: Convention
  readonly lists: ReadonlyArray<NumberList>
  readonly settled: Map<NumberList, ReadonlyArray<number>>
  /** The convention that its coordinates have afterwards, if it has one of its own. */
  converted?: Convention
}

/** Pillow's and OpenCV's ways to crop and to draw, and a slice of an array in two dimensions. */
const WORKS_ON_PIXELS =
  /\.(crop|paste|getpixel|putpixel)\(|\b(cv2|draw)\.(line|rectangle|circle|ellipse|polygon|polylines|text|putText)\(|\w\[[^\][]{0,40}:[^\][]{0,40},/
const PIXEL_COUNT = /(?<![\w.#/-])([2-9]\d|\d{3,4})(?![\w.])/
const ACTS_ON_A_SCREEN = /click|\btap|drag|swipe|moveto/i

/** A `*` says nothing about texts, except that they have no coordinates. Reasoning follows the answer that it leads to. */
function conventionOf({ kind, place, recorded }: Passage, from: Declared): Convention | "none" | undefined {
  if (recorded) return recorded
  const line = findLine(from, [place])
  if (namesArgument(line) || (line?.[1] === "none" && place.includes("."))) return line?.[1]
  const ofAnswer = kind === "reasoning" ? from.find(([pattern]) => pattern === "answer")?.[1] : undefined
  return ofAnswer === "none" ? undefined : ofAnswer
}

function convertList(
  { numbers, axes, isInPairs }: NumberList,
  reframing: Reframing,
  place: string,
): ReadonlyArray<number> {
  const convert = (shape: Shape): ReadonlyArray<number> => reframeShape(shape, reframing, `the ${place}`)
  if (axes) return axes.flatMap((type, at) => convert({ type, at: numbers.slice(at, at + 1) }))
  return convert({ type: numbers.length === 4 && !isInPairs ? "box" : "point", at: numbers })
}

const isTouched = ({ likelyImages }: Passage, change: Change): boolean =>
  !change.resizes || likelyImages().some((image) => change.touches(image))

/** Converts the lists of a passage whose convention is known. */
async function convertDeclared(draft: Draft, { change, images, judge }: TextMoving): Promise<Move[]> {
  const { passage, convention } = draft
  const lists = draft.lists.filter((list) => judge.judge(passage, list, true) === "likely")
  if (!convention || lists.length === 0) return []
  const reframing = await change.reframe(convention, () => images.ofPassage(passage))
  const keepsOrder = reframing.from.convention.order === reframing.to.convention.order
  draft.converted = reframing.to.convention
  return lists.map((list) => {
    const after = convertList(list, reframing, passage.place)
    draft.settled.set(list, after)
    return { message: passage.message, before: list.numbers, after, keepsOrder: keepsOrder || list.axes !== undefined }
  })
}

/** What the row's other coordinates have come to. */
interface Situation {
  readonly hasCoordinates: boolean
  readonly hasMoved: boolean
}

/** A detector takes no box, and returns some. Its schema is then all that tells whether the step changes their scale. */
function situationOf(moves: ReadonlyArray<Move>, { change, statedScales }: TextMoving): Situation {
  if (moves.length > 0) return { hasCoordinates: true, hasMoved: moves.some(hasChanged) }
  const scales = statedScales()
  return { hasCoordinates: scales.length > 0, hasMoved: scales.some((scale) => !change.leaves(scale)) }
}

/** Whether a passage is wrong if its coordinates stay. Where the row's other coordinates stay, they fit them still. */
function mustMove({ kind, text }: Passage, { resizes }: Change, { hasCoordinates, hasMoved }: Situation): boolean {
  if (kind === "question" || kind === "answer") return true
  if (kind === "reasoning") return hasMoved || !hasCoordinates
  if (kind === "result") return hasMoved || (resizes && !hasCoordinates)
  // Code that crops and a reward's own column are in the pixels of the file, whatever convention the calls get.
  return resizes || (kind === "code" && ACTS_ON_A_SCREEN.test(text))
}

function checkUnsettled(
  { passage, convention, lists, settled }: Draft,
  moving: TextMoving,
  situation: Situation,
): void {
  const { change, judge } = moving
  const { kind, place } = passage
  const isOpen = (list: NumberList): boolean => {
    if (settled.has(list) || (change.resizes && areFractions(list.numbers))) return false
    return judge.judge(passage, list, convention !== undefined) === (convention ? "possible" : "likely")
  }
  if (!lists.some(isOpen) || !isTouched(passage, change)) return
  if (convention) {
    if (situation.hasMoved || !situation.hasCoordinates)
      moving.reportStale(`the ${place} has numbers of which nothing tells whether they are coordinates`)
    return
  }
  if (!mustMove(passage, change, situation)) return
  const remark = `the ${place} seems to have coordinates in an unknown convention`
  const remedy = `if you know it, add ${fromLine(place, "CONVENTION")}, with none if they are no coordinates`
  if (kind === "question" || kind === "answer" || kind === "column")
    throw new Doubt("convention-unknown", [`${remark}; ${remedy}`])
  moving.reportStale(`${remark} (${remedy})`)
}

/** `rest` is the passage without the lists that are settled. Its other numbers must not depend on those. */
function checkLeftovers(
  { passage, lists, settled }: Draft,
  rest: string,
  { repeats, stale }: { readonly repeats: Repeats; readonly stale: StaleNumbers },
  { change, reportStale }: TextMoving,
): void {
  const { kind, place } = passage
  const open = lists.filter((list) => !settled.has(list) && mayBePoint(list))
  if (kind !== "column" && open.some((list) => repeats.isOutdated(list, passage)))
    reportStale(`the ${place} has numbers that may be a call's old coordinates`)
  const isEstimate = ({ numbers }: NumberList): boolean => numbers.every((number) => stale.isNear(number))
  if (["reasoning", "answer", "result"].includes(kind) && (stale.areIn(rest) || open.some(isEstimate)))
    reportStale(`the ${kind} works with coordinates on the old scale`)
  const hasNewPixels =
    change.resizes || [...settled].some(([list, after]) => hasChanged({ before: list.numbers, after }))
  if (
    kind === "code" &&
    hasNewPixels &&
    isTouched(passage, change) &&
    WORKS_ON_PIXELS.test(rest) &&
    PIXEL_COUNT.test(rest)
  )
    reportStale(`the ${place} crops or draws with numbers that may be pixels`)
}

/** Code that copies a result's boxes to compute with them is as right as that result. */
function settleCopiesOfResults(drafts: ReadonlyArray<Draft>): void {
  const inResults = drafts.filter(({ passage }) => passage.kind === "result").flatMap(({ lists }) => lists)
  const given = new Set(inResults.map(({ numbers }) => numbers.join()))
  for (const { passage, lists, settled } of drafts)
    for (const list of passage.kind === "code" ? lists : [])
      if (given.has(list.numbers.join())) settled.set(list, list.numbers)
}

/** Converts the coordinates in a row's texts, and reports those that it cannot. It says whether any in the row changed. */
export async function moveText(
  passages: ReadonlyArray<Passage>,
  ofCalls: ReadonlyArray<Move>,
  moving: TextMoving,
): Promise<boolean> {
  const drafts = passages.flatMap((passage): Draft[] => {
    const convention = conventionOf(passage, moving.from)
    if (convention === "none") return []
    const lists = passage.kind === "code" ? listsInCode(passage.text) : listsIn(passage.text)
    return [{ passage, convention, lists, settled: new Map() }]
  })
  if (drafts.length === 0) return ofCalls.some(hasChanged)
  let moves = ofCalls
  for (const draft of drafts.filter(({ passage, convention }) => convention && isTouched(passage, moving.change)))
    moves = moves.concat(await convertDeclared(draft, moving))

  const repeats = new Repeats(moves)
  const stale = new StaleNumbers(moves)
  const situation = situationOf(moves, moving)
  if (!situation.hasMoved && situation.hasCoordinates) settleCopiesOfResults(drafts)
  for (const draft of drafts) {
    const { passage, lists, settled, converted } = draft
    const { kind, text } = passage
    for (const list of kind === "code" || kind === "column" ? [] : lists) {
      const after = settled.get(list) ?? repeats.follow(list, passage)
      if (after) settled.set(list, after)
    }
    checkUnsettled(draft, moving, situation)
    const inOrder = lists.filter((list) => settled.has(list))
    checkLeftovers(
      draft,
      replaceStretches(text, inOrder, () => "…"),
      { repeats, stale },
      moving,
    )
    if (inOrder.length === 0) continue
    passage.write(
      replaceStretches(text, inOrder, (list, written) => withNumbers(written, settled.get(list) as number[])),
      converted,
    )
  }
  return moves.some(hasChanged)
}
