import { getOrAdd, sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import type { RunError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { runUnits, type Work } from "@trajmill/engine/runner"
import type { Unmendable } from "@trajmill/io/media/mend"
import type { Mend } from "@trajmill/io/media/plain-picture"
import { factsOf, ITEM_BYTES, inspection, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import type { MediaTable } from "@trajmill/media/table"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { Services } from "../operations/operation.ts"
import { holdsFragment } from "../table/fragment.ts"
import { type MendOutcome, mendTask } from "./mend-task.ts"
import type { Reading } from "./reading.ts"

/** The image that takes another's place. */
export interface Replacement {
  readonly mediaId: number
  readonly mends: ReadonlyArray<Mend>
}

type MendWork = Work<typeof mendTask, ReadonlyArray<number>>

/** Decoding costs by the pixel, however well a file is packed. */
const WEIGHT_PER_PIXEL = 0.5

/** What mending has made of a run's images. Each content is looked at once. */
export class MendedImages {
  /** By content. Null for an image that is right as it is. */
  private readonly outcomes = new Map<number, Replacement | Unmendable | null>()

  constructor(private readonly media: MediaTable) {}

  /** Undefined for an image that needs nothing. */
  outcomeOf(mediaId: number): Replacement | Unmendable | undefined {
    return this.outcomes.get(this.media.contentOf(mediaId)) ?? undefined
  }

  /** Mends those of these images, which have been read, whose content is new. */
  mend(reading: Reading, mediaIds: ReadonlyArray<number>): Effect.Effect<void, RunError, Services> {
    return Effect.suspend(() => {
      const due = new Map<number, number>()
      for (const mediaId of mediaIds) {
        const content = this.media.contentOf(mediaId)
        if (!this.outcomes.has(content)) getOrAdd(due, content, () => mediaId)
      }
      const works = this.plan(reading, [...due.values()].sort(this.media.compare))
      return Stream.runForEach(runUnits("mend", works), ({ about, output, key, cache }) =>
        Effect.sync(() => this.record(about, output.outcomes, cache.addressOf("fragments", key))),
      )
    })
  }

  private plan(reading: Reading, mediaIds: ReadonlyArray<number>): MendWork[] {
    const { media } = this
    const copies = ExistingCopies.lazily(media, reading)
    const hashOf = (mediaId: number): string => media.contents.hashOf(media.contentOf(mediaId))
    const weightOf = (mediaId: number): number =>
      ITEM_BYTES + media.sizeOf(mediaId) + WEIGHT_PER_PIXEL * media.contents.pixelsOf(media.contentOf(mediaId))
    return cutByContent(mediaIds, weightOf, (mediaId) => rankOfText(hashOf(mediaId)), MEDIA_UNIT_BYTES).map(
      ({ items }): MendWork => ({
        task: mendTask,
        input: { content: fingerprint(items, hashOf), probing: inspection().probing },
        about: items,
        async places(key, workspace) {
          const found = await copies()
          return {
            items: items.map((mediaId) => found.wanted(mediaId)),
            fragment: workspace.addressOf("fragments", key),
          }
        },
        bytes: sumOf(items, (mediaId) => media.sizeOf(mediaId)),
        holds: holdsFragment,
      }),
    )
  }

  private record(mediaIds: ReadonlyArray<number>, outcomes: ReadonlyArray<MendOutcome>, { uri, file }: Address): void {
    const { media } = this
    const container = media.addContainer({ type: "fragment", uri, path: file })
    for (const [at, outcome] of outcomes.entries()) {
      const content = media.contentOf(mediaIds[at] as number)
      if (outcome === null || typeof outcome === "string") {
        this.outcomes.set(content, outcome)
        continue
      }
      const mediaId = media.addRange(container, outcome.offset, factsOf(outcome.made).bytes)
      media.record(mediaId, outcome.made)
      this.outcomes.set(content, { mediaId, mends: outcome.mends })
    }
  }
}
