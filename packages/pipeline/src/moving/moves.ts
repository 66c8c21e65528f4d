import {
  type Convention,
  convertShape,
  type Frame,
  isImplausible,
  type Scale,
  type Shape,
  spellConvention,
} from "@trajmill/model/geometry/convention"
import type { Renumbering } from "@trajmill/model/geometry/stale-numbers"
import type { PlainImage } from "@trajmill/model/plain"
import type { StepWarning } from "@trajmill/model/step-warnings"
import type { Size } from "@trajmill/model/vision"
import type { OriginalRow } from "../geometry/original.ts"

// What the parts of moving a row's coordinates share.

/** What it needs to know beside the row. A step's context has all of it. */
export interface MovingContext {
  readonly original: OriginalRow
  read(image: PlainImage): Promise<Uint8Array>
  factsOf(image: PlainImage): { readonly isRotated: boolean } | undefined
  note(code: StepWarning, remark: string): void
}

export interface Reframing {
  readonly from: Frame
  readonly to: Frame
}

/** For scales that need no size. */
export const ANY_SIZE: Size = { width: 1, height: 1 }

/** What a step does to coordinates. */
export interface Change {
  /** It resizes images, so that only pixels go stale. Otherwise it changes the convention. */
  readonly resizes: boolean
  /** Whether coordinates that lie on this image may have to move. */
  touches(image: PlainImage): boolean
  /** Whether coordinates on this scale stay as they are. */
  leaves(scale: Scale): boolean
  /** `findImage` gives the image that the coordinates lie on, and throws `Doubt` if it cannot. */
  reframe(convention: Convention, findImage: () => Promise<PlainImage>): Promise<Reframing>
}

/** A shape's numbers as the row had them, and as it has them now. */
export interface Move extends Renumbering {
  /** The place of the message that has it. */
  readonly message: number
  /** It is one corner of a box, which other numbers may equal by chance. */
  readonly isCorner?: boolean
  /** Each number means what it meant before, so a list with labels can follow it. */
  readonly keepsOrder: boolean
}

export const hasChanged = ({ before, after }: Renumbering): boolean => before.join() !== after.join()

/** Leaves the row out, since its coordinates cannot be moved for certain. Each remark says what is missing. */
export class Doubt extends Error {
  constructor(
    readonly reason: "convention-unknown" | "image-unknown" | "crop-mismatch" | "outside-image",
    readonly remarks: ReadonlyArray<string>,
  ) {
    super(reason)
  }
}

/** The shape's new numbers. Throws `Doubt` if it must change, and its old ones make no sense as they are read. */
export function reframeShape(shape: Shape, { from, to }: Reframing, place: string): ReadonlyArray<number> {
  const after = convertShape(shape, from, to)
  if (!hasChanged({ before: shape.at, after }) || !isImplausible(shape, from)) return after
  const remark = `coordinates in ${place} do not fit their image, read as ${spellConvention(from.convention)}`
  throw new Doubt("outside-image", [remark])
}
