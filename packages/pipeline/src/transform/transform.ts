import { randomUUID } from "node:crypto"
import { getOrAdd, sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint, keyOf } from "@trajmill/engine/digest"
import { attempt, usageError } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { StorageAccess } from "@trajmill/engine/services"
import { type Inspected, inspection, isProbed, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { LEFT_OUT } from "@trajmill/media/table"
import { counted, isError, type Problem, quote } from "@trajmill/model/finding"
import { changedImport, type ImportedFile } from "@trajmill/scripts/host"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { ProofsOf } from "../conventions/originals.ts"
import { originalsOf } from "../conventions/originals.ts"
import { Prover } from "../conventions/prover.ts"
import { withSoundMedia } from "../media/deduplicate.ts"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import { inSourceOrder } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { holdsFragment } from "../rows/fragment.ts"
import type { Ledger } from "../rows/ledger.ts"
import { mediaBytesOf } from "../rows/media-roles.ts"
import type { Flow } from "../rows/reading.ts"
import type { Delivery } from "../rows/row-table.ts"
import { fingerprintRows, specify } from "../rows/spec.ts"
import { sinkOf } from "../sinks/sinks.ts"
import { requireMediaOutside } from "../sources/separation.ts"
import { changesMedia, isFunctionStep, needsProofs } from "../steps/load.ts"
import type { Step } from "../steps/step.ts"
import { CONTENT_WARNINGS, LACKS_VALUE } from "./change-rows.ts"
import { type StepOutcome, transformTask } from "./task.ts"

// A script may be slow, and a unit is what a thread takes at once and what a stopped run loses.
const UNIT_ROWS = 256
const UNIT_BYTES = 1 << 20

interface Answered {
  readonly outcome: StepOutcome
  readonly fragment: Address
  readonly delivery: Delivery
}

const threw = ({ problems }: StepOutcome) => problems?.[0]?.code === "step-failed"

function planStep(
  { catalog: { media }, reading, joined }: ExportRun,
  { code, ...step }: Step,
  rows: Entries,
  proofsOf?: ProofsOf,
) {
  const copies = ExistingCopies.lazily(media, reading)
  const weightOf = (row: CatalogEntry) =>
    Math.max(UNIT_BYTES / UNIT_ROWS, row.length, (mediaBytesOf(media, row) * UNIT_BYTES) / MEDIA_UNIT_BYTES)

  // Most units list the same modules, which are hashed once for all of them.
  const changes = new Map<string, Promise<string | undefined>>()
  const changeIn = (imports: ReadonlyArray<ImportedFile>) =>
    getOrAdd(changes, keyOf(imports), () => changedImport(imports))
  const tables = step.where?.tables
  const recordsOf = (row: CatalogEntry) =>
    Object.fromEntries(tables?.map((name) => [name, joined(name, row) ?? "{}"]) ?? [])
  const isFunction = isFunctionStep(step)
  return cutByContent(rows, weightOf, (row) => rankOfText(row.id), UNIT_BYTES).map(
    ({ items }): Work<typeof transformTask, Entries> => {
      const earlier = proofsOf && originalsOf(items, media, proofsOf)
      return {
        task: transformTask,
        input: {
          step,
          rows: fingerprintRows(items, media, {}),
          once: isFunction ? randomUUID() : null,
          records: tables && fingerprint(items, recordsOf),
          ...inspection(reading.check),
          originals: earlier?.originals,
        },
        about: items,
        async places(key, workspace) {
          const { originsOf } = await copies()
          const specs = items.map((row) => specify(row, media, { originsOf }))
          return {
            code,
            specs,
            befores: earlier?.befores(),
            fragment: workspace.addressOf("fragments", key),
            joined: tables && items.map(recordsOf),
          }
        },
        bytes: sumOf(items, (row) => row.weight),
        onThisThread: isFunction,
        holds: async (output, key, cache) =>
          !output.outcomes.every(threw) && !(await changeIn(output.imports)) && holdsFragment(output, key, cache),
      }
    },
  )
}

/** What the step says of each row. An exception may not happen again, so a row that has a cached one is asked anew. */
const answersOf = (run: ExportRun, step: Step, rows: Entries) =>
  Effect.gen(function* () {
    const answers = new Map<CatalogEntry, Answered>()
    const proofsOf = needsProofs(step) ? yield* Prover.of(run).prove(rows) : undefined
    for (let due = rows; due.length > 0; due = due.filter((row) => !answers.has(row))) {
      for (const { about, output, key, cache, wasCached } of yield* Stream.runCollect(
        runUnits("transform", planStep(run, step, due, proofsOf)),
      )) {
        const fragment = cache.addressOf("fragments", key)
        const delivery = run.catalog.table.receive(output.kept, fragment)
        for (const [at, outcome] of output.outcomes.entries())
          if (!(wasCached && threw(outcome))) answers.set(about[at] as CatalogEntry, { outcome, fragment, delivery })
      }
    }
    return answers
  })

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

export const applyStep = (run: ExportRun, step: Step, number: number, rows: Entries) =>
  Effect.gen(function* () {
    const {
      catalog: { media },
      ledger,
      reading,
    } = run
    const storages = yield* StorageAccess
    const answers = yield* answersOf(run, step, rows)
    const wasChanged = (row: CatalogEntry) => answers.get(row)?.outcome.changed !== undefined
    ledger.withdraw(rows.filter(wasChanged), CONTENT_WARNINGS)

    const [entries, firstNewMedia] = [new ChangedEntries(run, step.label), media.count]
    const [same, changed] = [[], []] as [CatalogEntry[], CatalogEntry[]]
    const totals = ledger.steps[number] as Ledger["steps"][number]
    let filtered = 0
    yield* attempt(async () => {
      for (const row of rows) {
        const answer = answers.get(row) as Answered
        const problems = [...(answer.outcome.problems ?? [])]
        const entry = await entries.make(row, answer, problems)
        if (problems.length > 0) ledger.report(row, problems)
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
  })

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

/** Passes each batch through the export's steps, in order. */
export const transform =
  (run: ExportRun) =>
  (batches: Flow<Entries>): Flow<Entries> =>
    run.steps
      .reduce((flow, step, number) => Stream.mapEffect(flow, (rows) => applyStep(run, step, number, rows)), batches)
      .pipe(Stream.onEnd(attempt(() => checkUse(run))))
