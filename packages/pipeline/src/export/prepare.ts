import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { attempt, usageError } from "../errors.ts"
import { Notice, StorageAccess } from "../execution/executor.ts"
import type { Jobs } from "../execution/jobs.ts"
import type { Catalog, Row } from "../ingest/catalog.ts"
import { Ledger } from "../ingest/ledger.ts"
import { mediaJobs } from "../ingest/read-media.ts"
import type { ReadSettings } from "../ingest/read-rows.ts"
import type { ExportPlan } from "../options/settings.ts"
import { selectByContent } from "../select/choose.ts"
import { Notes } from "../select/notes.ts"
import { outcomeOf } from "../select/outcome.ts"
import { selectByLabels } from "../select/select.ts"
import type { Reading } from "../select/selecting.ts"
import type { SelectionFiles } from "../select/selection-files.ts"
import { nameMedia } from "./named-media.ts"

// The steps from the catalog to the rows that an export renders. `convert`, `validate` and a dry run share them.

function requireOneDataset(
  { sources, rows: all }: Catalog,
  { target }: ExportPlan,
  rows: ReadonlyArray<Row>,
  ledger: Ledger,
) {
  const names = [...new Set(rows.map((row) => row.source.name))]
  if (names.length > 1) {
    throw usageError(
      `--to ${target.name} holds one source, and ${names.map(quote).join(" and ")} both fit it. Choose one.`,
    )
  }
  if (names.length > 0 || ledger.totals.filtered === 0 || all.some((row) => row.dialect === target.name)) return
  const given = sources.map(({ name }) => name).join(", ")
  throw usageError(
    `--to ${target.name} writes back rows of that dataset, and there are none in ${given}. Use --to canonical, or a trainer's format.`,
  )
}

/** Opens an export's ledger, and chooses the rows whose media is worth reading. */
export const admitRows = (catalog: Catalog, plan: ExportPlan, files: SelectionFiles) =>
  Effect.gen(function* () {
    const ledger = new Ledger(catalog)
    const notes = new Notes(yield* Notice)
    const candidates = yield* attempt(() => selectByLabels(catalog, plan, files, ledger, notes))
    const { rows, reserve } = candidates
    if (plan.target.layout) yield* attempt(() => requireOneDataset(catalog, plan, rows.concat(reserve), ledger))
    return { ledger, notes, candidates, rows }
  })

export type Admitted = Effect.Effect.Success<ReturnType<typeof admitRows>>

export const readMedia = (jobs: Jobs, { media }: Catalog, { rows }: Admitted, settings: ReadSettings) =>
  Effect.suspend(() => jobs.run("media", mediaJobs(media, rows, settings)))

/** Once their media is read: the rows to render, and the plan with the settings that follow from them. */
export const chooseRows = (
  reading: Reading,
  catalog: Catalog,
  given: ExportPlan,
  { ledger, notes, candidates }: Admitted,
) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { target, settings } = given
    const { media } = catalog
    const selecting = { ...reading, storages, catalog, plan: given, ledger, notes }
    const sound = yield* selectByContent(selecting, candidates)
    const keepsPaths = target.layout !== undefined && settings.media === "files"
    const named = keepsPaths ? yield* attempt(() => nameMedia(storages, media, sound, ledger)) : undefined
    const rows = named ? [...named.keys()] : sound
    const hasSplits = !target.layout && rows.some((row) => row.split !== null)
    const sourceColumns = (target.layout && rows[0]?.source.columns) ?? {}
    const plan: ExportPlan = { ...given, settings: { ...settings, hasSplits, sourceColumns } }
    const outcome = (written: ReadonlyArray<Row>) => outcomeOf(selecting, candidates, written)
    return { rows, named, plan, outcome }
  })
