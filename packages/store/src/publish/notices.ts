import type { ExportSettings } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { inBytes } from "@trajmill/engine/amounts"
import type { Visibility } from "@trajmill/io/storage/hub/branch"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import type { Manifest } from "../manifest.ts"
import { hasImageColumn, mainColumnsOf } from "./card/loading.ts"
import type { Dataset } from "./dataset.ts"
import type { Plan } from "./plan.ts"

// What a user should know before an upload that may take hours.

// From the Hub's "Storage limits".
const FREE_PRIVATE_BYTES = 100e9

/** Whether the same export with `--media embed` would have a column that the Hub shows. */
function embeddingWouldShow({ target, options }: Manifest): boolean {
  const { mediaModes, tables } = exporterNamed(target)
  // The manifest's options hold the settings, but for those that come from the sources and the model.
  const vision = { ...DEFAULT_VISION, maxPixels: options.maxPixels }
  const settings = { ...options, media: "embed", sourceColumns: {}, vision } as ExportSettings
  return mediaModes.includes("embed") && hasImageColumn(Object.values(tables)[0]?.columns(settings))
}

function remedyFor({ manifest, hasVideos }: Dataset): string {
  if (!embeddingWouldShow(manifest))
    return "No --media changes that for this export. To show them, publish one with --to canonical --media embed."
  const flags = manifest.format === "jsonl" ? "--media embed --format parquet" : "--media embed"
  const losesVideos = hasVideos && exporterNamed(manifest.target).trainer !== undefined
  const caveat = losesVideos ? " That rejects any row whose video the trainer reads only from files." : ""
  return `To show them, convert with ${flags}.${caveat}`
}

function aboutImages(dataset: Dataset, visibility: Visibility | undefined): string {
  const { mode } = dataset.manifest.media
  if (mode === "embed" && hasImageColumn(mainColumnsOf(dataset.manifest))) {
    const caveat = visibility === "private" ? " A free account has no viewer for a private repository, though." : ""
    return `The rows hold their images, so the Hub will show them.${caveat}`
  }
  const why = mode === "embed" ? "since they are in no column of images" : "since the rows only name them"
  const loading = mode === "reference" ? "" : " The card's code will load them."
  return `warning: the Hub will not show the images, ${why}.${loading} ${remedyFor(dataset)}`
}

export function noticesBeforeSending(
  name: string,
  dataset: Dataset,
  { storedBytes }: Plan,
  visibility: Visibility | undefined,
): string[] {
  const notices = dataset.hasImages ? [aboutImages(dataset, visibility)] : []
  if (visibility === "private" && storedBytes > FREE_PRIVATE_BYTES) {
    const problem = `${name} is private, and will store ${inBytes(storedBytes)}`
    const limit = `A free account refuses more than ${inBytes(FREE_PRIVATE_BYTES)} of private data`
    notices.push(`warning: ${problem}. ${limit}, so this upload needs a paid plan, or a public repository.`)
  }
  return notices
}
