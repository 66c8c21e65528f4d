import { dialectNamed } from "@trajmill/dialects/dialects"
import { fileError } from "@trajmill/io/errors"
import type { MediaCheck } from "@trajmill/io/media/probe"
import { contentPath } from "@trajmill/io/media/types"
import { loadContainer } from "@trajmill/io/open/containers"
import { displayUri, type Storages } from "@trajmill/io/open/storages"
import type { Slice } from "@trajmill/io/records/container"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { sumOf } from "../collections.ts"
import { hashOfFile, indexedRows } from "../dataset/indexes.ts"
import { identityOf, keyOf } from "../digest.ts"
import { attempt } from "../errors.ts"
import { StorageAccess } from "../execution/executor.ts"
import type { Job, Jobs } from "../execution/jobs.ts"
import { requireMediaOutside } from "../output/separation.ts"
import { requireUnchanged } from "../plan/inputs.ts"
import type { DataFile, SourcePlan } from "../plan/source-plan.ts"
import { factsOf } from "../units/inspect.ts"
import { type DirectoryUnit, isProbed, type RowsUnit, STAGE_VERSIONS } from "../units/unit.ts"
import { Admission, type Remembered } from "./admission.ts"

export interface ReadSettings {
  readonly check: MediaCheck
  /** The storage in which to keep media that is in hand. */
  readonly stash: string | null
  /** Without a stash, where to keep what would cost a second request of a quota. */
  readonly spare?: string
  /** Where the run replaces and removes files, and so where no media of the rows may lie. */
  readonly outputs?: ReadonlyArray<Storage>
}

interface Pass extends ReadSettings {
  readonly storages: Storages
  readonly jobs: Jobs
  readonly admission: Admission
}

function directoryJobs({ admission }: Pass, plans: ReadonlyArray<SourcePlan>): Job<DirectoryUnit>[] {
  const spaces = new Set(plans.flatMap((plan) => plan.sources.map((source) => source.media)))
  return [...spaces].flatMap((space) =>
    space.archives.map((archive): Job<DirectoryUnit> => {
      const uri = space.roots[0] as string
      return {
        key: keyOf("directory", STAGE_VERSIONS.directory, identityOf(uri, archive)),
        bytes: Math.ceil(archive.size / 1000),
        unit: () => ({ type: "directory", uri, file: archive.path, inputs: [{ uri, file: archive }] }),
        wrote: () => [],
        use: (directory) => admission.finderOf(space).addArchive(archive, directory),
      }
    }),
  )
}

/** `before` counts the rows and lines of the file's earlier slices. */
function rowsJob(
  pass: Pass,
  plan: SourcePlan,
  files: ReadonlyArray<DataFile>,
  slice: Slice | null,
  before: { rows: number; lines: number },
) {
  const { jobs, check, stash } = pass
  const joined = slice ? [] : plan.joined
  const inputs = [...files, ...joined]
  const identities = inputs.map((file) => [
    identityOf(plan.uri, file),
    file.dialect,
    dialectNamed(file.dialect).version,
    file.sha256,
  ])
  const key = keyOf("rows", STAGE_VERSIONS.rows, STAGE_VERSIONS.media, identities, slice, check)
  let fragment = jobs.cache.addressOf("fragments", key)
  return {
    key,
    bytes: slice?.bytes ?? sumOf(inputs, (file) => file.size),
    oversized: slice?.oversized,
    startsFirst: slice === null,
    unit() {
      fragment = jobs.workspace.addressOf("fragments", key)
      return {
        type: "rows",
        uri: plan.uri,
        files,
        joined,
        slice,
        check,
        stash,
        fragment,
        inputs: inputs.map((file) => ({ uri: plan.uri, file })),
      }
    },
    async holds({ fragment: { bytes, sha256 } }) {
      const { storage } = jobs.cache
      return (
        (await storage.stat(fragment.file))?.size === bytes && (await hashOfFile(storage, fragment.file)) === sha256
      )
    },
    *wrote({ rows }) {
      // A fragment is checked by its hash, so it needs no flush.
      for (const key of stash === null ? [] : rows.flatMap((row) => row.key?.media ?? [])) {
        if (typeof key !== "string" && "held" in key && isProbed(key.held)) {
          yield { uri: stash as string, file: contentPath(factsOf(key.held)) }
        }
      }
    },
    async use({ rows, lines }) {
      for (const read of rows) {
        const placed = Object.assign(read, { row: before.rows + read.row, line: read.line && before.lines + read.line })
        await pass.admission.admit(plan, placed, fragment)
      }
      before.rows += rows.length
      before.lines += lines
    },
  } satisfies Job<RowsUnit>
}

async function rowsJobs(pass: Pass, plan: SourcePlan): Promise<Job<RowsUnit>[]> {
  const [first] = plan.files
  if (first && dialectNamed(first.dialect).join) return [rowsJob(pass, plan, plan.files, null, { rows: 0, lines: 0 })]
  const storage = await pass.storages.open(plan.uri)
  const planned: Job<RowsUnit>[] = []
  for (const file of plan.files) {
    const container = await loadContainer(file.container)
    const key = keyOf("slices", STAGE_VERSIONS.rows, identityOf(plan.uri, file))
    const slices = await pass.jobs.memo(key, () =>
      withSource(storage, file.path, container.slices).finally(() =>
        requireUnchanged(pass.storages, [{ uri: plan.uri, file }]),
      ),
    )
    const before = { rows: 0, lines: 0 }
    planned.push(...slices.map((slice) => rowsJob(pass, plan, [file], slice, before)))
  }
  return planned
}

async function rememberedRows(storages: Storages, { uri, manifest }: SourcePlan) {
  const rows = new Map<string, Remembered>()
  for await (const { id, positions } of manifest ? indexedRows(await storages.open(uri), manifest) : []) {
    rows.set(id, { positions, rank: rows.size })
  }
  return rows
}

/** The row pass: every source's rows and archive directories, and no media that lies outside a row. */
export const readRows = (jobs: Jobs, plans: ReadonlyArray<SourcePlan>, settings: ReadSettings) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const remembered = yield* Effect.forEach(plans, (plan) =>
      attempt(async () => [plan, await rememberedRows(storages, plan)] as const),
    )
    const admission = new Admission(storages, plans, new Map(remembered))
    const pass = { ...settings, storages, jobs, admission }
    const rows = yield* Effect.forEach(plans, (plan) => attempt(() => rowsJobs(pass, plan)))
    yield* jobs.run("rows", [...directoryJobs(pass, plans), ...rows.flat()] as Job[])
    const catalog = admission.finish()
    yield* attempt(() => requireMediaOutside(storages, settings.outputs ?? [], catalog.media))
    const empty = plans.find(
      (plan) => !plan.manifest && plan.sources.every((source) => catalog.counts.get(source)?.read === 0),
    )
    return empty
      ? yield* fileError(displayUri(empty.uri), `the source ${empty.name} is empty: it holds no rows.`)
      : catalog
  })
