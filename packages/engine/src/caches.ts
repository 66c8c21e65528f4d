import { tmpdir } from "node:os"
import { FileSystem } from "@effect/platform/FileSystem"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import { fileError } from "@trajmill/io/errors"
import { childUri } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { Cache } from "./cache.ts"
import { attempt } from "./errors.ts"
import { StorageAccess } from "./services.ts"

/** In an output folder. */
export const CACHE = ".trajmill/cache"

const cacheAt = (address: string, outputs?: ReadonlyArray<string>, answers?: string) =>
  Effect.flatMap(StorageAccess, (storages) =>
    attempt(async () => new Cache(await storages.open(await storages.resolve(address)), outputs, answers)),
  )

/** It keeps to a folder of its own, so that pruning never meets other files. */
export const namedCache = (folder: string, outputs?: ReadonlyArray<string>) =>
  Effect.flatMap(StorageAccess, (storages) => attempt(() => storages.resolve(folder))).pipe(
    Effect.map((uri) => childUri(uri, "trajmill-cache")),
    Effect.flatMap((uri) => cacheAt(uri, outputs, childUri(uri, "answers"))),
  )

/** Without `cacheDir`, the cache lies in the first of a run's outputs. */
export function cacheOf(cacheDir: string | undefined, outputs: ReadonlyArray<Storage>) {
  const uris = outputs.map(({ uri }) => uri)
  return cacheDir === undefined ? cacheAt(childUri(uris[0] as string, CACHE), uris) : namedCache(cacheDir, uris)
}

/** A cache that goes with the scope, for a run that writes no dataset. */
export const temporaryCache = Effect.flatMap(FileSystem, (files) =>
  files.makeTempDirectoryScoped({ prefix: "trajmill-" }),
).pipe(
  Effect.mapError((error) =>
    fileError(tmpdir(), `cannot hold temporary files (${error.description}). Set TMPDIR, or give --cache-dir.`),
  ),
  Effect.provide(NodeFileSystem.layer),
  Effect.flatMap((folder) => cacheAt(folder)),
)
