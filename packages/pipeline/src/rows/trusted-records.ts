import { unlessUnreadable } from "@trajmill/engine/errors"
import { isObject } from "@trajmill/io/json/values"
import { recordsOf } from "@trajmill/io/open/containers"
import type { Storage } from "@trajmill/io/storage/storage"
import { isNewer, withSource } from "@trajmill/io/storage/storage"
import { UNTRUSTED_FILES, WARNINGS } from "@trajmill/store/layout"
import type { Manifest } from "@trajmill/store/manifest"
import { MANIFEST } from "@trajmill/store/manifest"
import { readPaths } from "@trajmill/store/path-lists"

/** Says whether a row of our own output records all that reading one of its loose media files would show. */
export type Trust = (id: string, version: string) => boolean

/** Only the warnings say which images are rotated, so those rows' media is read. So is a file that has been edited. */
export async function trustIn(storage: Storage, manifest: Manifest): Promise<Trust | undefined> {
  const expected = manifest.findings["image-rotated"] ?? 0
  const rotated = new Set<unknown>()
  const readWarnings = () =>
    withSource(storage, WARNINGS, async (source) => {
      for await (const { value } of recordsOf(source, "jsonl"))
        if (isObject(value) && value.code === "image-rotated") rotated.add(value.id)
    })
  if (expected > 0) await unlessUnreadable(readWarnings)
  // `verify --repair` has found damage, or the warnings were edited.
  if ((await readPaths(storage, UNTRUSTED_FILES)).size > 0 || rotated.size !== expected) return undefined
  const published = (await storage.stat(MANIFEST))?.version
  // A copy that a mix made has no warnings of its own.
  const isRotated = (id: string) => expected > 0 && (rotated.has(id) || rotated.has(id.replace(/#\d+$/, "")))
  return (id, version) => version !== "" && !isNewer(version, published) && !isRotated(id)
}
