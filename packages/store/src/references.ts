import { setImmediate as letOthersRun } from "node:timers/promises"
import { attempt } from "@trajmill/engine/errors"
import { pulled } from "@trajmill/engine/resources"
import { StorageAccess } from "@trajmill/engine/services"
import { FileError } from "@trajmill/io/errors"
import type { Media, Trajectory } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { DatasetReader, type MovedSources } from "./reader.ts"

/** Referenced media lies in the sources, which can move or change. Each item must be there, and a `share` is hashed. */
export const checkReferences = (
  folder: string,
  moved: MovedSources | undefined,
  share: number,
  faults: Map<string, string>,
) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const reader = yield* attempt(() => DatasetReader.open(storages, folder, moved))
    const hashed = new Set<string>()
    const check = async (item: Media) => {
      await reader.requirePresent(item)
      if (share > 0 && hashed.size < hashed.add(item.sha256).size && Math.random() < share)
        await reader.media(item.sha256)
    }
    const checkRow = async ({ id, media }: Trajectory) => {
      for (const item of media) {
        await check(item).catch((cause) => {
          if (!(cause instanceof FileError)) throw cause
          faults.set(
            `${item.location?.source}:${item.location?.file}`,
            `cannot give the media of ${id}: ${cause.message.replace(/\.$/, "")}`,
          )
        })
      }
      // Reads from a disk never yield, and a signal would wait for the last of them.
      await letOthersRun()
    }
    yield* Stream.runForEach(pulled(reader.rows()), (row) => attempt(() => checkRow(row)))
  })
