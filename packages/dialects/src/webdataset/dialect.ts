import { isObject } from "@trajmill/io/json/values"
import { KEY } from "@trajmill/io/tar/keys"
import { BadRow, quote } from "@trajmill/model/finding"
import { SOME_FRAMES } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { canonical } from "../canonical/dialect.ts"
import type { Dialect } from "../dialect.ts"
import { shaped } from "../fields.ts"

const TARGETS = "targets.json"

const Items = Schema.Array(Schema.Struct({ field: Schema.String, video: Schema.NullOr(Schema.Number) }))
type Item = (typeof Items.Type)[number]

const asSample = shaped(
  Schema.Struct({
    [KEY]: Schema.String,
    messages: Schema.Array(Schema.Struct({ parts: Schema.Array(Schema.Unknown) })),
    media: Items,
    [TARGETS]: Schema.optional(Schema.NullOr(Schema.Struct({ media: Items }))),
  }),
  "a sample of a trajmill export",
)

/** Puts the frames that only the judge gets back behind their video. `moved` has the new index of each shown item. */
function allMedia(shown: ReadonlyArray<Item>, withheld: ReadonlyArray<Item>): { media: Item[]; moved: number[] } {
  const media: Item[] = []
  const moved: number[] = []
  for (const item of shown) {
    const place = media.length
    moved.push(place)
    media.push({ ...item, video: item.video === null ? null : (moved[item.video] ?? null) })
    media.push(...withheld.filter(({ video }) => video === place))
  }
  return { media, moved }
}

/** The samples that `--to webdataset` writes. Those of any other WebDataset are read by their own keys. */
export const webDataset: Dialect = {
  name: "webdataset",
  version: 1,
  namesSources: true,
  recognises: (record) => [KEY, "source", "kind", "tool_use", "messages", "media"].every((key) => key in record),
  decode({ value, held }) {
    const sample = asSample(value)
    const targets = sample[TARGETS] ?? null
    const { media, moved } = allMedia(sample.media, targets?.media ?? [])
    const repoint = (part: unknown): unknown =>
      isObject(part) && typeof part.media === "number" ? { ...part, media: moved[part.media] ?? -1 } : part
    const draft = canonical.decode({
      value: {
        ...sample,
        messages: sample.messages.map((message) => ({ ...message, parts: message.parts.map(repoint), spelling: null })),
        media: media.map((item) => ({ ...item, location: null })),
        targets,
        dialect: "plain",
        spelling: targets?.media.length ? [SOME_FRAMES] : null,
      },
    })
    const bytesOf = ({ field }: Item): Uint8Array => {
      const bytes = held?.get(`${sample[KEY]}.${field}`)
      if (bytes) return bytes
      throw new BadRow("media-missing", `The sample lacks its file ${quote(field)}.`, "media")
    }
    return { ...draft, media: draft.media.map((item, at) => ({ ...item, bytes: bytesOf(media[at] as Item) })) }
  },
}
