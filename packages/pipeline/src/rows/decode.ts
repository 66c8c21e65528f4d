import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import type { Memo } from "@trajmill/engine/cache"
import { sumOf } from "@trajmill/engine/collections"
import { fingerprint, identityOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { requireUnchanged } from "@trajmill/engine/input-files"
import { type Done, Runner, runUnits, type Work } from "@trajmill/engine/runner"
import { StorageAccess } from "@trajmill/engine/services"
import type { OutputOf } from "@trajmill/engine/task"
import { loadContainer } from "@trajmill/io/open/containers"
import type { Storages } from "@trajmill/io/open/storages"
import { type FileInfo, withSource } from "@trajmill/io/storage/storage"
import { type Directory, directoryTask } from "@trajmill/media/directory"
import type { MediaSpace } from "@trajmill/media/finder"
import { inspection } from "@trajmill/media/inspect"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { DataFile, NamedSource, SourcePlan } from "../sources/source-plan.ts"
import { holdsFragment } from "./fragment.ts"
import type { Flow, Reading } from "./reading.ts"
import { rowsTask, Slice } from "./task.ts"

/** Each source comes first, then the directories of the archives, then the slices of the data files in order. */
export type SourcePiece =
  | { readonly type: "source"; readonly plan: SourcePlan }
  | { readonly type: "archive"; readonly space: MediaSpace; readonly file: FileInfo; readonly directory: Directory }
  | ({
      readonly type: "slice"
      readonly plan: SourcePlan
      readonly isFirstOfFile: boolean
      readonly fragment: Address
    } & OutputOf<typeof rowsTask>)

type DirectoryWork = Work<typeof directoryTask, { space: MediaSpace; file: FileInfo }>
type RowsWork = Work<typeof rowsTask, { plan: SourcePlan; isFirstOfFile: boolean }>

const SLICES = { name: "slices", version: 1, output: Schema.Array(Slice) }

function planDirectories(plans: ReadonlyArray<SourcePlan>): DirectoryWork[] {
  const spaces = new Set(plans.flatMap((plan) => plan.sources.map((source) => source.media)))
  return [...spaces].flatMap((space) =>
    space.archives.map((file) => {
      const uri = space.roots[0] as string
      return {
        task: directoryTask,
        input: { archive: identityOf(uri, file) },
        about: { space, file },
        places: () => ({ uri, file: file.path }),
        bytes: Math.ceil(file.size / 1000),
        inputFiles: [{ uri, file }],
      }
    }),
  )
}

async function planRows(storages: Storages, memo: Memo, reading: Reading, plan: SourcePlan): Promise<RowsWork[]> {
  const { uri } = plan
  const workOn = (
    files: ReadonlyArray<DataFile>,
    slice: typeof Slice.Type | null,
    isFirstOfFile: boolean,
  ): RowsWork => {
    const joined = slice ? [] : plan.joined
    const read = [...files, ...joined]
    const describe = (file: DataFile) => [
      identityOf(uri, file),
      file.dialect,
      dialectNamed(file.dialect).version,
      file.sha256,
    ]
    return {
      task: rowsTask,
      input: {
        content: fingerprint(read, describe),
        slice,
        defersEmbedded: reading.defersEmbedded ?? false,
        ...inspection(reading.check),
      },
      about: { plan, isFirstOfFile },
      places: (key, workspace) => ({
        ...{ uri, files, joined, mediaDestination: reading.mediaDestination ?? null },
        ...{ source: (plan.sources[0] as NamedSource).name, filters: reading.filters ?? [[]] },
        fragment: workspace.addressOf("fragments", key),
      }),
      bytes: slice?.bytes ?? sumOf(read, (file) => file.size),
      inputFiles: read.map((file) => ({ uri, file })),
      oversized: slice?.oversized,
      startsFirst: slice === null,
      holds: holdsFragment,
    }
  }
  const [first] = plan.files
  if (first && dialectNamed(first.dialect).join) return [workOn(plan.files, null, true)]

  const works: RowsWork[] = []
  for (const file of plan.files) {
    const slices = await memo(SLICES, identityOf(uri, file), async () =>
      withSource(await storages.open(uri), file.path, (await loadContainer(file.container)).slices).finally(() =>
        requireUnchanged(storages, [{ uri, file }]),
      ),
    )
    for (const [at, slice] of slices.entries()) works.push(workOn([file], slice, at === 0))
  }
  return works
}

function pieceOf({ about, output, key, cache }: Done<DirectoryWork | RowsWork>): SourcePiece {
  if ("space" in about) return { type: "archive", ...about, directory: output as Directory }
  return {
    type: "slice",
    ...about,
    ...(output as OutputOf<typeof rowsTask>),
    fragment: cache.addressOf("fragments", key),
  }
}

/** Has the workers read every row in its dialect, and check it. No media is read but what rows embed. */
export const decode =
  (reading: Reading) =>
  (sources: Flow<SourcePlan>): Flow<SourcePiece> =>
    Effect.gen(function* () {
      const [storages, { memo }] = yield* Effect.all([StorageAccess, Runner])
      const plans = [...(yield* Stream.runCollect(sources))]
      const rows = yield* Effect.forEach(plans, (plan) => attempt(() => planRows(storages, memo, reading, plan)))
      return Stream.concat(
        Stream.fromIterable(plans.map((plan): SourcePiece => ({ type: "source", plan }))),
        Stream.map(runUnits("rows", [...planDirectories(plans), ...rows.flat()]), pieceOf),
      )
    }).pipe(Stream.unwrap)
