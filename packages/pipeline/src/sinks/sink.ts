import type { RunError } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { WantedMedia } from "@trajmill/media/origins"
import { LEFT_OUT, type MediaTable } from "@trajmill/media/table"
import type { Product } from "@trajmill/store/commit"
import type { IndexedMedia } from "@trajmill/store/indexes"
import type { StoredFile } from "@trajmill/store/manifest"
import type { Output } from "@trajmill/store/output"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { ExistingCopies } from "../media/existing-copies.ts"
import type { Services } from "../operations/operation.ts"
import type { Outcome } from "../operations/outcome.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Table } from "../table/table.ts"

/** The media of an export, once it is stored or staged. */
export interface StoredMedia {
  readonly index: Iterable<IndexedMedia>
  readonly archives?: ReadonlyArray<Product>
  /** Files under their original paths: all of them, and those that have yet to be moved there. */
  readonly loose?: { readonly all: ReadonlyArray<StoredFile>; readonly arrivals: ReadonlyArray<Product> }
}

/** What the stages that write one export share. */
export interface Writing extends ExportRun {
  readonly output: Output
  copies(): Promise<ExistingCopies>
  /** A flag for each content that lies in the output under its hash. */
  found(): Promise<Uint8Array>
}

/** Where an export's media goes. */
export interface MediaSink {
  /** True if media can go to its final name while it is read. */
  readonly storesByHash?: boolean
  /** The shards hold each row's bytes. */
  readonly embeds?: boolean
  /** The shards say where the bytes lie in the source, and no bytes are kept. */
  readonly withLocations?: boolean
  /** Rejects the rows whose media it cannot hold. */
  admit?(run: ExportRun, rows: Table, storages: Storages): Promise<Outcome>
  store(writing: Writing, rows: Table): Effect.Effect<StoredMedia, RunError, Services>
}

/** For each content that the rows use, the first media id that has it. */
export function distinctMediaIds(media: MediaTable, rows: Table): number[] {
  const seen = new Uint8Array(media.contents.count)
  const first: number[] = []
  // In the order of the rows, which does not depend on how a source was archived.
  for (const row of rows) {
    for (const mediaId of row.mediaIds) {
      if (mediaId === LEFT_OUT || seen[media.contentOf(mediaId)]) continue
      seen[media.contentOf(mediaId)] = 1
      first.push(mediaId)
    }
  }
  return first
}

export function indexLine(media: MediaTable, mediaId: number): IndexedMedia {
  const { contents } = media
  const content = media.contentOf(mediaId)
  return { sha256: contents.hashOf(content), mime: contents.mimeOf(content), bytes: contents.bytesOf(content) }
}

export function* indexLines(media: MediaTable, mediaIds: ReadonlyArray<number>): Generator<IndexedMedia> {
  for (const mediaId of mediaIds) yield indexLine(media, mediaId)
}

/** A media item, and the path to give it. */
export const NamedMedia = Schema.Struct({ path: Schema.String, ...WantedMedia.fields })
