import { attempt } from "@trajmill/engine/errors"
import { ContentStore } from "@trajmill/engine/files"
import { closing, openContents } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import { Inspected, Inspection, inspect, storedFiles } from "@trajmill/media/inspect"
import { after, Origin, OriginReader } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** Reads, checks, hashes and stores media. The next item is read only when the last is stored. */
export const mediaTask = defineTask({
  name: "media",
  version: 1,
  isDiskBound: true,
  input: Schema.Struct({ items: Schema.String, ...Inspection.fields }),
  places: Schema.Struct({
    origins: Schema.Array(Origin),
    destination: Schema.NullOr(ContentStore),
    container: Schema.String,
  }),
  /** `container` comes back as it was given, so that damage is known to be that of one version of an archive. */
  output: Schema.Struct({ items: Schema.Array(Inspected), container: Schema.String, unlinked: Schema.Number }),
  run: ({ origins, check, destination, container }, storages) =>
    Effect.gen(function* () {
      const reader = yield* closing(() => new OriginReader(storages))
      const contents = destination === null ? undefined : yield* openContents(storages, destination)
      return yield* attempt(async () => {
        const items: Inspected[] = []
        const store = contents && ((path: string, bytes: Buffer) => contents.put(path, bytes, reader.original))
        for (const [index, origin] of origins.entries()) {
          const following = after(origins, index, (next) => next)
          items.push(await inspect(() => reader.read(origin, following), check, store))
        }
        await contents?.finish()
        return { items, container, unlinked: contents?.unlinked ?? 0 }
      })
    }),
  files: ({ destination }, { items }) => storedFiles(destination, items),
})
