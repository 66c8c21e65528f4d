import { fileError } from "@trajmill/io/errors"
import { TEMPORARY } from "@trajmill/io/storage/local"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import { displayUri, whyReadOnly } from "@trajmill/io/storage/storages"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import {
  InsidePath,
  MANIFEST,
  type Manifest,
  readManifest,
  type StoredFile,
  storedFilesOf,
} from "../dataset/manifest.ts"
import { attempt, usageError } from "../errors.ts"
import { StorageAccess } from "../execution/executor.ts"
import type { SourcePlan } from "../plan/source-plan.ts"
import { DOUBTS, isContentNamed, JOURNAL, removeTree, WORK } from "./layout.ts"
import { lockOutput } from "./lock.ts"

const parsePaths = Schema.decodeUnknownOption(Schema.parseJson(Schema.Array(InsidePath)))

/** A list that trajmill keeps for itself. A damaged one is as good as none. */
export async function readPaths(storage: Storage, list: string): Promise<Set<string>> {
  const text = (await storage.stat(list)) ? (await readAll(storage, list)).toString() : "[]"
  return new Set(Option.getOrElse(parsePaths(text), () => []))
}

export async function writePaths(storage: Storage, list: string, paths: Iterable<string>): Promise<void> {
  await writeAll(storage, list, JSON.stringify([...paths]))
  await storage.flush(() => [list])
}

/** An output folder as a run found it. */
export class Output {
  private readonly listed: ReadonlyMap<string, string>

  private constructor(
    readonly storage: Storage,
    /** The dataset that the run will replace. */
    readonly previous: Manifest | undefined,
    /** Of the manifest's file, which only this run may replace. */
    readonly version: string | undefined,
    readonly journal: ReadonlySet<string>,
    readonly doubts: Set<string>,
  ) {
    this.listed = new Map((previous ? storedFilesOf(previous) : []).map((file) => [file.path, file.sha256]))
  }

  static async inspect(storage: Storage): Promise<Output> {
    const version = (await storage.stat(MANIFEST))?.version
    const [journal, doubts] = [await readPaths(storage, JOURNAL), await readPaths(storage, DOUBTS)]
    return new Output(storage, await readManifest(storage), version, journal, doubts)
  }

  get name(): string {
    return displayUri(this.storage.uri)
  }

  /** Whether this very file is in its place already. */
  async has({ path, bytes, sha256 }: StoredFile): Promise<boolean> {
    const vouched = this.listed.has(path) ? this.listed.get(path) === sha256 : isContentNamed(path)
    return vouched && !this.doubts.has(path) && (await this.storage.stat(path))?.size === bytes
  }

  /** Until the commit, a later run will not take these files on trust. */
  async doubt(paths: ReadonlyArray<string>): Promise<void> {
    for (const path of paths) this.doubts.add(path)
    await writePaths(this.storage, DOUBTS, this.doubts)
  }
}

const HARMLESS = /^(\.|lost\+found\/$|Thumbs\.db$|desktop\.ini$)/

/** Refuses a folder that holds other people's files and no sign of trajmill. */
export async function requireOwnFolder(storage: Storage): Promise<void> {
  const names = await storage.children("")
  if (names.includes(`${WORK}/`) || (await readManifest(storage))) return
  const refuse = (example: string) =>
    usageError(
      `${displayUri(storage.uri)} holds other files (${example}) and is not a trajmill dataset. Choose an empty or new folder.`,
    )
  for (const name of names.filter((name) => !HARMLESS.test(name))) {
    if (!name.endsWith("/")) throw refuse(name)
    for await (const { path } of storage.walk(name.slice(0, -1))) if (!isContentNamed(path)) throw refuse(path)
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

/** Takes an output folder for the scope, and clears what dead runs left half written. */
export const claimOutput = (storage: Storage, plans: ReadonlyArray<SourcePlan>) =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    const ownSource = usageError(`${displayUri(storage.uri)} is both a source and the output. Choose another --out.`)
    if (plans.some((plan) => plan.uri === storage.uri)) return yield* ownSource
    yield* attempt(() => requireOwnFolder(storage))
    const lock = yield* lockOutput(storage)
    for (const { uri } of plans.filter((plan) => plan.manifest)) {
      // The lock shows one folder under two names.
      if (yield* attempt(async () => (await storages.open(uri)).stat(lock))) return yield* ownSource
    }
    yield* attempt(() => removeTree(storage, TEMPORARY))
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
    return { output: yield* attempt(() => Output.inspect(storage)), requireLock }
  })
