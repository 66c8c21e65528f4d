import * as Effect from "effect/Effect"
import type { ColumnTemplate } from "../expressions/column-templates.ts"
import type { AddedValues } from "../rows/added-values.ts"
import type { CatalogEntry } from "../rows/entry.ts"
import { valuesFor, visitValues } from "./row-values.ts"
import type { SelectionStep } from "./selecting.ts"

/** Works out each row's values for `columns`. A row that lacks one is left out, since a trainer would fail on a null. */
export const withAddedValues: SelectionStep = {
  needs: "media",
  isWanted: ({ columns }) => columns,
  apply(run, rows) {
    const [{ expressions }, added] = [run.files.expressions.columns as ColumnTemplate, run.added as AddedValues]
    const kept: CatalogEntry[] = []
    return visitValues(run, expressions, rows, (row, values) => {
      const results = valuesFor(run, expressions, row, values)
      if (!results) return
      added.add(row, results as string[])
      kept.push(row)
    }).pipe(Effect.as(kept))
  },
}
