import type { RunError } from "@trajmill/engine/errors"
import { attempt } from "@trajmill/engine/errors"
import { type FileInfo, isNewer } from "@trajmill/io/storage/storage"
import type { Output } from "@trajmill/store/output"
import * as Effect from "effect/Effect"
import { ExistingCopies } from "../media/existing-copies.ts"
import { findMedia } from "../media/found-media.ts"
import type { Running } from "../operations/operation.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { StoredMedia, Writing } from "../sinks/sink.ts"
import { RowSet } from "../table/row.ts"
import type { Table } from "../table/table.ts"
import { type RenderedShard, renderShards, withoutRefused } from "./render.ts"
import { type Count, cutShards, type Split } from "./split.ts"

/** Where an export goes. */
export interface Destination {
  /** Without one, rows are rendered and nothing is kept. */
  readonly output?: Output
  /** Fails the run if it has rejected too many rows. */
  readonly passGate?: Effect.Effect<void, RunError>
}

/** An export whose files wait for the commit. */
export interface Written {
  readonly run: ExportRun
  readonly rows: Table
  readonly shards: ReadonlyArray<RenderedShard>
  readonly stored: StoredMedia
}

function writingTo(run: ExportRun, output: Output): Writing {
  const { media } = run.catalog
  let found: Promise<Uint8Array> | undefined
  // An edit to the original of a hard link changes the link too, and may keep its size.
  const isWhole = ({ size, version, isLinked }: FileInfo, content: number): boolean =>
    size === media.contents.bytesOf(content) && !(isLinked && isNewer(version, output.version))
  return {
    ...run,
    output,
    copies: ExistingCopies.lazily(media, run.reading),
    found: () =>
      (found ??= findMedia(output.storage, media, output.untrustedFiles, output.hadMedia ? isWhole : undefined)),
  }
}

/** Gives the shards, and the rows that the exporter could hold. */
const renderAll = (
  run: ExportRun & Partial<Writing>,
  { rows: given, shards: planned }: Pick<Split, "rows" | "shards">,
  count: Count,
): Running<Pick<Written, "rows" | "shards">> =>
  Effect.flatMap(renderShards(run, "write", planned), (shards) => {
    const rows = count(withoutRefused(given, shards))
    if (rows.length === given.length) return Effect.succeed({ rows, shards })
    // A row that one table refused must not stay in another.
    const kept = new RowSet(rows)
    const isClean = (shard: RenderedShard): boolean =>
      shard.rows.filter((row) => !kept.has(row)).length === shard.result.rejected.length
    return shards.every(isClean)
      ? Effect.succeed({ rows, shards })
      : renderAll(run, { rows, shards: cutShards(run, rows) }, count)
  })

/** Has the workers render the shards, and puts the media where its sink wants it. */
export const write = (shares: Split, { output, passGate = Effect.void }: Destination, count: Count): Running<Written> =>
  Effect.gen(function* () {
    const { run, sink } = shares
    yield* passGate
    const writing = output && writingTo(run, output)
    const lookForMedia = attempt(() => (sink.storesByHash ? writing?.found() : undefined))
    const [{ shards, rows }] = yield* Effect.all([renderAll(writing ?? run, shares, count), lookForMedia], {
      concurrency: "unbounded",
    })
    yield* passGate
    const stored = writing ? yield* sink.store(writing, rows) : { index: [] }
    return { run, rows, shards, stored }
  })
