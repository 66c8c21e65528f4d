import { editedCanonical } from "@trajmill/dialects/canonical/edited"
import { flat } from "@trajmill/dialects/chat/dialects"
import type { Dialect } from "@trajmill/dialects/dialect"
import { stemOf } from "@trajmill/dialects/layouts"
import type { Mapping } from "@trajmill/dialects/mapping"
import { plain } from "@trajmill/dialects/plain/dialect"
import { DIALECTS, dialectNamed, dialectUnder } from "@trajmill/dialects/registry/dialects"
import { type Memo, noMemo } from "@trajmill/engine/cache"
import { usageError } from "@trajmill/engine/errors"
import { FileError, fileError } from "@trajmill/io/errors"
import { nameOfUri, parentUri, type Storages } from "@trajmill/io/open/storages"
import type { FileInfo, Storage } from "@trajmill/io/storage/storage"
import { type Recognised, recognise, sniffedContainer } from "@trajmill/media/recognise"
import { readsFiles } from "@trajmill/scripts/common/readers"
import { readManifest } from "@trajmill/store/manifest"
import type { IngestOptions } from "../options/options.ts"
import { asReadBy } from "./containers.ts"
import { nameIn } from "./data-files.ts"
import { mediaOfEdited, requireFinished } from "./edited-shards.ts"
import { withSplits } from "./file-splits.ts"
import { examineFolder, type SourceFiles } from "./folder.ts"
import { examineGlob, type Glob, parseGlob } from "./glob.ts"
import { mediaBeside } from "./media-beside.ts"
import { findOwner, planCanonical, type RootsOf, requireFile, requireReadableBack } from "./own-output.ts"
import { loadReader } from "./readers.ts"
import {
  type DataFile,
  requireDistinctNames,
  requireSourceNames,
  rowsNameSources,
  type SourcePlan,
} from "./source-plan.ts"
import { unrecognised } from "./unrecognised.ts"

const PASSED_OVER =
  "The file was left out, for its name or because the rows are in other files. To read it, name it as a source."
const NAMED = /^([^=/\\:]+)=(.+)$/s
const EMPTY = "The file is empty, so it was left out."
const NO_TRAJECTORY = "The trial has no trajectory, so it was left out."
const NESTED = "The folder is an output of trajmill, so it was left out. To read it, name it as a source."

/** Finds out what each SOURCE is, reading only the first records of its files. `outputs` are the run's own. */
export async function planSources(
  storages: Storages,
  options: IngestOptions,
  memo = noMemo,
  outputs: ReadonlyArray<Storage> = [],
): Promise<SourcePlan[]> {
  const mediaRoots = new Map(Object.entries(options.mediaRoot ?? {}))
  const rootsOf: RootsOf = (name) => Promise.all((mediaRoots.get(name) ?? []).map((root) => storages.resolve(root)))
  const plans: SourcePlan[] = []
  for (const source of options.sources) plans.push(await planSource(storages, source, options, rootsOf, memo, outputs))

  const names = plans.flatMap((plan) => plan.sources.map(({ name }) => name))
  requireDistinctNames(plans.map(({ name, sources, manifest }) => ({ name, sources, isConverted: !!manifest })))
  requireSourceNames("--read", options.read, names)
  requireSourceNames("--media-root", options.mediaRoot, names)
  if (!plans.some(rowsNameSources)) requireSourceNames("--expect-rows", options.expectRows, names)
  for (const root of [...mediaRoots.values()].flat()) {
    if ((await (await storages.open(await storages.resolve(root))).children("")).length > 0) continue
    throw fileError(root, "no such folder, or it is empty, so it cannot be a --media-root.")
  }
  return plans
}

export async function locateSource(storages: Storages, address: string) {
  const uri = await storages.resolve(address)
  const parent = parentUri(uri)
  const storage = await storages.open(uri)
  if ((await storage.children("")).length > 0) return { storage, name: nameOfUri(uri) ?? "source" }
  const folder = parent && (await storages.open(parent.uri))
  const file = parent && (await folder?.stat(parent.name))
  return folder && file ? { storage: folder, name: stemOf(file.path), file } : undefined
}

/** What a SOURCE points to, with the name that it gives as NAME=PATH. */
export async function findSource(storages: Storages, typed: string) {
  // A path that really has "=" in its first name, as partitioned folders do, is a path.
  const [, given, address = typed] = NAMED.exec(typed) ?? []
  const named = await locateSource(storages, address)
  const found = named ?? (given === undefined ? undefined : await locateSource(storages, typed))
  if (!found) throw fileError(address, "no such file or folder, or the folder is empty.")
  return { found, name: named && given, address }
}

type Found = Awaited<ReturnType<typeof findSource>> & { readonly glob?: Glob }

/** A path that really has a wildcard in a name is a path. */
export async function findSourceOrGlob(storages: Storages, typed: string): Promise<Found> {
  try {
    return await findSource(storages, typed)
  } catch (cause) {
    const [, name, address = typed] = NAMED.exec(typed) ?? []
    const glob = cause instanceof FileError ? await parseGlob(storages, address) : undefined
    if (!glob) throw cause
    return { found: { storage: glob.storage, name: glob.name }, name, address, glob }
  }
}

/** A trajmill dataset's rows are read as they are, so a mapping can only discard the splits of one of its sources. */
async function underMappings(plan: SourcePlan, read: NonNullable<IngestOptions["read"]>): Promise<SourcePlan> {
  const sources = plan.sources.map(async (source) => {
    if (!Object.hasOwn(read, source.name)) return source
    const { mapping } = await loadReader(read[source.name] as string | Mapping)
    if (mapping?.split === null && Object.keys(mapping).length === 1) return { ...source, discardsSplits: true }
    throw usageError(
      `${plan.name} is a trajmill dataset, which takes no --read but "split: null". Change its rows with --transform.`,
    )
  })
  return { ...plan, sources: await Promise.all(sources) }
}

/** A lone file's name says nothing of its split. */
async function examineFile(storage: Storage, path: string, memo: Memo): Promise<SourceFiles> {
  const file = await recognise(storage, await requireFile(storage, path), memo)
  return { recognised: [file], passed: [], splits: new Map() }
}

async function planSource(
  storages: Storages,
  typed: string,
  { from, read = {} }: Pick<IngestOptions, "from" | "read">,
  rootsOf: RootsOf,
  memo: Memo,
  outputs: ReadonlyArray<Storage>,
) {
  const { found, name, address, glob } = await findSourceOrGlob(storages, typed)

  const owner = found.file ? await findOwner(storages, found.storage, found.file.path) : undefined
  const { storage, manifest, path } = owner ?? {
    storage: found.storage,
    path: found.file?.path,
    manifest: found.file || glob ? undefined : await readManifest(found.storage),
  }
  if (manifest?.target === "canonical") {
    if (name)
      throw usageError(`${address} is a trajmill dataset, whose rows keep their source names. Leave out "${name}=".`)
    return underMappings(await planCanonical(storages, storage, manifest, found.name, path, rootsOf, memo), read)
  }
  if (manifest) requireReadableBack(manifest, address)

  const examined = path
    ? await examineFile(storage, path, memo)
    : glob
      ? await examineGlob(glob, outputs, memo)
      : await examineFolder(storage, manifest, outputs, memo)
  const { passed, splits, harbor, hasMediaInOwnFolder } = examined
  const dialectOf = (files: ReadonlyArray<Recognised>): Dialect | undefined =>
    from ? dialectNamed(from) : DIALECTS.find((known) => files.some((file) => file.dialect === known))
  const published = dialectOf(examined.recognised)
  const sourceName = name ?? (published?.dataset ? published.name : found.name)
  const reader = Object.hasOwn(read, sourceName) ? await loadReader(read[sourceName] as string | Mapping) : undefined
  const recognised = examined.recognised.map((file) => asReadBy(file, reader))
  const usual = dialectOf(recognised)
  const chosen = reader?.script ? plain : reader?.mapping ? dialectUnder(reader.mapping, usual) : usual
  const mediaRoots = await rootsOf(sourceName)
  if (!chosen || recognised.length === 0) {
    const media = { roots: [storage.uri, ...mediaRoots], archives: [] }
    const source = { storages, storage, name: sourceName, media, hasMediaInOwnFolder, mapping: reader?.mapping }
    throw await unrecognised(source, recognised, Object.keys(read))
  }
  const isEdited = chosen.name === "canonical"
  const dialect = isEdited ? editedCanonical : chosen
  if (isEdited && !path && !glob)
    await requireFinished(
      storage,
      recognised.map((file) => file.path),
      address,
    )

  const above = parentUri(storage.uri)
  const inLayout = usual?.dataset && above?.name === "data" && recognised.every((file) => !file.path.includes("/"))
  const root = inLayout ? await storages.open(above.uri) : storage
  const inRoot = (file: string) => (inLayout ? `data/${file}` : file)
  // An episode that was stopped before its first record leaves an empty log.
  const isPerFile =
    reader?.mapping?.["per-file"] || (reader?.script && reader.files && readsFiles(reader.script, reader.files))
  const empty =
    (isPerFile || harbor) && recognised.some(({ size }) => size > 0) ? recognised.filter(({ size }) => size === 0) : []
  const placed = recognised
    .filter((file) => empty.length === 0 || file.size > 0)
    .map((file) => ({ ...file, path: inRoot(file.path) }))
  const plan = await planSnapshot(
    root,
    sourceName,
    dialect,
    placed,
    {
      lone: path !== undefined || glob !== undefined,
      forced: from !== undefined || dialect !== usual || reader?.script !== undefined,
      passed: manifest ? [] : passed.map(inRoot),
    },
    mediaRoots,
    memo,
  )
  const named = new Map(Array.from(splits, ([file, split]) => [inRoot(file), split]))
  const discardsSplits = reader?.mapping?.split === null
  const facts = new Map(harbor?.documents.map((document) => [document.path, document.facts]))
  const hasSteps = manifest?.options.perStep ? true : undefined
  const media = isEdited ? await mediaOfEdited(storages, storage, mediaRoots) : undefined
  return {
    ...plan,
    files: withSplits(plan.files, named, manifest).map((file) => ({
      ...file,
      hasSteps,
      facts: facts.get(file.path) ?? file.facts,
    })),
    warnings: [
      ...plan.warnings,
      ...empty.map(({ path }) => ({ code: "file-skipped", file: inRoot(path), message: EMPTY }) as const),
      ...(harbor?.empty ?? []).map((file) => ({ code: "file-skipped", file, message: NO_TRAJECTORY }) as const),
    ],
    hasMediaInOwnFolder,
    withMadeRows: manifest?.hasMadeRows && { uri: storage.uri, manifest },
    sources: plan.sources.map((source) => ({ ...source, discardsSplits, media: media ?? source.media })),
    reader,
  }
}

async function planSnapshot(
  storage: Storage,
  name: string,
  dialect: Dialect,
  found: ReadonlyArray<Recognised>,
  { lone, forced, passed }: { readonly lone: boolean; readonly forced: boolean; readonly passed: string[] },
  mediaRoots: ReadonlyArray<string>,
  memo: Memo,
): Promise<SourcePlan> {
  const beside = await mediaBeside(storage, found)
  // A folder often has a JSON file of settings. Other files that no dialect knows are read, and their rows rejected.
  // Settings may have such keys as "input" and "output", and a report may list some rows.
  const mayBeSettings = (file: Recognised) =>
    !file.dialect || file.wrapper !== undefined || (file.dialect === flat && file.hasOneRecord && beside.size === 0)
  const hasOthers = !found.every(mayBeSettings)
  const isSettings = (file: Recognised) =>
    (hasOthers ? mayBeSettings(file) : !file.dialect) && !file.damaged && file.size > 0 && /\.json$/i.test(file.path)
  const skipped = lone || forced ? [] : found.filter(isSettings)
  const kept = found.filter((file) => !skipped.includes(file))
  // As a single reject, an error page in place of a file would pass the gate.
  const rowless = kept.find((file) => file.rowless && !(forced && file.looksLike))
  if (rowless) {
    const problem = rowless.looksLike ? `holds no rows of a known dialect. ${rowless.looksLike}` : "is empty."
    throw fileError(
      nameIn(storage, rowless.path),
      `${problem} If its download failed, download it again; or remove it.`,
    )
  }
  const dataFile = (
    { path, size, version, changed }: FileInfo,
    container: DataFile["container"],
    own = dialect,
  ): DataFile => ({
    path,
    size,
    version,
    changed,
    container,
    dialect: own.name,
    beside: beside.get(path),
  })
  const survey = (await dialect.survey?.({ storage, lone, files: kept.map(({ path }) => path) })) ?? {}
  const joined: DataFile[] = []
  for (const path of survey.joined ?? []) {
    const file = await requireFile(storage, path)
    joined.push(dataFile(file, await sniffedContainer(storage, file, memo)))
  }
  const unknownColumns = kept
    .flatMap((file) => Object.entries(file.columns ?? {}))
    .filter(([key]) => dialect.keys?.includes(key) === false)
  return {
    name,
    uri: storage.uri,
    files: kept.map((file) => ({
      ...dataFile(file, file.container, dialect.dataset || forced ? dialect : file.dialect),
      whole: file.wrapper?.container,
      facts: file.wrapper?.facts,
    })),
    joined,
    warnings: [
      ...skipped.map(
        ({ path }) =>
          ({
            code: "file-skipped",
            file: path,
            message: "The file holds no rows of a known dialect, so it was left out.",
          }) as const,
      ),
      ...passed
        .filter((file) => !survey.joined?.includes(file))
        .map((file) => ({ code: "file-skipped", file, message: file.endsWith("/") ? NESTED : PASSED_OVER }) as const),
      ...(survey.warnings ?? []),
    ],
    sources: [
      {
        name,
        dialect: dialect.name,
        revision: storage.revision,
        columns: unknownColumns.length > 0 ? Object.fromEntries(unknownColumns) : undefined,
        attachments: (survey.attachments ?? []).map((path) => ({ name: path, uri: storage.uri, path })),
        media: {
          roots: [storage.uri, ...mediaRoots],
          archives: await Promise.all((survey.archives ?? []).map((path) => requireFile(storage, path))),
        },
      },
    ],
  }
}
