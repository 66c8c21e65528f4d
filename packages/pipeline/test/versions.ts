import { cpSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import { put } from "./inputs-support.ts"
import { scratch } from "./watched-storage.ts"

/**
 * Versions of a tiny source, which differ in a row and share most images. `edited` has the rows of `later` under the
 * file name of `earlier`, so in a dataset's own layout it replaces that file.
 */
export async function sourceVersions() {
  const [root, copy] = [scratch("source"), scratch("source")]
  await copySnapshot("openvistool", root)
  cpSync(root, copy, { recursive: true })
  const lines = readFileSync(join(root, "data/table.jsonl"), "utf8").trim().split("\n")
  const write = (folder, version, some) => put(join(folder, `data/version${version}.jsonl`), some.join("\n"))
  return {
    earlier: write(root, 0, lines.slice(0, 2)),
    later: write(root, 1, lines.slice(1, 4)),
    edited: write(copy, 0, lines.slice(1, 4)),
  }
}

const vouchedFiles = (hashes) =>
  Object.entries(hashes).filter(([path]) => !/^(README|rejects|warnings|filtered)/.test(path))
/** Whether a folder has all that a dataset's manifest vouches for. Both are hashes by path. */
export const contains = (hashes, dataset) => vouchedFiles(dataset).every(([path, hash]) => hashes[path] === hash)
