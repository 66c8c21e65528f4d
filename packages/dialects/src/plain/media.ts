import { isObject } from "@trajmill/io/json/values"
import { LIMITS } from "@trajmill/io/limits"
import { BadRow } from "@trajmill/model/finding"
import { mediaOf, refuseTooMuchMedia } from "../conversation/unify.ts"
import type { DraftMedia } from "../dialect.ts"
import type { Given } from "./given.ts"

const FILE_KEYS = ["type", "path", "bytes", "width", "height", "ref"]
export const IMAGE_KEYS = [...FILE_KEYS, "frame_index"]
export const VIDEO_KEYS = [...FILE_KEYS, "frames", "fps", "frames_omitted"]

/** Which item of its row's media a part or a frame means. A video that has no file means none. */
export function mediaIndexOf(part: unknown): number | undefined {
  const ref = typeof part === "object" && part !== null && "ref" in part ? part.ref : undefined
  return typeof ref === "number" && Number.isSafeInteger(ref) && ref >= 0 ? ref : undefined
}

function bytesOf(given: Given): Uint8Array {
  const { value, origin } = given
  const blob = isObject(value) && typeof value.$bytes === "number" ? origin.blobs?.[value.$bytes] : value
  const bytes = typeof blob === "string" ? Buffer.from(blob, "base64") : blob
  if (!(bytes instanceof Uint8Array)) throw given.mustBe("bytes, or base64")
  if (bytes.length <= LIMITS.mediaBytes) return bytes
  throw given.fault(`has more than ${LIMITS.mediaBytes} bytes, which is the limit`, "limit-exceeded")
}

/** A row's media, in the order in which its parts are read. Each method gives the index of the first item it adds. */
export class MediaList {
  readonly items: DraftMedia[] = []
  framesOmitted = false
  private byPath: Map<string | null, number | undefined> | undefined

  /** `before` is the media of the row that a script was given. */
  constructor(private readonly before?: ReadonlyArray<DraftMedia>) {}

  addImage(part: Given): number {
    return this.add(this.image(part, "image"))
  }

  addListedImages(entries: ReadonlyArray<Given>): number {
    const first = this.items.length
    for (const entry of entries) this.add(this.listed(entry, "image"))
    return first
  }

  addVideo(part: Given): number {
    const first = this.items.length
    const frames = part.optional("frames")?.list() ?? []
    const hasFile = ["path", "bytes", "ref"].some((key) => !part.at(key).isAbsent)
    if (!hasFile && frames.length === 0) throw part.fault('needs a "path", "bytes" or "frames"')
    if (hasFile) this.add(this.file(part, "video"))
    if (part.optional("frames_omitted")?.boolean()) this.framesOmitted = true
    const isRate = (rate: number) => rate > 0 && Number.isFinite(rate)
    const fps = part.optional("fps")?.number("a number above 0", isRate) ?? null
    for (const [place, entry] of frames.entries()) {
      const frame = this.listed(entry, "frame")
      this.add({ ...frame, video: first, frame_index: frame.frame_index ?? place, fps })
    }
    return first
  }

  private add(item: DraftMedia): number {
    refuseTooMuchMedia(this.items.length + 1)
    return this.items.push(item) - 1
  }

  private listed(entry: Given, kind: "image" | "frame"): DraftMedia {
    const given = entry.unpacked()
    if (typeof given.value === "string") return this.atPath(given.value, kind)
    given.object().requireOnly(IMAGE_KEYS)
    given.optional("type")?.oneOf(["image"])
    return this.image(given, kind)
  }

  private image(part: Given, kind: "image" | "frame"): DraftMedia {
    const frame_index = part.optional("frame_index")?.integer(0, "frame-index-invalid") ?? null
    return { ...this.file(part, kind), frame_index }
  }

  private file(part: Given, kind: DraftMedia["kind"]): DraftMedia {
    const path = part.optional("path")?.string() || null
    const ref = this.before && part.optional("ref")?.integer(0)
    const meant = ref === undefined ? undefined : this.before?.[ref]
    const bytes = part.optional("bytes")
    // The old name would say that the new bytes are that file's.
    if (bytes) return mediaOf(kind, path === meant?.path ? null : path, bytesOf(bytes))
    if (ref !== undefined && meant && (path === null || path === meant.path)) return this.kept(ref, kind, part.field)
    if (path !== null) return this.atPath(path, kind)
    throw part.fault(ref === undefined ? 'needs a "path" or "bytes"' : `has the ref ${ref}, which the row never had`)
  }

  /** A path that only one of the row's items had means that item, which may be embedded or stored under its hash. */
  private atPath(path: string, kind: DraftMedia["kind"]): DraftMedia {
    if (!this.byPath) {
      this.byPath = new Map()
      for (const [at, item] of (this.before ?? []).entries())
        this.byPath.set(item.path, this.byPath.has(item.path) ? undefined : at)
    }
    const index = this.byPath.get(path)
    return index === undefined ? mediaOf(kind, path) : this.kept(index, kind, "messages")
  }

  private kept(index: number, kind: DraftMedia["kind"], field: string): DraftMedia {
    const item = this.before?.[index] as DraftMedia
    if ((item.kind === "video") === (kind === "video"))
      return { ...item, kind, video: null, fps: kind === item.kind ? item.fps : null, kept: index }
    const problem = kind === "video" ? "an image as a video" : "a video as an image"
    throw new BadRow("media-wrong-kind", `${field} shows ${problem}.`, field)
  }
}
