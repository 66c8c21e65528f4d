import { type Look, lookOf } from "@trajmill/io/media/look"
import type { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { attempt } from "../errors.ts"
import { after, OriginReader } from "./origins.ts"
import { closing } from "./resources.ts"
import type { PicturesUnit } from "./unit.ts"

export const runPictures = (storages: Storages, { items }: PicturesUnit) =>
  Effect.flatMap(
    closing(() => new OriginReader(storages)),
    (reader) =>
      attempt(async () => {
        const looks: Look[] = []
        for (const [index, item] of items.entries()) {
          const following = after(items, index, (next) => next.origins[0])
          looks.push(await lookOf(await reader.fetch(item, following)))
        }
        return looks
      }),
  )
