import {
  DEFAULT_VISION,
  type Extent,
  frameListTokens,
  imageTokens,
  type VisionRules,
  videoFileTokens,
} from "@trajmill/model/vision"
import type { MediaRole } from "../table/media-roles.ts"

/** What decides the tokens of a row's media, apart from their sizes. */
export interface Shown {
  readonly mediaRoles: ReadonlyArray<MediaRole>
  readonly frameRate?: number
}

/** `extentOf` gives the facts of the media item at an index. A video with a file is counted by that. */
export function visionTokensOf(
  { mediaRoles, frameRate }: Shown,
  extentOf: (index: number) => Extent,
  rules: VisionRules = DEFAULT_VISION,
): number {
  let vision = 0
  for (const [index, { kind }] of mediaRoles.entries()) {
    if (kind === "image") vision += imageTokens(extentOf(index), rules)
    if (kind === "video-file") vision += videoFileTokens(extentOf(index), rules)
    if (kind !== "first-frame") continue
    let frames = 1
    while (mediaRoles[index + frames]?.kind === "later-frame") frames++
    vision += frameListTokens({ ...extentOf(index), fps: frameRate ?? null }, frames, rules)
  }
  return vision
}
