import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { inBytes } from "@trajmill/engine/amounts"
import { getOrAdd } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { counted } from "@trajmill/model/finding"
import { type Manifest, type StoredFile, storedFilesOf } from "../manifest.ts"

// From the Hub's "Storage limits".
const MOST_FILES = 100_000
const MOST_IN_FOLDER = 10_000
const LARGEST_FILE_BYTES = 500e9

/** The limit that a repository with these files would break. */
function excessOf(paths: ReadonlyArray<string>): string | undefined {
  const takes = (most: number) => `and the Hub takes ${most.toLocaleString("en-US")}`
  if (paths.length > MOST_FILES) return `${counted(paths.length, "file")}, ${takes(MOST_FILES)}`
  const folders = new Map<string, Set<string>>()
  for (const path of paths) {
    let folder = ""
    for (const name of path.split("/")) {
      getOrAdd(folders, folder, () => new Set<string>()).add(name)
      folder += `${name}/`
    }
  }
  const [folder, names] = [...folders].find(([, names]) => names.size > MOST_IN_FOLDER) ?? []
  return (
    names && `${counted(names.size, "name")} in ${folder || "its top folder"}, ${takes(MOST_IN_FOLDER)} in a folder`
  )
}

function remedyFor(manifest: Manifest) {
  const withoutLooseMedia = storedFilesOf(manifest).map(({ path }) => path)
  if (manifest.media.mode !== "files" || excessOf(withoutLooseMedia))
    return "Convert it with a larger --shard-size, or with fewer keys in --split-by."
  const modes = exporterNamed(manifest.target).mediaModes.filter((mode) => mode === "embed" || mode === "pack")
  return modes.length > 0
    ? `Convert it with ${modes.map((mode) => `--media ${mode}`).join(" or ")}, which needs no file for each item.`
    : `--to ${manifest.target} needs a file for each media item, so publish --to canonical --media pack, and convert from that.`
}

/** `beside` are the repository's other files. Those of the previous dataset stay until the new one is whole. */
export function requireWithinLimits(
  name: string,
  manifest: Manifest,
  files: ReadonlyArray<StoredFile>,
  beside: ReadonlyArray<string>,
): void {
  const huge = files.find(({ bytes }) => bytes > LARGEST_FILE_BYTES)
  if (huge) {
    const limit = `the Hub takes ${inBytes(LARGEST_FILE_BYTES)} in a file`
    throw usageError(`${huge.path} has ${inBytes(huge.bytes)}, and ${limit}. Convert with a smaller --shard-size.`)
  }
  const own = files.map(({ path }) => path)
  const alone = excessOf(own)
  if (alone) throw usageError(`${name} would have ${alone}. ${remedyFor(manifest)}`)
  const together = excessOf([...own, ...beside])
  if (together) {
    const others = `${counted(beside.length, "other file")} there`
    throw usageError(
      `With the ${others}, ${name} would have ${together}. ${remedyFor(manifest)} Or choose a new repository.`,
    )
  }
}
