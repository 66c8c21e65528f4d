import { attempt } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { PathIndex } from "@trajmill/media/path-index"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type { Reading } from "../media/reading.ts"
import type { Flow } from "../operations/operation.ts"
import type { SourcePlan } from "../sources/source-plan.ts"
import { Records } from "../table/records.ts"
import type { SourcePiece } from "./decode.ts"
import { MediaLocator } from "./media-locator.ts"
import { type SharedTables, SourceReader, type Validated } from "./source-reader.ts"

/** What has been read of a run's sources so far. */
export class Intake implements SharedTables {
  readonly locator: MediaLocator
  readonly records = new Records()
  readonly ids = new PathIndex((row) => this.records.idOf(row))
  readonly readers = new Map<SourcePlan, SourceReader>()
  ordinals = 0
  idCharacters = 0

  constructor(
    readonly storages: Storages,
    readonly reading: Reading,
  ) {
    this.locator = new MediaLocator(storages)
  }

  async take(piece: SourcePiece): Promise<Validated | undefined> {
    if (piece.type === "slice") return this.readers.get(piece.plan)?.take(piece)
    if (piece.type === "archive") this.locator.finderOf(piece.space).addArchive(piece.file, piece.directory)
    else {
      if (this.reading.trustsRecords) await this.locator.trustRecords(piece.plan)
      this.readers.set(piece.plan, await SourceReader.open(this.storages, piece.plan, this))
    }
    return undefined
  }
}

/** The checks that one row cannot make alone: its id is new, and the media that it names is there. */
export const validate =
  (intake: Intake) =>
  (pieces: Flow<SourcePiece>): Flow<Validated> =>
    pieces.pipe(
      Stream.mapEffect((piece) => attempt(() => intake.take(piece))),
      Stream.filterMap(Option.fromNullable),
    )
