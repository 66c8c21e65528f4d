import type { Size, VisionRules } from "../vision.ts"
import {
  type Convention,
  cornersOf,
  extentOf,
  ORDERS,
  parseConvention,
  SCALES,
  type Shape,
  spellConvention,
  withVision,
} from "./convention.ts"
import type { Candidate, ImageRule } from "./gallery.ts"
import { type Box, type Crop, isClearlyLess, isTooSmall, type Match, type Picture } from "./replay.ts"

/** What one crop says. */
export interface Replay {
  /** The conventions, spelled, under which the box gives the crop. */
  readonly fits: ReadonlyArray<string>
  /** What it adds to a proof, which needs 1: a half if the match may be chance, and 0 for stripes of another size. */
  readonly weight: number
  /** The places of the images of which it does, and the rules that would choose one of those. */
  readonly places: ReadonlyArray<number>
  readonly rules: ReadonlyArray<ImageRule>
}

/** What a tool's crops prove. */
export interface Proof {
  readonly convention: string
  /** The rules for choosing the image that every crop agrees with. */
  readonly rules: ReadonlyArray<ImageRule>
}

/** By its name. Another tool that takes a box may return something else than its crop, such as a mask. */
export const CROPPING_TOOL = /crop|zoom|magnif|enlarge/i

const PROVING_SHARE = 0.8
/** A convention does not fit if another leaves this many times less difference. */
const OUTDONE = 4

/** An enlarged crop of a plain picture can look much like another part of it. */
const CLOSE = { difference: 0.01, cells: 144 }
/** In pixels: how far a model moves a place when it only rounds the image to whole tokens. */
export const SLIGHT_RESIZE = 16

const isBeyondChance = ({ isExact, hasItsSize, difference, cells }: Match) =>
  isExact && (hasItsSize || (difference <= CLOSE.difference && cells >= CLOSE.cells))

/** Every convention that a box can have. `vision` gives the `model` scale. */
export const conventionsFor = ({ isKeyed }: Shape, vision: VisionRules): Convention[] =>
  SCALES.flatMap((scale) =>
    (isKeyed ? ORDERS.slice(0, 1) : ORDERS).map((order) => withVision({ scale, order }, vision)),
  )

/** The box in the pixels of an image of this size. */
export function boxIn(original: Size, box: Shape, convention: Convention): Box {
  const extent = extentOf(convention, original)
  return cornersOf(box, convention.order).map((value, place) => {
    const side = place % 2 === 0 ? "width" : "height"
    return (value * original[side]) / extent[side]
  }) as unknown as Box
}

/** Cuts the box out of each candidate under each convention. Undefined if the crop tells nothing. */
export async function replay(
  box: Shape,
  crop: Crop,
  candidates: ReadonlyArray<Candidate>,
  conventions: ReadonlyArray<Convention>,
  pictureOf: (candidate: Candidate) => Promise<Picture | undefined>,
): Promise<Replay | undefined> {
  if (crop.isFlat || candidates.length === 0) return undefined
  const matches: (Match & { convention: Convention; candidate: Candidate; cut: Box })[] = []
  let isDoubtful = false
  for (const candidate of candidates) {
    const source = await pictureOf(candidate)
    // The whole image came back, or the image that was meant may be one that does not decode.
    if (!source || crop.showsAllOf(source)) {
      isDoubtful = true
      continue
    }
    for (const convention of conventions) {
      const cut = boxIn(source.grey.original, box, convention)
      const match = crop.match(source, cut)
      isDoubtful ||= isTooSmall(source, cut)
      if (match) matches.push({ ...match, convention, candidate, cut })
    }
  }
  if (isDoubtful && matches.length === 0) return undefined
  const least = Math.min(...matches.map(({ difference }) => difference))
  const close = matches.filter(({ difference }) => !isClearlyLess(least + 0.002, difference, OUTDONE))
  // Many boxes give the same stripes, and few of those also give the same size.
  const sized = close.filter(({ hasItsSize }) => hasItsSize)
  const best = crop.isVague && sized.length > 0 ? sized : close
  const isTelling = crop.isVague ? sized.length > 0 : best.length > 0
  const sure = best.filter(isBeyondChance)
  const isSure = best.every(({ cut }) =>
    sure.some((one) => one.cut.every((side, at) => Math.abs(side - (cut[at] as number)) <= SLIGHT_RESIZE)),
  )
  return {
    weight: !isTelling ? 0 : isSure ? 1 : 0.5,
    fits: [...new Set(best.map(({ convention }) => spellConvention(convention)))],
    places: [...new Set(best.map(({ candidate }) => candidate.place))],
    rules: [...new Set(best.flatMap(({ candidate }) => candidate.rules))],
  }
}

/** One convention must fit most crops, and no crop only another. */
export function proofOf(replays: ReadonlyArray<Replay>): Proof | undefined {
  const fitting = replays.filter(({ fits }) => fits.length > 0)
  const [first] = fitting
  const weight = fitting.reduce((sum, one) => sum + one.weight, 0)
  if (!first || weight < 1 || fitting.length < PROVING_SHARE * replays.length) return undefined
  const shared = first.fits.filter((one) => fitting.every(({ fits }) => fits.includes(one)))
  // An image within the model's limits is resized by a few pixels only, which no crop can show.
  const [convention, other] = shared.filter((one) => {
    const { scale, order } = parseConvention(one) as Convention
    return scale !== "model" || !shared.includes(spellConvention({ scale: "pixels", order }))
  })
  if (convention === undefined || other !== undefined) return undefined
  return { convention, rules: first.rules.filter((rule) => fitting.every(({ rules }) => rules.includes(rule))) }
}
