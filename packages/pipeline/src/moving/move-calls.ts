import { type Convention, canConvert, type Shape, spellConvention } from "@trajmill/model/geometry/convention"
import type { Mark, Scene } from "@trajmill/model/geometry/marks"
import { setArguments } from "@trajmill/model/plain-calls"
import type { CallConventions } from "./call-conventions.ts"
import { fromLine } from "./declared.ts"
import { type Change, Doubt, type Move, type Reframing, reframeShape } from "./moves.ts"
import type { RowImages } from "./row-images.ts"

/** By the name of a mark's first argument. */
type Plans = ReadonlyMap<string, Reframing>

const isTouched = ({ subject }: Scene, change: Change): boolean =>
  !subject.isAmongThem || subject.candidates.some(({ image }) => change.touches(image))

/** Throws one `Doubt` for the whole row, so that the user learns of each missing line at once. */
async function findConventions(scenes: ReadonlyArray<Scene>, conventions: CallConventions) {
  const found = new Map<Mark, Convention | "none">()
  const doubts: Doubt[] = []
  for (const scene of scenes) {
    for (const mark of scene.marks) {
      const verdict = await conventions.ofMark(scene, mark)
      if (verdict instanceof Doubt) doubts.push(verdict)
      else found.set(mark, verdict)
    }
  }
  if (!doubts[0]) return found
  throw new Doubt(
    doubts[0].reason,
    doubts.flatMap(({ remarks }) => remarks),
  )
}

/** Reasoning also names a box by its corners, and a path by its points. */
function movesOf(shape: Shape, after: ReadonlyArray<number>, message: number, plan?: Reframing): Move[] {
  const order = plan?.from.convention.order
  const keepsOrder = shape.isKeyed === true || order === plan?.to.convention.order
  const whole: Move = { message, before: shape.at, after, keepsOrder }
  const isBySides = shape.type === "box" && !shape.isKeyed && [order, plan?.to.convention.order].includes("xywh")
  if (shape.at.length < 4 || isBySides || !["box", "line", "point"].includes(shape.type)) return [whole]
  const pairs = Array.from({ length: shape.at.length / 2 }, (_, pair): Move => {
    const take = (numbers: ReadonlyArray<number>) => numbers.slice(2 * pair, 2 * pair + 2)
    return { message, before: take(shape.at), after: take(after), keepsOrder, isCorner: true }
  })
  return [whole, ...pairs]
}

function convertCall({ call, mapShapes }: Scene, message: number, plans: Plans, reportStale: (remark: string) => void) {
  const moves: Move[] = []
  const given = mapShapes((shape, names) => {
    const [argument = ""] = names
    const plan = plans.get(argument)
    if (plan && !canConvert(shape, plan.from, plan.to)) {
      const remedy = `if it is no coordinate, add ${fromLine(`${call.name}.${argument}`, "none")}`
      reportStale(`a length in ${call.name} has no one value on the new scale, whose axes differ (${remedy})`)
      return shape.at
    }
    const after = plan ? reframeShape(shape, plan, `${call.name}.${argument}`) : shape.at
    if (plan) {
      const records = names.map((name) => [name, spellConvention(plan.to.convention)])
      call.coordinates = { ...call.coordinates, ...Object.fromEntries(records) }
    }
    for (const move of movesOf(shape, after, message, plan)) moves.push(move)
    return after
  })
  setArguments(call, given)
  return moves
}

export interface CallMoving {
  readonly change: Change
  readonly conventions: CallConventions
  readonly images: RowImages
  /** The place of the message that makes the call. */
  placeOf(scene: Scene): number
  reportStale(remark: string): void
}

/** Converts the calls' coordinates, and records their conventions. It gives a move for each shape, changed or not. */
export async function moveCalls(scenes: ReadonlyArray<Scene>, moving: CallMoving): Promise<Move[]> {
  const { change, conventions, images } = moving
  const marked = scenes.filter(({ marks }) => marks.length > 0)
  const found = await findConventions(
    marked.filter((scene) => isTouched(scene, change)),
    conventions,
  )
  const moves: Move[][] = []
  for (const scene of marked) {
    const plans = new Map<string, Reframing>()
    const plan = async (mark: Mark, convention: Convention | "none" | undefined, placed: Mark): Promise<void> => {
      if (convention === undefined || convention === "none") return
      const findImage = () => images.ofCall(scene, placed, convention)
      plans.set(mark.names[0] as string, await change.reframe(convention, findImage))
    }
    for (const mark of scene.marks) await plan(mark, found.get(mark), mark)
    const point = scene.marks.find(({ shapes }) => shapes.some(({ type }) => type === "point"))
    const ofPoint = point && found.get(point)
    for (const extent of scene.extents)
      if (point && ofPoint) await plan(extent, conventions.ofExtent(scene, extent, ofPoint, change), point)
    moves.push(convertCall(scene, moving.placeOf(scene), plans, moving.reportStale))
  }
  return moves.flat()
}
