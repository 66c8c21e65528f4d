import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import { openSink } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { mendImage, UNMENDABLE } from "@trajmill/io/media/mend"
import { MENDS } from "@trajmill/io/media/plain-picture"
import { inspect, isProbed, Probed } from "@trajmill/media/inspect"
import { mapFetched, WantedMedia } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** Null for an image that is right as it is. Else why it cannot be made so, or its new bytes in the fragment. */
const MendOutcome = Schema.Union(
  Schema.Null,
  Schema.Literal(...UNMENDABLE),
  Schema.Struct({ made: Probed, offset: Schema.Number, mends: Schema.Array(Schema.Literal(...MENDS)) }),
)
export type MendOutcome = typeof MendOutcome.Type

/** Looks at images that a trainer may see wrong, and keeps those that it mends as a fragment. */
export const mendTask = defineTask({
  name: "mend",
  version: 1,
  input: Schema.Struct({ content: Schema.String, probing: Schema.Number }),
  places: Schema.Struct({ items: Schema.Array(WantedMedia), fragment: Address }),
  output: Schema.Struct({ outcomes: Schema.Array(MendOutcome), kept: Schema.Struct({ fragment: FileDigest }) }),
  run: ({ items, fragment }, storages) =>
    Effect.gen(function* () {
      const sink = yield* openSink(storages, fragment)
      const mendOne = async (bytes: Buffer): Promise<MendOutcome> => {
        const mended = await mendImage(bytes)
        if (mended === null || typeof mended === "string") return mended
        const made = await inspect(() => mended.bytes, "structure")
        if (!isProbed(made)) throw new Error(`a mended image ${made.message}`)
        const offset = sink.bytes
        await sink.write(mended.bytes)
        return { made, offset, mends: mended.mends }
      }
      const outcomes = yield* mapFetched(storages, items, mendOne)
      yield* attempt(() => sink.finish())
      return { outcomes, kept: { fragment: sink.measure() } }
    }),
})
