import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { CACHE } from "@trajmill/engine/caches"
import { attempt, type UsageError, usageError } from "@trajmill/engine/errors"
import { Notice, StorageAccess } from "@trajmill/engine/services"
import { fileError } from "@trajmill/io/errors"
import { displayUri, whyReadOnly } from "@trajmill/io/open/storages"
import { RUN_BEGAN } from "@trajmill/io/storage/content-writer"
import { addToJournal, JOURNAL } from "@trajmill/io/storage/journal"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { removeTree, type Storage, writeAll } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { tryConditionalWrites } from "./conditional-writes.ts"
import { hashOfFile } from "./indexes.ts"
import { EARLY_JOURNAL, hashInName, isContentNamed, LOCKS, PUBLISHED, STAGED, UNTRUSTED_FILES, WORK } from "./layout.ts"
import { lockOutput } from "./lock.ts"
import { MANIFEST, type Manifest, readManifest, type StoredFile, storedFilesOf } from "./manifest.ts"
import { readPaths, writePaths } from "./path-lists.ts"

/** An output folder as a run found it. */
export class Output {
  private readonly listed: ReadonlyMap<string, string>

  private constructor(
    readonly storage: Storage,
    /** The dataset that the run will replace. */
    readonly previous: Manifest | undefined,
    /** Of the manifest's file, which only this run may replace. */
    readonly version: string | undefined,
    readonly untrustedFiles: Set<string>,
    /** Whether `media/` held anything, which may have been damaged since it was written. */
    readonly hadMedia: boolean,
  ) {
    this.listed = new Map((previous ? storedFilesOf(previous) : []).map((file) => [file.path, file.sha256]))
  }

  static async inspect(storage: Storage): Promise<Output> {
    const version = (await storage.stat(MANIFEST))?.version
    const hadMedia = (await storage.children("media")).length > 0
    return new Output(
      storage,
      await readManifest(storage),
      version,
      await readPaths(storage, UNTRUSTED_FILES),
      hadMedia,
    )
  }

  get name(): string {
    return displayUri(this.storage.uri)
  }

  /** Whether this very file is in its place already. */
  async has({ path, bytes, sha256 }: StoredFile): Promise<boolean> {
    const vouched = this.listed.has(path) ? this.listed.get(path) === sha256 : isContentNamed(path)
    return vouched && !this.untrustedFiles.has(path) && (await this.storage.stat(path))?.size === bytes
  }

  /** Until the commit, a later run will not take these files on trust. */
  async distrust(paths: ReadonlyArray<string>): Promise<void> {
    for (const path of paths) this.untrustedFiles.add(path)
    await writePaths(this.storage, UNTRUSTED_FILES, this.untrustedFiles)
  }
}

const HARMLESS = /^(\.|lost\+found\/$|Thumbs\.db$|desktop\.ini$)/

export const notOurs = (storage: Storage, path: string): UsageError =>
  usageError(
    `${displayUri(storage.uri)} has ${path.endsWith("/") ? "a folder" : "a file"} ${path} that trajmill did not write. Move it away, or choose another --out.`,
  )

/** What lies beyond a link is another folder's, so nothing of a dataset but media named by hash is put there. */
export async function requireNoLinks(storage: Storage, paths: Iterable<string>): Promise<void> {
  for (const path of paths) {
    const link = await storage.linkAbove(`${path}/`)
    if (link === undefined) continue
    const remedy = "Put what it leads to in its place, or remove it; --out itself may be a link."
    throw usageError(
      `${displayUri(storage.uri)}: ${link} is a link, and trajmill replaces no files through one. ${remedy}`,
    )
  }
}

async function hasJournal(storage: Storage) {
  const work = (await storage.children(WORK)).map((name) => `${WORK}/${name}`)
  return [`${JOURNAL}/`, PUBLISHED, EARLY_JOURNAL].some((proof) => work.includes(proof))
}

/** Refuses a folder that holds files, and has neither a manifest nor a journal of ours. */
export async function requireOwnFolder(storage: Storage): Promise<void> {
  const names = await storage.children("")
  const isDataset = (await readManifest(storage)) !== undefined
  const isOurs = isDataset || (await hasJournal(storage))
  const refuse = (example: string) =>
    usageError(
      `${displayUri(storage.uri)} holds other files (${example}) and is not a trajmill dataset. Choose an empty or new folder.`,
    )
  // The first release kept no journal of media. Its unfinished run can go on, and none of that media is ever removed.
  const isUnfinished = (path: string) => names.includes(`${WORK}/`) && hashInName(path) !== undefined
  for (const name of isOurs ? [] : names.filter((name) => !HARMLESS.test(name))) {
    if (!name.endsWith("/")) throw refuse(name)
    for await (const { path } of storage.walk(name.slice(0, -1))) if (!isUnfinished(path)) throw refuse(path)
  }
  if (!isDataset && names.includes(MANIFEST)) throw notOurs(storage, MANIFEST)
  await requireNoLinks(storage, [MANIFEST, "data", "index", CACHE, JOURNAL, LOCKS, STAGED, TEMPORARY])
}

/** Refuses to replace a shard that people are meant to edit, if somebody has. */
export async function requireUnedited(storage: Storage): Promise<void> {
  const manifest = await readManifest(storage)
  if (!manifest || !exporterNamed(manifest.target)?.isEditable) return
  const untrusted = await readPaths(storage, UNTRUSTED_FILES)
  for (const { path, sha256 } of manifest.shards) {
    if (untrusted.has(path) || !(await storage.stat(path)) || (await hashOfFile(storage, path)) === sha256) continue
    const remedy = "Move the file away, or choose another --out. To give up the edits, remove the file."
    throw usageError(`${displayUri(storage.uri)}: ${path} has been edited, and this run would replace it. ${remedy}`)
  }
}

export const locateOutput = (out: string) =>
  Effect.flatMap(StorageAccess, (storages) =>
    attempt(async () => {
      if (whyReadOnly(out)) throw usageError(`${out}: ${whyReadOnly(out)}`)
      const storage = await storages.open(await storages.resolve(out))
      // A missing bucket or a wrong key is then reported for the output itself, and before any source is read.
      await storage.children("")
      return storage
    }),
  )

/** Takes a folder that `requireOwnFolder` has passed for the scope, and clears what dead runs left half written. */
export const claimOutput = (storage: Storage) =>
  Effect.gen(function* () {
    const lock = yield* lockOutput(storage)
    yield* attempt(() => removeTree(storage, TEMPORARY))
    if (storage.requestsAtOnce > 1 && !(yield* attempt(() => tryConditionalWrites(storage)))) {
      const risk = "so only the lock keeps two runs from replacing each other's manifest"
      ;(yield* Notice)(`warning: the server of ${displayUri(storage.uri)} ignores conditions on writes, ${risk}.`)
    }
    // A thread that is stopped, or a run that is killed, cannot abort its own uploads.
    const dropUnfinished = async () => (await storage.stat(lock)) && storage.dropUnfinished?.(WORK)
    yield* Effect.addFinalizer(() => Effect.ignore(attempt(dropUnfinished)))
    const requireLock = async () => {
      if (await storage.stat(lock)) return
      throw fileError(
        displayUri(storage.uri),
        `this run has lost its lock: ${WORK} was removed, or another run took over.`,
      )
    }
    const output = yield* attempt(() => Output.inspect(storage))
    // From here on the folder is ours, whatever becomes of this run.
    if (!output.previous) yield* attempt(() => addToJournal(storage, []))
    if (storage.requestsAtOnce === 1) yield* attempt(() => writeAll(storage, RUN_BEGAN, ""))
    return { output, requireLock }
  })
