import { Dictionary } from "@trajmill/engine/collections"
import { defineTask } from "@trajmill/engine/task"
import { spellConvention } from "@trajmill/model/geometry/convention"
import { cropBoxOf } from "@trajmill/model/geometry/marks"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { interfaceOf, OriginalRow } from "../geometry/original.ts"
import type { Entries } from "../rows/entry.ts"
import { askOfEachRow, ROWS_INPUT, ROWS_PLACES } from "../rows/row-text.ts"
import { mapStoredRows } from "../rows/stored-rows.ts"

/** What a row's text says of one of its marks. */
const Surveyed = Schema.Struct({
  interface: Schema.String,
  tool: Schema.String,
  argument: Schema.String,
  mayBeCrop: Schema.Boolean,
  /** As far as the row records it, or its dataset fixes it. */
  convention: Schema.optional(Schema.String),
})
export type Surveyed = typeof Surveyed.Type

export const surveyTask = defineTask({
  name: "survey",
  version: 3,
  input: Schema.Struct(ROWS_INPUT),
  places: Schema.Struct(ROWS_PLACES),
  output: Schema.Array(Schema.Array(Surveyed)),
  run: ({ rows }, storages) =>
    mapStoredRows(storages, rows, (row) => {
      const [original, distinct] = [new OriginalRow(row), new Dictionary<Surveyed>()]
      for (const scene of original.scenes) {
        for (const mark of scene.marks) {
          const known = original.knownOf(scene, mark)
          distinct.shared({
            interface: interfaceOf(scene, mark),
            tool: scene.call.name,
            argument: mark.names[0] as string,
            mayBeCrop: cropBoxOf(scene, mark) !== undefined,
            convention: known && spellConvention(known.convention),
          })
        }
      }
      return distinct.values
    }),
})

/** The distinct marks of each row that has calls, by its number. It reads no media. */
export function survey(rows: Entries) {
  const calling = rows.filter((row) => row.calls.length > 0)
  return Effect.map(askOfEachRow("survey", surveyTask, {}, {}, calling), (answers) => {
    const lists = new Dictionary<ReadonlyArray<Surveyed>>()
    return new Map(calling.map((row, at) => [row.number, lists.shared(answers[at] ?? [])]))
  })
}
