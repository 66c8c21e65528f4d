import { keyOf } from "@trajmill/engine/digest"
import { unlessUnreadable } from "@trajmill/engine/errors"
import type { Storage } from "@trajmill/io/storage/storage"
import { MANIFEST, readManifest } from "@trajmill/store/manifest"
import * as Effect from "effect/Effect"
import { pauseBetweenLooks } from "./file-watch.ts"
import type { Stored } from "./stored.ts"

interface Watched {
  readonly name: string
  readonly storage: Storage
  /** Of the manifest as it was last read. */
  digest: string
  /** Of its file. While this stays, the file need not be read. */
  version?: string
}

async function lookAt(dataset: Watched): Promise<"same" | "rewritten" | "gone"> {
  const file = await dataset.storage.stat(MANIFEST)
  if (file && file.version === dataset.version) return "same"
  const manifest = await readManifest(dataset.storage)
  if (!manifest) return "gone"
  const { digest } = dataset
  dataset.digest = keyOf(manifest)
  dataset.version = file?.version
  return dataset.digest === digest ? "same" : "rewritten"
}

/** Watches the sources that trajmill has written. An export writes its manifest last, so a new one means new rows. */
export class ManifestWatch {
  private readonly datasets: ReadonlyArray<Watched>

  constructor(datasets: ReadonlyArray<Stored>) {
    this.datasets = datasets.map(({ name, storage, manifest }) => ({ name, storage, digest: keyOf(manifest) }))
  }

  /** Gives the name of a dataset that is new. Until then, `onGone` hears of one that is gone, and null if it is back. */
  untilRewritten(onGone: (name: string | null) => void): Effect.Effect<string> {
    if (this.datasets.length === 0) return Effect.never
    return Effect.gen(this, function* () {
      let rewritten: string | undefined
      let gone: string | null = null
      while (rewritten === undefined || gone !== null) {
        yield* pauseBetweenLooks(this.datasets.map(({ storage }) => storage.uri))
        // A store that does not answer is asked again next time.
        const states = yield* Effect.promise(() =>
          Promise.all(this.datasets.map((dataset) => unlessUnreadable(() => lookAt(dataset)))),
        )
        rewritten ??= this.datasets[states.indexOf("rewritten")]?.name
        const goneNow = this.datasets[states.indexOf("gone")]?.name ?? null
        if (goneNow !== gone) onGone(goneNow)
        gone = goneNow
      }
      return rewritten
    })
  }
}
