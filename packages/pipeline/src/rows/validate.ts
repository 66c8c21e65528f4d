import { attempt } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { PathIndex } from "@trajmill/media/path-index"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type { SourcePlan } from "../sources/source-plan.ts"
import type { SourcePiece } from "./decode.ts"
import { MediaLocator } from "./media-locator.ts"
import type { Flow, Reading } from "./reading.ts"
import { RowTable } from "./row-table.ts"
import { type SharedTables, SourceReader, type Validated } from "./source-reader.ts"

/** The valid rows of each slice, and at last what is known of the sources as a whole. */
export type ValidatedPiece =
  Validated | ({ readonly readers: ReadonlyArray<SourceReader> } & Pick<SharedTables, "locator" | "table">)

/** The checks that one row cannot make alone: its id is new, and the media that it names is there. */
export const validate =
  ({ trustsRecords }: Reading) =>
  (pieces: Flow<SourcePiece>): Flow<ValidatedPiece> =>
    Effect.map(StorageAccess, (storages) => {
      const locator = new MediaLocator(storages)
      const table = new RowTable()
      const ids = new PathIndex((row) => table.idOf(row))
      const shared: SharedTables = { locator, table, ids, ordinals: 0, idCharacters: 0 }
      const readers = new Map<SourcePlan, SourceReader>()
      const take = async (piece: SourcePiece) => {
        if (piece.type === "slice") return readers.get(piece.plan)?.take(piece)
        if (piece.type === "archive") locator.finderOf(piece.space).addArchive(piece.file, piece.directory)
        else {
          if (trustsRecords) await locator.trustRecords(piece.plan)
          readers.set(piece.plan, await SourceReader.open(storages, piece.plan, shared))
        }
        return undefined
      }
      return pieces.pipe(
        Stream.mapEffect((piece) => attempt(() => take(piece))),
        Stream.filterMap(Option.fromNullable),
        Stream.concat(Stream.sync(() => ({ readers: [...readers.values()], locator, table }))),
      )
    }).pipe(Stream.unwrap)
