import { isObject, parseJson } from "@trajmill/io/json/values"
import { contentPath } from "@trajmill/io/media/types"
import { BadRow } from "@trajmill/model/finding"
import { pairEntry } from "@trajmill/model/pairs"
import { Trajectory } from "@trajmill/model/trajectory"
import { sourceIdOf } from "@trajmill/model/views"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { Dialect } from "../dialect.ts"
import { shaped } from "../fields.ts"

const decodeRow = Schema.decodeUnknownEither(Trajectory)
const explainRow = shaped(Trajectory, "a canonical row")

const Embedded = Schema.optional(Schema.Array(Schema.Struct({ bytes: Schema.Uint8ArrayFromSelf })))
const asEmbedding = shaped(Schema.Struct({ images: Embedded, videos: Embedded }), "a canonical row")

/** Typed files give each integer as a bigint, and all of the model's are small. */
function withNumbers(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value)
  if (Array.isArray(value)) return value.map(withNumbers)
  if (!isObject(value)) return value
  const copy: Record<string, unknown> = {}
  for (const key in value) copy[key] = withNumbers(value[key])
  return copy
}

/** A stored pair has a column for each side. */
function withSidesJoined(value: unknown): unknown {
  if (!isObject(value) || value.kind !== "pair") return value
  const { messages, chosen, rejected, spelling } = value
  if (!Array.isArray(messages) || !Array.isArray(chosen) || !Array.isArray(rejected))
    throw new BadRow("row-shape", 'Not a canonical row: a pair needs "messages", "chosen" and "rejected".')
  const entry = pairEntry({ chosen: messages.length, rejected: messages.length + chosen.length })
  return { ...value, messages: [...messages, ...chosen, ...rejected], spelling: [spelling ?? [], entry].flat() }
}

function requireConsistent({ id, source, messages, media, extra, targets }: Trajectory) {
  const inconsistent = (problem: string) => new BadRow("row-shape", `Not a canonical row: ${problem}.`)
  if (!id.startsWith(`${source}/`)) throw inconsistent("its id does not start with its source")
  for (const { parts, spelling } of messages) {
    if (spelling && spelling.reduce((sum, turn) => sum + turn.gaps.length - 1, 0) !== parts.length) {
      throw inconsistent(
        `a message's spelling does not fit its parts. If you added or removed a part, set its "spelling" to null`,
      )
    }
    for (const part of parts) {
      if ("media" in part && part.media !== null && !media[part.media])
        throw inconsistent("a part points to no media item")
      if (part.type === "tool_call") parseJson(part.arguments)
    }
  }
  for (const json of [extra, targets?.extra]) {
    if (json && !isObject(parseJson(json))) throw inconsistent("its unknown keys are not a JSON object")
  }
}

/** A stored row as a trajectory, with the bytes of each media item if the row holds them. Throws `BadRow`. */
export function readCanonical(value: unknown): { row: Trajectory; embedded: ReadonlyArray<Uint8Array | undefined> } {
  const plain = withSidesJoined(withNumbers(value))
  const row = Either.getOrElse(decodeRow(plain), () => explainRow(plain))
  requireConsistent(row)
  const { images = [], videos = [] } = asEmbedding(value)
  const taken = { images: 0, videos: 0 }
  const embedded = row.media.map(
    ({ kind }) => (kind === "video" ? videos[taken.videos++] : images[taken.images++])?.bytes,
  )
  return { row, embedded }
}

/** trajmill's own output. */
export const canonical: Dialect = {
  name: "canonical",
  version: 1,
  recognises: (record) => ["source", "kind", "messages", "media", "dialect"].every((key) => key in record),
  decode({ value }) {
    const { row, embedded } = readCanonical(value)
    const { modality: _modality, tool_use: _toolUse, ...kept } = row
    const media = row.media.map((item, index) => ({
      kind: item.kind,
      path: item.path,
      video: item.video,
      frame_index: item.frame_index,
      fps: item.fps,
      // A frame's rate is that of its video, and no fact of its bytes.
      recorded: item.kind === "video" ? item : { ...item, fps: null },
      bytes: embedded[index],
      storedAt: item.location ?? contentPath(item),
    }))
    return { ...kept, id: sourceIdOf(row), media }
  },
}
