import { uprightSize } from "@trajmill/io/media/pixels"
import { type Convention, convertShape, type Frame, spellConvention } from "@trajmill/model/geometry/convention"
import { type Mark, type Scene, scenesOf } from "@trajmill/model/geometry/marks"
import { listsIn, type Move, moveInReasoning } from "@trajmill/model/geometry/prose"
import { statedConvention } from "@trajmill/model/geometry/wording"
import type { PlainImage, PlainRow } from "@trajmill/model/plain"
import { argumentsOf, setArguments, textIn } from "@trajmill/model/plain-calls"
import type { Size } from "@trajmill/model/vision"
import { Replayer } from "../geometry/replayer.ts"
import { type Declared, declaredFor } from "./declared.ts"
import type { StepContext } from "./step.ts"

/** The reasons for which a row is left out, since its coordinates could not be moved for certain. */
export type Doubt = "convention-unknown" | "image-unknown"

export interface Reframing {
  readonly from: Frame
  readonly to: Frame
}

/** For scales that need no size. */
export const ANY_SIZE: Size = { width: 1, height: 1 }

export const uprightSizeOf = async (image: PlainImage, context: StepContext): Promise<Size> =>
  image.width && image.height && !context.factsOf(image)?.isRotated
    ? { width: image.width, height: image.height }
    : uprightSize(await context.read(image))

/** Moves the coordinates of one row, for the steps that do. */
export class Mover {
  readonly scenes: ReadonlyArray<Scene>
  private readonly replayer: Replayer

  constructor(
    private readonly row: PlainRow,
    private readonly declared: Declared,
    private readonly context: StepContext,
  ) {
    // A `*` for the argument does not make coordinates of a colour.
    const isDeclared = (tool: string, argument: string) =>
      declaredFor(declared, tool, [argument])?.[0].endsWith("*") === false
    const scenes = scenesOf(row, isDeclared)
    this.scenes = scenes.map((scene) =>
      scene.marks.length > 0 ? { ...scene, subject: context.original.subjectOf(scene, scenes.length) } : scene,
    )
    this.replayer = new Replayer(context.read)
  }

  private conventionOf(scene: Scene, mark: Mark): Convention | "none" | undefined {
    const tool = scene.call.name
    const known =
      mark.recorded ??
      declaredFor(this.declared, tool, mark.names)?.[1] ??
      this.context.original.inheritedBy(scene, mark)?.convention
    if (known) return known
    const [argument = ""] = mark.names
    const { scale = "CONVENTION", order = "" } = statedConvention(scene.tool, argument)
    const line = `from: { ${JSON.stringify(`${tool}.${argument}`)}: ${`${scale} ${order}`.trim()} }`
    this.context.note(
      "step-left-out",
      `left out, since nothing proves the convention of ${tool}; if you know it, add ${line}`,
    )
    return undefined
  }

  /** The image that a mark lies on, or one of its size. Where there is doubt, the call's own crop may settle it. */
  async imageOf(scene: Scene, mark: Mark, convention: Convention): Promise<PlainImage | undefined> {
    const { candidates, isAmongThem } = scene.subject
    const images = candidates.map(({ image }) => image)
    const areAlike = async (some: ReadonlyArray<PlainImage>) => {
      const sizes = new Set<string>()
      for (const image of some) sizes.add(JSON.stringify(await uprightSizeOf(image, this.context)))
      return sizes.size === 1
    }
    const isSure = isAmongThem && (await areAlike(images))
    // Some tools ignore EXIF, and their boxes are then not on the upright image.
    if (isSure && !images.some((image) => this.context.factsOf(image)?.isRotated)) return images[0]
    const replayed = await this.replayer.replay(scene, mark, [convention])
    if (!replayed && isSure) return images[0]
    const shown = candidates.filter(({ place }) => replayed?.places.includes(place)).map(({ image }) => image)
    if (await areAlike(shown)) return shown[0]
    this.context.note(
      "step-left-out",
      `left out, since nothing tells which image a call of ${scene.call.name} means, or which way up`,
    )
    return undefined
  }

  /**
   * Converts the marks of these calls as `reframe` says, records their conventions, and follows them into the reasoning.
   * The row is changed only if nothing is in doubt.
   */
  async move(
    scenes: ReadonlyArray<Scene>,
    reframe: (scene: Scene, mark: Mark, convention: Convention) => Promise<Reframing | undefined>,
  ): Promise<Doubt | { readonly hasMoved: boolean }> {
    const plans = new Map<Mark, Reframing>()
    let doubt: Doubt | undefined
    for (const scene of scenes) {
      for (const mark of scene.marks) {
        const convention = this.conventionOf(scene, mark)
        if (convention === undefined) doubt = "convention-unknown"
        if (doubt || convention === undefined || convention === "none") continue
        const plan = await reframe(scene, mark, convention)
        if (plan) plans.set(mark, plan)
        else doubt = "image-unknown"
      }
    }
    if (doubt) return doubt
    const moves = scenes.flatMap((scene) => convertCall(scene, plans))
    const hasMoved = moves.some(({ before, after }) => before.join() !== after.join())
    if (hasMoved && moveInReasoning(this.row.messages, moves))
      this.context.note(
        "coordinates-stale",
        "the reasoning seems to hold other coordinates, or sums of them, which stay as they are",
      )
    return { hasMoved }
  }

  /** Counts the places where coordinates cannot be told from other numbers. */
  noteUnmoved(): void {
    const hasBox = (text: string) => listsIn(text).some((list) => list.split(",").length === 4)
    const last = this.row.messages.at(-1)
    const isCode = ({ call, marks }: Scene) =>
      Object.entries(argumentsOf(call)).some(
        ([name, value]) =>
          typeof value === "string" && !marks.some(({ names }) => names.includes(name)) && hasBox(value),
      )
    const places = {
      code: this.scenes.some(isCode),
      "a result": this.scenes.some(({ result }) => result && hasBox(textIn(result))),
      "the answer": last?.role === "assistant" && this.scenes.at(-1)?.turn !== last && listsIn(textIn(last)).length > 0,
    }
    for (const [place, seems] of Object.entries(places))
      if (seems) this.context.note("coordinates-stale", `${place} seems to hold coordinates, which stay as they are`)
  }
}

function convertCall({ call, turn, marks, mapShapes }: Scene, plans: ReadonlyMap<Mark, Reframing>): Move[] {
  const moves: Move[] = []
  const given = mapShapes((shape, names) => {
    const plan = plans.get(marks.find((mark) => mark.names[0] === names[0]) as Mark)
    if (!plan) return shape.at
    const after = convertShape(shape, plan.from, plan.to)
    const records = names.map((name) => [name, spellConvention(plan.to.convention)])
    call.coordinates = { ...call.coordinates, ...Object.fromEntries(records) }
    // Reasoning also names a box by its corners.
    const hasCorners =
      shape.at.length === 4 &&
      plan.from.convention.order === plan.to.convention.order &&
      plan.to.convention.order !== "xywh"
    for (const [start, end] of hasCorners
      ? [
          [0, 2],
          [2, 4],
          [0, 4],
        ]
      : [[0, after.length]])
      moves.push({ turn, before: shape.at.slice(start, end), after: after.slice(start, end) })
    return after
  })
  setArguments(call, given)
  return moves
}
