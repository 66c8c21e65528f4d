import type { Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import type { Jobs } from "../execution/jobs.ts"
import type { Catalog } from "../ingest/catalog.ts"
import type { Ledger } from "../ingest/ledger.ts"
import type { ReadSettings } from "../ingest/read-rows.ts"
import type { ExportPlan } from "../options/settings.ts"
import type { Notes } from "./notes.ts"

/** What a run gives the steps that may have to read more. */
export interface Reading extends ReadSettings {
  readonly jobs: Jobs
  /** Where earlier work may have left media. */
  readonly stores: ReadonlyArray<Storage>
}

/** What the steps that choose one export's rows share. */
export interface Selecting extends Reading {
  readonly storages: Storages
  readonly catalog: Catalog
  readonly plan: ExportPlan
  readonly ledger: Ledger
  readonly notes: Notes
}
