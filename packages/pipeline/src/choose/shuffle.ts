import { DRAWS, drawFor } from "../measures/draws.ts"
import type { TableOperation } from "../operations/operation.ts"

/** The copies that a mix has made were not there to be drawn for, and each needs a place of its own. */
export const shuffle = (seed: number): TableOperation => ({
  name: "shuffle",
  run: (table) => ({
    table: table.sortBy((row) =>
      row.isRepeat ? drawFor("shuffle", seed, row.id) : (row.get(DRAWS.shuffle) as number),
    ),
  }),
})
