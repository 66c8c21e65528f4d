import { getOrAdd } from "@trajmill/engine/collections"
import {
  type Convention,
  isInPixels,
  parseConvention,
  type Shape,
  spellConvention,
} from "@trajmill/model/geometry/convention"
import { type Cropping, hasCropsSize, isSettledBySize } from "@trajmill/model/geometry/crop-size"
import { cropBoxOf, type Mark, type Scene } from "@trajmill/model/geometry/marks"
import { conventionsFor, proofOf, type Replay } from "@trajmill/model/geometry/proof"
import { statedConvention } from "@trajmill/model/geometry/wording"
import type { PlainImage } from "@trajmill/model/plain"
import type { Known } from "../geometry/original.ts"
import { declaredFor, fromLine, type MovingSettings, namesArgument } from "./declared.ts"
import type { MovingContext } from "./moves.ts"
import { type Change, Doubt } from "./moves.ts"
import { type RowImages, uprightSizeOf } from "./row-images.ts"

/** `none` is for numbers that are no coordinates. */
export type Verdict = Convention | "none" | Doubt

/** What one of the row's crops says about the convention that its tool's other crops have proved. */
interface Evidence {
  readonly agrees: boolean
  /** Absent if the sizes were enough, or the crop tells nothing. */
  readonly replay?: Replay
}

const isClear = ({ shapes }: Mark): boolean => shapes.every(({ isUnclear }) => !isUnclear)

/** Finds the convention of each mark in one row's calls. */
export class CallConventions {
  private readonly byCrops = new Map<string, Promise<Verdict>>()

  constructor(
    private readonly scenes: ReadonlyArray<Scene>,
    private readonly images: RowImages,
    private readonly settings: MovingSettings,
    private readonly context: MovingContext,
  ) {}

  async ofMark(scene: Scene, mark: Mark): Promise<Verdict> {
    const stated = mark.recorded ?? this.declared(scene, mark)
    if (stated) return stated
    const known = this.context.original.inheritedBy(scene, mark)
    if (known && known.by !== "crops") return known.convention
    const key = this.keyOf(scene, mark)
    return getOrAdd(this.byCrops, key, () => this.checkByCrops(key, known, scene, mark))
  }

  /** A radius or a side has the convention of its point, unless something says otherwise. */
  ofExtent(scene: Scene, extent: Mark, ofPoint: Convention | "none", { resizes }: Change): Convention | "none" {
    const line = declaredFor(this.settings.from, scene.call.name, extent.names)
    const stated = extent.recorded ?? (namesArgument(line) ? line?.[1] : undefined)
    if (stated) return stated
    const saysPixels = statedConvention(scene.tool, extent.names[0] as string).scale === "pixels"
    if (!saysPixels || ofPoint === "none" || isInPixels(ofPoint)) return ofPoint
    // A radius in pixels beside a point on a scale is as right on any other scale.
    return !resizes && extent.shapes[0]?.type === "length" ? "none" : { ...ofPoint, scale: "pixels" }
  }

  /** A `*` for the argument covers no unclear list beside clear coordinates, and none whose name has another order. */
  private declared({ call, marks }: Scene, mark: Mark): Convention | "none" | undefined {
    const line = declaredFor(this.settings.from, call.name, mark.names)
    if (!line || line[1] === "none" || namesArgument(line)) return line?.[1]
    const { order = line[1].order } = statedConvention(undefined, mark.names[0] as string)
    const isGuess = order !== line[1].order || (!isClear(mark) && marks.some(isClear))
    return isGuess ? undefined : line[1]
  }

  /** The marks of a row that have one key are taken to have one convention. */
  private keyOf(scene: Scene, mark: Mark): string {
    const known = this.context.original.inheritedBy(scene, mark)
    return JSON.stringify([scene.call.name, mark.names[0], mark.recorded, known?.convention])
  }

  /** A proof comes from a few rows, so each row's own crops must bear it out. They can also prove another convention. */
  private async checkByCrops(key: string, proved: Known | undefined, scene: Scene, mark: Mark): Promise<Verdict> {
    const evidence: Evidence[] = []
    for (const other of this.scenes) {
      for (const alike of other.marks) {
        const box = cropBoxOf(other, alike)
        if (box && this.keyOf(other, alike) === key) evidence.push(await this.examine(other, alike, box, proved))
      }
    }
    if (proved && evidence.every(({ agrees }) => agrees)) return proved.convention
    const own = evidence.some(({ agrees }) => agrees)
      ? undefined
      : proofOf(evidence.flatMap(({ replay }) => replay ?? []))
    if (own) return parseConvention(own.convention) as Convention

    const tool = scene.call.name
    const [argument = ""] = mark.names
    const { scale = "CONVENTION", order = "" } = proved?.convention ?? statedConvention(scene.tool, argument)
    const line = fromLine(`${tool}.${argument}`, `${scale} ${order}`.trim())
    if (proved) {
      const remark = `a crop of ${tool} is not its box in ${spellConvention(proved.convention)}, as other rows' crops are`
      return new Doubt("crop-mismatch", [`${remark}; to convert it all the same, add ${line}`])
    }
    const otherwise = isClear(mark) ? "" : ", with none if they are no coordinates"
    return new Doubt("convention-unknown", [
      `nothing proves the convention of ${tool}; if you know it, add ${line}${otherwise}`,
    ])
  }

  private async examine(scene: Scene, mark: Mark, box: Shape, proved: Known | undefined): Promise<Evidence> {
    const conventions = conventionsFor(box, this.settings.vision)
    const cropping = await this.measure(scene, box)
    if (!proved) {
      const isWorthDecoding =
        !this.context.original.returnsNoCrops(scene) || conventions.some((one) => hasCropsSize(cropping, one))
      return {
        agrees: false,
        replay: isWorthDecoding ? await this.images.replayer.replay(scene, mark, conventions) : undefined,
      }
    }

    if (isSettledBySize(cropping, proved.convention, conventions)) return { agrees: true }
    const expected = spellConvention(proved.convention)
    // A tool that rounds its crop's sides can give the size of a box in a model's pixels by chance.
    const sized = [proved.convention, ...conventions.filter(({ scale }) => scale !== "model")]
      .filter((convention) => hasCropsSize(cropping, convention))
      .map(spellConvention)
    const replay = await this.images.replayer.replay(scene, mark, conventions)
    if (!replay) return { agrees: sized.length === 0 || sized.includes(expected) }
    if (replay.fits.length === 0) return { agrees: sized.includes(expected), replay }
    // Two conventions can show nearly the same place, and then the size tells them apart.
    const byBoth = replay.fits.filter((convention) => sized.includes(convention))
    const fits = byBoth.length > 0 ? byBoth : replay.fits
    return { agrees: fits.includes(expected), replay: { ...replay, fits } }
  }

  private async measure({ returned, subject }: Scene, box: Shape): Promise<Cropping> {
    const crop = await uprightSizeOf(returned as PlainImage, this.context)
    const candidates = subject.isAmongThem ? subject.candidates : []
    return { box, crop, images: await Promise.all(candidates.map(({ image }) => uprightSizeOf(image, this.context))) }
  }
}
