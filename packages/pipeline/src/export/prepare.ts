import { quote } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { attempt, usageError } from "../errors.ts"
import { StorageAccess } from "../execution/executor.ts"
import type { Jobs } from "../execution/jobs.ts"
import type { Catalog, Row } from "../ingest/catalog.ts"
import { Ledger } from "../ingest/ledger.ts"
import { mediaJobs, withSoundMedia } from "../ingest/read-media.ts"
import type { ReadSettings } from "../ingest/read-rows.ts"
import type { ExportPlan } from "../options/settings.ts"
import { selectByLabels } from "../select/select.ts"
import { nameMedia } from "./named-media.ts"

// The steps from the catalog to the rows that an export renders. `convert`, `validate` and a dry run share them.

function requireOneDataset({ sources }: Catalog, { target }: ExportPlan, rows: ReadonlyArray<Row>, ledger: Ledger) {
  const names = [...new Set(rows.map((row) => row.source.name))]
  if (names.length > 1) {
    throw usageError(
      `--to ${target.name} holds one source, and ${names.map(quote).join(" and ")} both fit it. Choose one.`,
    )
  }
  if (names.length > 0 || ledger.totals.filtered === 0) return
  const given = sources.map(({ name }) => name).join(", ")
  throw usageError(
    `--to ${target.name} writes back rows of that dataset, and there are none in ${given}. Use --to canonical, or a trainer's format.`,
  )
}

/** Opens an export's ledger, and chooses the rows whose media is worth reading. */
export const admitRows = (catalog: Catalog, plan: ExportPlan) =>
  attempt(() => {
    const ledger = new Ledger(catalog)
    const rows = selectByLabels(catalog.rows, plan, ledger)
    if (plan.target.layout) requireOneDataset(catalog, plan, rows, ledger)
    return { ledger, rows }
  })

export type Admitted = Effect.Effect.Success<ReturnType<typeof admitRows>>

export const readMedia = (jobs: Jobs, { media }: Catalog, { rows }: Admitted, settings: ReadSettings) =>
  Effect.suspend(() => jobs.run("media", mediaJobs(media, rows, settings)))

/** Once their media is read: the rows to render, and the plan with the settings that follow from them. */
export const chooseRows = ({ media }: Catalog, given: ExportPlan, { ledger, rows: admitted }: Admitted) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const { target, settings } = given
    const sound = withSoundMedia(media, admitted, ledger)
    const keepsPaths = target.layout !== undefined && settings.media === "files"
    const named = keepsPaths ? yield* attempt(() => nameMedia(storages, media, sound, ledger)) : undefined
    const rows = named ? [...named.keys()] : sound
    const hasSplits = !target.layout && rows.some((row) => row.split !== null)
    const sourceColumns = (target.layout && rows[0]?.source.columns) ?? {}
    const plan: ExportPlan = { ...given, settings: { ...settings, hasSplits, sourceColumns } }
    return { rows, named, plan }
  })
