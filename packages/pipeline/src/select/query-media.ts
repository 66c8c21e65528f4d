import type { Row } from "../ingest/catalog.ts"
import { LEFT_OUT, type MediaTable } from "../ingest/media-table.ts"

/** What shows media as its query: a row, or one picture of a benchmark. */
export type Query = Pick<Row, "shown" | "slots">

const SMALL_LETTERS = "a".charCodeAt(0)

/** The slots of the images, videos and frames that a row asks about. What its tools return is not among them. */
export const querySlotsOf = ({ shown, slots }: Query): number[] =>
  slots.filter((slot, index) => slot !== LEFT_OUT && shown.charCodeAt(index) < SMALL_LETTERS)

/** Their contents, as far as they have been read and are sound. */
export const queryContentsOf = (media: MediaTable, row: Query): number[] =>
  querySlotsOf(row)
    .map((slot) => media.contentOf(slot))
    .filter((content) => content >= 0)
