import type { AnswerStore, Stored } from "@trajmill/engine/answer-store"
import type { AnswerCount } from "@trajmill/engine/counts"
import { attempt, type RunError } from "@trajmill/engine/errors"
import { closing, forEachAtOnce } from "@trajmill/engine/resources"
import { NOT_DONE, Runner } from "@trajmill/engine/runner"
import { Progress, StorageAccess } from "@trajmill/engine/services"
import type { Storages } from "@trajmill/io/open/storages"
import { OriginReader } from "@trajmill/media/origins"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Services, TableOperation } from "../operations/operation.ts"
import { ANSWER } from "../pass/answered-rows.ts"
import { withJoinKeys } from "../pass/answers.ts"
import { passingBatches } from "../pass/batches.ts"
import type { PassingRow } from "../pass/passing-row.ts"
import type { Stepping } from "../pass/row-operation.ts"
import { type RowSender, rowSender } from "../pass/sent-rows.ts"
import type { NumberedStep } from "../pass/verdicts.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { openStep } from "../steps/load.ts"
import { isUsersCode, type Waiting } from "../steps/step.ts"
import type { Table } from "../table/table.ts"
import type { AnswerRecord, Asker, Question } from "./asker.ts"
import { openScriptAsker } from "./script-asker.ts"

type Scoped<A> = Effect.Effect<A, RunError, Services | Scope.Scope>

const PIECE_ROWS = 256

/** Some more rows than are in flight, so that the next is ready when a request ends. This bounds the memory. */
const rowsInHand = ({ concurrency }: Waiting): number => Math.ceil(1.25 * concurrency) + 2

/** Each row with its number in the run. The next is read only when this one has been taken. */
async function* eachOpened(
  table: Table,
  sender: RowSender,
  storages: Storages,
  reader: OriginReader,
): AsyncGenerator<readonly [number, PassingRow]> {
  for (let start = 0; start < table.length; start += PIECE_ROWS) {
    const rows = table.slice(start, start + PIECE_ROWS)
    const sent = { ...(await sender.send(rows)), reads: sender.reads }
    for await (const batch of passingBatches(sent, storages, reader, false))
      for (let row = batch.shift(); row; row = batch.shift()) yield [rows.at(row.index).number, row]
  }
}

/** Finds the answers for one table's rows. */
class Collection {
  readonly pointers = ANSWER.newCells()
  rows = 0
  /** The rows whose answers were not to be had for nothing. */
  asked = 0
  /** False in a dry run that has met a row without an answer. */
  isComplete = true
  /** By a key that is being looked up or asked, the numbers of the rows that wait for it. */
  private readonly waiting = new Map<string, number[]>()

  constructor(
    private readonly asker: Asker,
    private readonly store: AnswerStore,
    /** In a dry run, the keys that would be asked. */
    private readonly unasked: Set<string> | undefined,
  ) {}

  add(number: number, row: PassingRow): Effect.Effect<void, RunError> {
    const question = this.asker.questionAbout(row)
    if (!question) return Effect.void
    this.rows++
    const { key } = question
    // A row with the same question does not hold a place while it waits.
    if (this.waiting.get(key)?.push(number)) return Effect.void
    const numbers = [number]
    this.waiting.set(key, numbers)
    return Effect.map(this.answer(question), (stored) => {
      this.waiting.delete(key)
      if (stored) for (const one of numbers) this.pointers.set(one, [key, stored.digest, stored.bytes])
      else this.isComplete = false
    })
  }

  private answer({ key, ask }: Question): Effect.Effect<Stored<AnswerRecord> | undefined, RunError> {
    const { asker, store, unasked } = this
    return Effect.gen(this, function* () {
      const known = yield* attempt(async () => {
        const stored = await store.read<AnswerRecord>(key)
        return stored?.value.answer && (await asker.accepts(stored.value)) ? stored : undefined
      })
      if (known || unasked?.has(key)) return known
      if (unasked) {
        this.asked++
        return void unasked.add(key)
      }
      yield* attempt(() => store.prepare())
      const { isPassing, ...record } = yield* ask
      this.asked++
      return isPassing ? store.hold(key, record) : yield* attempt(() => store.write(key, record))
    })
  }
}

const openAsker = (run: ExportRun, { step }: Stepping): Scoped<Asker> =>
  Effect.gen(function* () {
    const { answers } = yield* Runner
    const open: NumberedStep = { ...(yield* attempt(() => openStep(step, { answers: new Map() }))), number: 0 }
    if (isUsersCode(step)) return yield* openScriptAsker(step, open, answers)
    // Most runs ask no model, and should not wait for its client to load.
    const { openModelAsker } = yield* Effect.promise(() => import("./model-asker.ts"))
    return yield* openModelAsker(step, open, run.plan.profile.vision)
  })

/** Gives each row its `ANSWER` for a step that waits. Rows are asked about in any order, and none holds up another. */
export function waitForAnswers(run: ExportRun, stepping: Stepping): TableOperation {
  const { label, waiting } = stepping.step
  const needs = [{ ...stepping, reads: "bytes" } as const]
  let count: AnswerCount = { step: label, rows: 0, cached: 0, requests: 0 }
  /** Kept from batch to batch, with its script or its connections. */
  let asker: Asker | undefined
  let place: number | undefined

  const collect = (given: Table, asker: Asker): Scoped<Table> =>
    Effect.gen(function* () {
      const [runner, storages, report] = yield* Effect.all([Runner, StorageAccess, Progress])
      const table = yield* withJoinKeys(run, needs, given)
      const collection = new Collection(asker, runner.answers, runner.unasked)
      const reader = yield* closing(() => new OriginReader(storages))
      let done = 0
      const advance = Effect.sync(() =>
        report({ step: label, unit: "rows", done: ++done, total: table.length, free: done - collection.asked }),
      )
      report({ step: label, unit: "rows", done, total: table.length })
      const opened = eachOpened(table, rowSender(run, needs, table), storages, reader)
      yield* forEachAtOnce(opened, rowsInHand(waiting as Waiting), ([number, row]) =>
        Effect.zipRight(collection.add(number, row), advance),
      )
      yield* asker.review

      const { rows, asked } = collection
      count = { step: label, rows: count.rows + rows, cached: count.cached + rows - asked, ...asker.spent }
      place ??= runner.answerCounts.length
      runner.answerCounts[place] = count
      return collection.isComplete ? given.withCells(ANSWER, collection.pointers) : yield* NOT_DONE
    }).pipe(Effect.scoped)

  return {
    name: `wait for ${label}`,
    paysForEachRow: true,
    run: (table) =>
      Effect.gen(function* () {
        asker ??= yield* openAsker(run, stepping)
        return { table: yield* collect(table, asker) }
      }),
  }
}
