import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import type { Memo } from "@trajmill/engine/cache"
import { groupBy, sumOf } from "@trajmill/engine/collections"
import { fingerprint, identityOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import type { Address } from "@trajmill/engine/files"
import { requireUnchanged } from "@trajmill/engine/input-files"
import { closing } from "@trajmill/engine/resources"
import { type Done, Runner, runUnits, type Work } from "@trajmill/engine/runner"
import { StorageAccess } from "@trajmill/engine/services"
import type { OutputOf } from "@trajmill/engine/task"
import { fileError } from "@trajmill/io/errors"
import { loadContainer } from "@trajmill/io/open/containers"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { type FileInfo, withSource } from "@trajmill/io/storage/storage"
import { type Directory, directoryTask } from "@trajmill/media/directory"
import type { MediaSpace } from "@trajmill/media/finder"
import { FrameFolders } from "@trajmill/media/frame-folders"
import { inspection } from "@trajmill/media/inspect"
import { READ_FILE } from "@trajmill/scripts/common/readers"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import type { Reading } from "../media/reading.ts"
import type { Flow } from "../operations/operation.ts"
import { openScriptRun } from "../scripting/script-run.ts"
import type { UsersScript } from "../scripting/unit-fields.ts"
import type { DataFile, NamedSource, SourcePlan } from "../sources/source-plan.ts"
import { holdsFragment } from "../table/fragment.ts"
import { Cutter } from "./cutter.ts"
import { areUnchanged } from "./frames.ts"
import { isReadInOne, joinSlices } from "./remote-shards.ts"
import { readingScript } from "./scripted.ts"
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
type RowsWork = Work<typeof rowsTask, { plan: SourcePlan; place: number; cutter?: Cutter }>

/** With `inPieces`, the main thread reads the slices, and hands them on. */
const SLICES = {
  name: "slices",
  version: 4,
  output: Schema.Struct({ slices: Schema.Array(Slice), inPieces: Schema.Boolean }),
}

async function sliceFile(file: DataFile, source: ByteSource) {
  const container = await loadContainer(file.container)
  const slices = (await container.pieces?.slices(source)) ?? []
  return slices.length > 1 ? { slices, inPieces: true } : { slices: await container.slices(source), inPieces: false }
}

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

/** A script gets all of a file's records as one text. docs/reshaping.md states it. */
const MOST_FILE_BYTES = 64 << 20

function withinFileLimit(uri: string, file: DataFile): DataFile {
  if (file.size <= MOST_FILE_BYTES) return file
  const remedy = "Read it a record at a time, with read, and join the rows in a step with group."
  throw fileError(
    displayUri(childUri(uri, file.path)),
    `is larger than the ${MOST_FILE_BYTES >> 20} MiB that ${READ_FILE} takes. ${remedy}`,
  )
}

async function planRows(storages: Storages, memo: Memo, reading: Reading, plan: SourcePlan): Promise<RowsWork[]> {
  const { uri, reader } = plan
  const mediaRoots = plan.sources[0]?.media.roots ?? [uri]
  const folders = new FrameFolders(storages, mediaRoots)
  const workOn = (
    files: ReadonlyArray<DataFile>,
    slice: typeof Slice.Type | null,
    place = 0,
    { cutter, checksAsRead = false }: { cutter?: Cutter; checksAsRead?: boolean } = {},
  ): RowsWork => {
    const joined = slice ? [] : plan.joined
    const read = [...files, ...joined]
    const describe = (file: DataFile) => [
      identityOf(uri, file),
      file.dialect,
      dialectNamed(file.dialect).version,
      file.sha256,
      file.container,
      file.beside,
      file.facts,
      file.hasSteps,
    ]
    return {
      task: rowsTask,
      input: {
        content: fingerprint(read, describe),
        slice,
        isFirst: place === 0,
        // How much a slice of a gzipped file unpacks to is zlib's choice, to the last few bytes.
        cutBy: cutter ? process.versions.zlib : null,
        defersEmbedded: reading.defersEmbedded ?? false,
        mapping: reader?.mapping ?? null,
        script: reader?.script ?? null,
        ...inspection(reading.check),
      },
      about: { plan, place, cutter },
      places: async (key, workspace) => ({
        piece: (await cutter?.pieceAt(place)) ?? null,
        uri,
        files,
        joined,
        mediaDestination: reading.mediaDestination ?? null,
        source: (plan.sources[0] as NamedSource).name,
        filters: reading.filters ?? [[]],
        checksAsRead,
        mediaRoots,
        scriptFiles: reader?.files ?? null,
        fragment: workspace.addressOf("fragments", key),
      }),
      bytes: slice?.bytes ?? sumOf(read, (file) => file.size),
      inputFiles: read.map((file) => ({ uri, file })),
      oversized: slice?.oversized,
      startsFirst: slice === null && !reader?.script,
      // A script's exception may not happen again.
      holds: async (output, key, cache) =>
        !output.records.problems.some(([first]) => first?.code === "step-failed") &&
        (await areUnchanged(output.listings, folders)) &&
        holdsFragment(output, key, cache),
    }
  }
  const [first] = plan.files
  if (first && dialectNamed(first.dialect).join) return [workOn(plan.files, null)]
  if (scriptOf(plan)?.functionName === READ_FILE)
    return plan.files.map((file) => workOn([withinFileLimit(uri, file)], null))

  const works: RowsWork[] = []
  for (const file of plan.files) {
    const { slices, inPieces } = await memo(SLICES, identityOf(uri, file), async () =>
      withSource(await storages.open(uri), file.path, (source) => sliceFile(file, source)).finally(() =>
        requireUnchanged(storages, [{ uri, file }]),
      ),
    )
    if (!inPieces && isReadInOne(await storages.open(uri), plan, file, slices)) {
      works.push(workOn([file], joinSlices(slices), 0, { checksAsRead: true }))
      continue
    }
    const cutting = inPieces ? (await loadContainer(file.container)).pieces : undefined
    const cutter = cutting && new Cutter(storages, { uri, file }, cutting, slices)
    for (const [place, slice] of slices.entries()) works.push(workOn([file], slice, place, { cutter }))
  }
  return works
}

/** Tells a file's cutter that it need not keep this unit's piece. */
async function letGo({ about }: Done<DirectoryWork | RowsWork>): Promise<void> {
  if ("cutter" in about) await about.cutter?.passed(about.place)
}

function pieceOf({ about, output, key, cache }: Done<DirectoryWork | RowsWork>): SourcePiece {
  if ("space" in about) return { type: "archive", ...about, directory: output as Directory }
  const { plan, place } = about
  return {
    type: "slice",
    plan,
    isFirstOfFile: place === 0,
    ...(output as OutputOf<typeof rowsTask>),
    fragment: cache.addressOf("fragments", key),
  }
}

/** The units of these sources, in order. They can run once, since a cutter goes through its file once. */
const planAllRows = (reading: Reading, plans: ReadonlyArray<SourcePlan>) =>
  Effect.gen(function* () {
    const [storages, { memo }] = yield* Effect.all([StorageAccess, Runner])
    const rows = yield* Effect.forEach(plans, (plan) => attempt(() => planRows(storages, memo, reading, plan)))
    for (const cutter of new Set(rows.flat().map(({ about }) => about.cutter))) if (cutter) yield* closing(() => cutter)
    return rows.flat()
  })

const scriptOf = ({ reader }: SourcePlan): UsersScript | undefined =>
  reader?.script && reader.files && readingScript(reader.script, reader.files)

/** Reads all the sources that one script reads. No slice counts until it is clear whether the script remembers rows. */
const readScripted = (reading: Reading, plans: ReadonlyArray<SourcePlan>) =>
  Effect.gen(function* () {
    const script = yield* openScriptRun(scriptOf(plans[0] as SourcePlan) as UsersScript)
    const apart = script.remembersRows()
      ? undefined
      : yield* script.apart("rows", yield* planAllRows(reading, plans), letGo)
    return apart ?? (yield* script.inOrder("rows", yield* planAllRows(reading, plans), letGo))
  }).pipe(Effect.scoped)

/** Has the workers read every row in its dialect, and check it. No media is read but what rows embed. */
export const decode =
  (reading: Reading) =>
  (sources: Flow<SourcePlan>): Flow<SourcePiece> =>
    Effect.gen(function* () {
      const plans = [...(yield* Stream.runCollect(sources))]
      const byScript = groupBy(
        plans.filter(scriptOf),
        ({ reader }) => `${reader?.files?.folder} ${reader?.script?.digest}`,
      )
      const scripted = (yield* Effect.forEach(byScript.values(), (own) => readScripted(reading, own))).flat()
      const scriptedBySource = groupBy(scripted, ({ about }) => about.plan)

      const passes: Flow<Done<DirectoryWork | RowsWork>>[] = []
      const passOf = (works: ReadonlyArray<DirectoryWork | RowsWork>) =>
        Stream.tap(runUnits("rows", works), (done) => attempt(() => letGo(done)))
      let waiting: (DirectoryWork | RowsWork)[] = planDirectories(plans)
      for (const plan of plans) {
        if (scriptOf(plan)) {
          passes.push(passOf(waiting), Stream.fromIterable(scriptedBySource.get(plan) ?? []))
          waiting = []
        } else waiting = waiting.concat(yield* planAllRows(reading, [plan]))
      }
      return Stream.concat(
        Stream.fromIterable(plans.map((plan): SourcePiece => ({ type: "source", plan }))),
        Stream.map(Stream.flatten(Stream.fromIterable([...passes, passOf(waiting)])), pieceOf),
      )
    }).pipe(Stream.unwrapScoped)
