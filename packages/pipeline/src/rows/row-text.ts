import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { runUnits, type Work } from "@trajmill/engine/runner"
import type { AnyTask, Task } from "@trajmill/engine/task"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { CatalogEntry, Entries } from "./entry.ts"
import { pointerOf } from "./entry.ts"
import { RowPointer } from "./fragment.ts"

// For the steps that read rows' text again, because what they need is too dear to learn of every row in every run.

const UNIT_BYTES = 4 << 20

export const ROWS_INPUT = { content: Schema.String }
export const ROWS_PLACES = { rows: Schema.Array(RowPointer) }

type RowsTask<Input, Places, A> = Task<
  Input & { content: string },
  Places & { rows: ReadonlyArray<RowPointer> },
  ReadonlyArray<A>
>

/** Runs a task over the rows' text, and visits each row in order with its answer. */
export function visitAnswers<Input, Places, A>(
  step: string,
  task: RowsTask<Input, Places, A>,
  input: Input,
  places: Places,
  rows: Entries,
  visit: (row: CatalogEntry, answer: A) => void,
) {
  const works = cutByContent(
    rows,
    (row) => row.length,
    (row) => rankOfText(row.id),
    UNIT_BYTES,
  ).map(
    ({ items }): Work<AnyTask, Entries> => ({
      task,
      input: { ...input, content: fingerprint(items, (row) => row.digests) },
      about: items,
      places: () => ({ ...places, rows: items.map(pointerOf) }),
      bytes: sumOf(items, (row) => row.length),
    }),
  )
  return Stream.runForEach(runUnits(step, works), ({ about, output }) =>
    attempt(() => {
      for (const [at, row] of about.entries()) visit(row, output[at])
    }),
  )
}

/** As `visitAnswers`, but it gives them all. */
export const askOfEachRow = <Input, Places, A>(
  step: string,
  task: RowsTask<Input, Places, A>,
  input: Input,
  places: Places,
  rows: Entries,
) =>
  Effect.suspend(() => {
    const answers: A[] = []
    return Effect.as(
      visitAnswers(step, task, input, places, rows, (_, answer) => answers.push(answer)),
      answers,
    )
  })
