import type { ColumnTemplate } from "../expressions/column-templates.ts"
import type { AddedValues } from "../rows/added-values.ts"
import { evaluateRows } from "./row-values.ts"
import type { SelectionStep } from "./selecting.ts"

/** Works out each row's values for `columns`. A row that lacks one is left out, since a trainer would fail on a null. */
export const withAddedValues: SelectionStep = {
  needs: "media",
  isWanted: ({ columns }) => columns,
  apply(run, rows) {
    const [{ expressions }, added] = [run.files.expressions.columns as ColumnTemplate, run.added as AddedValues]
    return evaluateRows(run, expressions, rows, (row, results) => {
      added.add(row, results as string[])
      return true
    })
  },
}
