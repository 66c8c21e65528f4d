import { uprightSize } from "@trajmill/io/media/pixels"
import type { Convention } from "@trajmill/model/geometry/convention"
import type { Mark, Scene } from "@trajmill/model/geometry/marks"
import type { PlainImage } from "@trajmill/model/plain"
import type { Size } from "@trajmill/model/vision"
import { Replayer } from "../geometry/replayer.ts"
import { findLine, type MovingSettings } from "./declared.ts"
import type { MovingContext } from "./moves.ts"
import { Doubt } from "./moves.ts"
import type { Passage } from "./passages.ts"

export const uprightSizeOf = async (image: PlainImage, context: MovingContext): Promise<Size> =>
  image.width && image.height && !context.factsOf(image)?.isRotated
    ? { width: image.width, height: image.height }
    : uprightSize(await context.read(image))

/** Finds the image on which coordinates lie, or one of the same size. */
export class RowImages {
  readonly replayer: Replayer

  constructor(
    private readonly settings: MovingSettings,
    private readonly context: MovingContext,
  ) {
    this.replayer = new Replayer(context.read)
  }

  private async haveOneSize(images: ReadonlyArray<PlainImage>): Promise<boolean> {
    const sizes = new Set<string>()
    for (const image of images) sizes.add(JSON.stringify(await uprightSizeOf(image, this.context)))
    return sizes.size === 1
  }

  /** Where there is doubt, the call's own crop settles it, or else the step's `image`. */
  async ofCall(scene: Scene, mark: Mark, convention: Convention): Promise<PlainImage> {
    const { candidates, isAmongThem } = scene.subject
    const images = candidates.map(({ image }) => image)
    const isSure = isAmongThem && (await this.haveOneSize(images))
    // Some tools ignore EXIF, and their boxes are then not on the upright image.
    if (isSure && !images.some((image) => this.context.factsOf(image)?.isRotated)) return images[0] as PlainImage
    const replayed = await this.replayer.replay(scene, mark, [convention])
    if (!replayed && isSure) return images[0] as PlainImage
    const cropped = candidates.filter(({ place }) => replayed?.places.includes(place)).map(({ image }) => image)
    if (await this.haveOneSize(cropped)) return cropped[0] as PlainImage

    const tool = scene.call.name
    const choice = findLine(this.settings.image, [tool])?.[1]
    const chosen = candidates.find(({ rules }) => rules.some((rule) => rule === choice))
    if (chosen && !isSure) return chosen.image
    const namesNoImage = !isSure && candidates.some(({ rules }) => rules.includes("latest"))
    const advice = namesNoImage ? "; if you know it, add image: latest or image: first" : ", or which way up"
    throw new Doubt("image-unknown", [`nothing tells which image a call of ${tool} means${advice}`])
  }

  async ofPassage({ place, likelyImages, shownImages }: Passage): Promise<PlainImage> {
    const choice = findLine(this.settings.image, [place, place.replace(/\.[^.]*$/, "")])?.[1]
    const chosen = choice && shownImages().at(choice === "first" ? 0 : -1)
    if (chosen) return chosen
    const images = likelyImages()
    if (await this.haveOneSize(images)) return images[0] as PlainImage
    const advice = images.length > 0 ? "; if you know it, add image: latest or image: first" : ""
    throw new Doubt("image-unknown", [`nothing tells which image the coordinates in the ${place} lie on${advice}`])
  }
}
