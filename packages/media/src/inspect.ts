import { sumOf } from "@trajmill/engine/collections"
import { sha256 } from "@trajmill/engine/digest"
import type { Address, ContentStore } from "@trajmill/engine/files"
import { Damage } from "@trajmill/io/errors"
import { type MediaCheck, probeMedia } from "@trajmill/io/media/probe"
import type { Mime } from "@trajmill/io/media/types"
import { contentPath, MIMES } from "@trajmill/io/media/types"
import { Problem } from "@trajmill/model/finding"
import type { MediaFacts } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"

const IfKnown = Schema.NullOr(Schema.Number)

/** What a media item's bytes say. It is a list, since a run sends and caches one for each of 400,000 frames. */
export const Probed = Schema.Tuple(
  Schema.String, // SHA-256
  Schema.Number, // its type's place in MIMES
  Schema.Number, // bytes
  IfKnown, // width
  IfKnown, // height
  IfKnown, // frames
  IfKnown, // frames a second
  Schema.Number, // the sum of its CAUTIONS
)
export type Probed = typeof Probed.Type

/** Why a trainer may get a sound image wrong. Each is a field of its `Shape`. */
export const CAUTIONS = { rotated: 1, hasLongText: 2, turnsBlack: 4, hasAlpha: 8, isDeep: 16 } as const
const CAUTION_NAMES = Object.keys(CAUTIONS) as ReadonlyArray<keyof typeof CAUTIONS>

/** Only an image with one of these can need mending. Most that have an alpha channel turn out not to. */
export const MAY_NEED_MENDING: number = CAUTIONS.rotated | CAUTIONS.hasAlpha | CAUTIONS.isDeep

export const Inspected = Schema.Union(Probed, Problem)
export type Inspected = typeof Inspected.Type
export const isProbed = (inspected: Inspected): inspected is Probed => Array.isArray(inspected)

/** The options of `inspect`, for a task's input. Raise `probing` when the same bytes would be judged differently. */
export const Inspection = Schema.Struct({
  check: Schema.Literal("structure", "decode"),
  probing: Schema.Number,
})
export const inspection = (check: MediaCheck = "structure"): typeof Inspection.Type => ({ check, probing: 4 })

/** What a file costs beyond its bytes, and how much media makes one unit of work. */
export const ITEM_BYTES = 16 << 10
export const MEDIA_UNIT_BYTES = 32 << 20

export const cautionsIn = ([, , , , , , , cautions]: Probed): number => cautions

export const factsOf = ([hash, mime, bytes, width, height, frames, fps]: Probed): MediaFacts => ({
  sha256: hash,
  mime: MIMES[mime] as string,
  bytes,
  width,
  height,
  frame_count: frames,
  fps,
})

/** Facts hold no cautions, so those come apart. */
export const probedOf = (
  { sha256, mime, bytes, width, height, frame_count, fps }: MediaFacts,
  cautions = 0,
): Probed => [sha256, MIMES.indexOf(mime as Mime), bytes, width, height, frame_count, fps, cautions]

/** Reads, checks and hashes one media item, and stores it if it is sound. */
export async function inspect(
  read: () => Buffer | Promise<Buffer>,
  check: MediaCheck,
  store?: (path: string, bytes: Buffer) => Promise<void>,
): Promise<Inspected> {
  try {
    const bytes = await read()
    const shape = await probeMedia(bytes, check)
    const { mime, width = null, height = null, frames = null, fps = null } = shape
    const cautions = sumOf(CAUTION_NAMES, (name) => (shape[name] ? CAUTIONS[name] : 0))
    const hash = sha256(bytes)
    await store?.(contentPath({ sha256: hash, mime }), bytes)
    return [hash, MIMES.indexOf(mime), bytes.length, width, height, frames, fps, cautions]
  } catch (cause) {
    if (cause instanceof Damage) return { code: cause.code, message: cause.message }
    throw cause
  }
}

/** The files that `inspect` stored at a destination. */
export function* storedFiles(destination: ContentStore | null, items: Iterable<Inspected>): Generator<Address> {
  if (destination === null) return
  for (const item of items) if (isProbed(item)) yield { uri: destination.uri, file: contentPath(factsOf(item)) }
}
