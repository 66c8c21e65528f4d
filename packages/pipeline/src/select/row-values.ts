import { attempt, usageError } from "@trajmill/engine/errors"
import { defineTask } from "@trajmill/engine/task"
import { reasonOf } from "@trajmill/io/errors"
import { memberTexts, objectText } from "@trajmill/io/json/text"
import { contentPath } from "@trajmill/io/media/types"
import { factsOf } from "@trajmill/media/inspect"
import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Expression, keysRead, namesAny } from "../expressions/expression.ts"
import { extraOf, questionOf, type RowValues } from "../expressions/variables.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { imageCountOf } from "../rows/media-roles.ts"
import { ROWS_INPUT, ROWS_PLACES, visitAnswers } from "../rows/row-text.ts"
import { mapStoredRows } from "../rows/stored-rows.ts"
import { lengthOf, lossTokensOf } from "./length.ts"
import type { Selecting } from "./selecting.ts"

// The main thread knows most of what an expression sees. The workers fetch the rest: the question, and `extra`.

/** Of `extra`, only `keys` keep their values. The others keep their names, for the advice on a mistyped one. */
export const valuesTask = defineTask({
  name: "values",
  version: 1,
  input: Schema.Struct({ question: Schema.Boolean, keys: Schema.NullOr(Schema.Array(Schema.String)), ...ROWS_INPUT }),
  places: Schema.Struct(ROWS_PLACES),
  output: Schema.Array(Schema.Tuple(Schema.String, Schema.String)),
  run: ({ question, keys, rows }, storages) =>
    mapStoredRows(storages, rows, (row) => {
      const members = keys?.length === 0 ? [] : [...memberTexts(extraOf(row))]
      const extra = objectText(members.map(([key, json]) => [key, (keys?.includes(key) ?? true) ? json : "0"]))
      return [question ? questionOf(row.messages) : "", extra] as const
    }),
})

function imagePathsOf({ catalog: { media }, plan }: Selecting, { mediaIds, mediaRoles }: CatalogEntry) {
  const images = mediaIds.filter((_, index) => mediaRoles[index]?.kind === "image")
  return images.map(
    (mediaId) => plan.settings.mediaPrefix + contentPath(factsOf(media.contents.probedOf(media.contentOf(mediaId)))),
  )
}

function valuesOf(run: Selecting, row: CatalogEntry, question: string, extra: string): RowValues {
  const { id, domain, modality, kind, licence, turns, calls } = row
  return {
    id,
    domain,
    modality,
    kind,
    licence,
    turns,
    calls,
    source: row.source.name,
    images: imageCountOf(row),
    tokens: () => lengthOf(run, row),
    lossTokens: () => lossTokensOf(run, row),
    question: () => question,
    extra: () => extra,
    joined: (table) => run.joined(table, row),
    imagePaths: () => imagePathsOf(run, row),
  }
}

/** Visits each row in order, with what these expressions see of it. */
export function visitValues(
  run: Selecting,
  expressions: ReadonlyArray<Expression>,
  rows: Entries,
  visit: (row: CatalogEntry, values: RowValues) => void,
) {
  if (!namesAny(expressions, "question", "extra"))
    return attempt(() => {
      for (const row of rows) visit(row, valuesOf(run, row, "", "{}"))
    })
  // What all of the export's expressions read is fetched at once, so that later steps find it in the cache.
  const { all } = run.files.expressions
  const wanted = { question: namesAny(all, "question"), keys: keysRead(all, "extra") ?? null }
  return visitAnswers("values", valuesTask, wanted, {}, rows, (row, [question, extra]) =>
    visit(row, valuesOf(run, row, question, extra)),
  )
}

/** The value of each expression. Undefined if the row lacks what one of them needs, and it is then left out. */
function resultsFor(
  run: Selecting,
  expressions: ReadonlyArray<Expression>,
  row: CatalogEntry,
  values: RowValues,
): unknown[] | undefined {
  const results: unknown[] = []
  for (const expression of expressions) {
    try {
      results.push(expression.valueFor(values))
    } catch (cause) {
      throw usageError(`${expression.place}: ${quote(expression.text)} fails for ${row.id}: ${reasonOf(cause)}.`)
    }
    run.notes.countEvaluation(expression, row, results.at(-1) === undefined)
    if (results.at(-1) !== undefined) continue
    run.ledger.leaveOut(row, "where-missing")
    return undefined
  }
  return results
}

/** The rows that have a value for each expression, and that `takes` then accepts. `takes` must account for a row that it refuses. `place` is where the row would be in the result. */
export const evaluateRows = (
  run: Selecting,
  expressions: ReadonlyArray<Expression>,
  rows: Entries,
  takes: (row: CatalogEntry, results: ReadonlyArray<unknown>, place: number) => boolean,
) =>
  Effect.suspend(() => {
    const kept: CatalogEntry[] = []
    return visitValues(run, expressions, rows, (row, values) => {
      const results = resultsFor(run, expressions, row, values)
      if (results && takes(row, results, kept.length)) kept.push(row)
    }).pipe(Effect.as(kept))
  })
