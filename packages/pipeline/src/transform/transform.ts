import { getOrAdd } from "@trajmill/engine/collections"
import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { StorageAccess } from "@trajmill/engine/services"
import { type Inspected, isProbed } from "@trajmill/media/inspect"
import { LEFT_OUT } from "@trajmill/media/table"
import { counted, isError, type Problem, quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { withSoundMedia } from "../media/deduplicate.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { inSourceOrder } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { Ledger } from "../rows/ledger.ts"
import type { Flow, Services } from "../rows/reading.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { requireMediaOutside } from "../sources/separation.ts"
import { changesMedia } from "../steps/load.ts"
import { isUsersCode, type Step } from "../steps/step.ts"
import { type Answered, type RowsBetween, StepAnswers } from "./answers.ts"
import { CONTENT_WARNINGS, LACKS_VALUE } from "./change-rows.ts"

/** Turns a step's answers into catalog entries. */
class ChangedEntries {
  private readonly containers = new Map<Address, number>()

  constructor(
    private readonly run: ExportRun,
    private readonly label: string,
  ) {}

  /** Adds a problem for each new path that names no file. */
  async make(row: CatalogEntry, { outcome, fragment, delivery }: Answered, problems: Problem[]): Promise<CatalogEntry> {
    if (!outcome.changed) return row
    const own = row.mediaIds.filter((mediaId) => mediaId !== LEFT_OUT)
    const mediaIds: number[] = []
    for (const [index, item] of outcome.changed.media.entries()) {
      const found =
        typeof item === "number"
          ? (own[item] as number)
          : typeof item === "string"
            ? await this.run.catalog.findMedia(item, row.source)
            : this.addMade(fragment, item.offset, item.made)
      if (typeof found === "number") mediaIds.push(found)
      else problems.push({ ...found, message: `After ${this.label}: ${found.message}`, field: `media[${index}]` })
    }
    return row.revised(delivery, outcome.changed.kept, mediaIds)
  }

  private addMade(fragment: Address, offset: number, made: Inspected) {
    const {
      catalog: { media },
      plan,
    } = this.run
    if (sinkOf(plan).withLocations)
      throw usageError(
        `${this.label} makes images, which lie in no source, so --media reference cannot point to them. Use another --media.`,
      )
    const container = getOrAdd(this.containers, fragment, () =>
      media.addContainer({ type: "fragment", uri: fragment.uri, path: fragment.file }),
    )
    const mediaId = media.addRange(container, offset, isProbed(made) ? made[2] : 0)
    media.record(mediaId, made)
    return mediaId
  }
}

/** Without `asker`, the rows are a loop of their own: a script that remembers rows starts afresh for them. */
export const applyStep = (
  run: ExportRun,
  step: Step,
  number: number,
  rows: Entries,
  asker?: StepAnswers,
): Effect.Effect<Entries, RunError, Services> =>
  Effect.gen(function* () {
    const {
      catalog: { media },
      ledger,
      reading,
    } = run
    const storages = yield* StorageAccess
    const answerTo = yield* (asker ?? (yield* StepAnswers.open(run, step))).of(rows)
    const wasChanged = (row: CatalogEntry) => answerTo(row).outcome.changed !== undefined
    ledger.withdraw(rows.filter(wasChanged), CONTENT_WARNINGS)

    const [entries, firstNewMedia] = [new ChangedEntries(run, step.label), media.count]
    const [same, changed] = [[], []] as [CatalogEntry[], CatalogEntry[]]
    const totals = ledger.steps[number] as Ledger["steps"][number]
    let filtered = 0
    yield* attempt(async () => {
      for (const row of rows) {
        const answer = answerTo(row)
        const problems = [...(answer.outcome.problems ?? [])]
        const entry = await entries.make(row, answer, problems)
        if (problems.length > 0) ledger.report(row, problems, isUsersCode(step))
        for (const remark of answer.outcome.notes ?? []) totals.notes.add(remark)
        if (answer.outcome.filtered !== undefined) {
          ledger.leaveOut(row, answer.outcome.filtered, { step: step.label })
          filtered++
        } else if (!problems.some(isError)) (entry === row ? same : changed).push(entry)
      }
      await requireMediaOutside(storages, reading.outputs ?? [], media, firstNewMedia)
    })
    const sound = yield* withSoundMedia(run, changed)
    if (changesMedia(step)) run.mediaVersions?.add(rows, sound)

    totals.rows += rows.length
    totals.changed += sound.length
    totals.filtered += filtered
    totals.rejected += rows.length - same.length - sound.length - filtered
    return inSourceOrder(same.concat(sound))
  }).pipe(Effect.scoped)

function checkUse({ ledger, steps }: ExportRun) {
  for (const [number, { step, rows, changed, filtered, rejected, notes }] of ledger.steps.entries()) {
    if (notes.toRecord()[LACKS_VALUE] === rows)
      throw usageError(
        `The where of ${step}, ${quote(steps[number]?.where?.expression ?? "")}, needs a value that no row has.`,
      )
    if (changed + filtered + rejected > 0) continue
    ledger.warn(step, {
      code: "step-unused",
      message: `The step ${step} changed none of the ${counted(rows, "row")} that it was given.`,
    })
  }
}

/** With `hasReserve`, the candidates come in several batches, and some perhaps never. */
type DrawnRun = ExportRun & { readonly quota: { readonly hasReserve: boolean; readonly candidates: Entries } }

/** One for each step. A step that needs rows which were not drawn gets them through the steps before it, uncounted. */
const openAskers = (run: DrawnRun) =>
  Effect.gen(function* () {
    const { catalog, steps, quota } = run
    const askers: StepAnswers[] = []
    const rowsReaching =
      (number: number): RowsBetween =>
      (after, last) =>
        Effect.gen(function* () {
          const uncounted = { ...run, ledger: new Ledger(catalog, steps), mediaVersions: undefined }
          const candidates = quota.candidates.filter(({ ordinal }) => ordinal > after && ordinal <= last)
          return yield* Effect.reduce(
            steps.slice(0, number),
            yield* withSoundMedia(uncounted, inSourceOrder(candidates)),
            (rows, step, at) => applyStep(uncounted, step, at, rows, askers[at]),
          )
        })
    for (const [number, step] of steps.entries()) askers.push(yield* StepAnswers.open(run, step, rowsReaching(number)))
    return askers
  })

/** Passes each batch through the export's steps, in order. */
export const transform =
  (run: DrawnRun) =>
  (batches: Flow<Entries>): Flow<Entries> =>
    Effect.gen(function* () {
      // For one batch, each step's answers and its script are let go as soon as the step is over.
      const askers = run.quota.hasReserve ? yield* openAskers(run) : []
      return run.steps.reduce(
        (flow, step, number) => Stream.mapEffect(flow, (rows) => applyStep(run, step, number, rows, askers[number])),
        batches,
      )
    }).pipe(Stream.unwrapScoped, Stream.onEnd(attempt(() => checkUse(run))))
