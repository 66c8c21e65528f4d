import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { scratch } from "./watched-storage.ts"

let sources

/** Two versions of a tiny source, which differ in a row and share most images. No test may alter them. */
export const twoSources = () => (sources ??= writeTwoSources())

async function writeTwoSources() {
  const root = scratch("source")
  await writeSnapshot("openvistool", root)
  const lines = readFileSync(join(root, "data/table.jsonl"), "utf8").trim().split("\n")
  return [lines.slice(0, 2), lines.slice(1, 4)].map((some, version) => {
    const file = join(root, `data/version${version}.jsonl`)
    writeFileSync(file, some.join("\n"))
    return file
  })
}

const vouchedFiles = (hashes) => Object.entries(hashes).filter(([path]) => !/^(README|rejects|warnings)/.test(path))
/** Whether a folder has all that a dataset's manifest vouches for. Both are hashes by path. */
export const contains = (hashes, dataset) => vouchedFiles(dataset).every(([path, hash]) => hashes[path] === hash)
