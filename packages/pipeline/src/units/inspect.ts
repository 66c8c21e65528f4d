import { Damage } from "@trajmill/io/errors"
import { type MediaCheck, probeMedia } from "@trajmill/io/media/probe"
import { contentPath, MIMES } from "@trajmill/io/media/types"
import type { ContentWriter } from "@trajmill/io/storage/content-writer"
import type { MediaFacts } from "@trajmill/model/trajectory"
import { sha256 } from "../digest.ts"
import type { Inspected, Probed } from "./unit.ts"

export const factsOf = ([hash, mime, bytes, width, height, frames, fps]: Probed): MediaFacts => ({
  sha256: hash,
  mime: MIMES[mime] as string,
  bytes,
  width,
  height,
  frame_count: frames,
  fps,
})

/** Reads, checks and hashes one media item, and stores it if there is a stash. */
export async function inspect(
  read: () => Buffer | Promise<Buffer>,
  check: MediaCheck,
  stash?: ContentWriter,
): Promise<Inspected> {
  try {
    const bytes = await read()
    const { mime, width = null, height = null, frames = null, fps = null, rotated } = await probeMedia(bytes, check)
    const hash = sha256(bytes)
    await stash?.put(contentPath({ sha256: hash, mime }), bytes)
    return [hash, MIMES.indexOf(mime), bytes.length, width, height, frames, fps, rotated ? 1 : 0]
  } catch (cause) {
    if (cause instanceof Damage) return { code: cause.code, message: cause.message }
    throw cause
  }
}
