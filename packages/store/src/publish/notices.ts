import type { ExportSettings } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { inBytes } from "@trajmill/engine/amounts"
import type { Visibility } from "@trajmill/io/storage/hub/branch"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import type { Manifest } from "../manifest.ts"
import { hasImageColumns } from "./card/loading.ts"
import type { Dataset } from "./dataset.ts"
import type { Plan } from "./plan.ts"

// What a user should know before an upload that may take hours.

// From the Hub's "Storage limits".
const FREE_PRIVATE_BYTES = 100e9

const OTHER_EXPORT = "publish an export with --to canonical --media embed"

/** Of the same export with `--media embed`, if its target can embed. */
function embeddedColumnsOf({ target, options }: Manifest): Columns | undefined {
  const { mediaModes, tables } = exporterNamed(target)
  // The manifest's options hold the settings, but for those that come from the sources and the model.
  const vision = { ...DEFAULT_VISION, maxPixels: options.maxPixels }
  const settings = { ...options, media: "embed", sourceColumns: {}, vision } as ExportSettings
  return mediaModes.includes("embed") ? Object.values(tables)[0]?.columns(settings) : undefined
}

const holdsOnlyPaths = (column: ColumnType | undefined): boolean =>
  typeof column === "object" && "list" in column && column.list === "string"

function remedyFor({ manifest, hasVideos }: Dataset): string {
  const columns = embeddedColumnsOf(manifest) ?? {}
  if (!hasImageColumns({ ...manifest, tables: { columns } }))
    return `No --media changes that for this export. To show them, ${OTHER_EXPORT}.`
  const flags = manifest.format === "jsonl" ? "--media embed --format parquet" : "--media embed"
  if (!(hasVideos && holdsOnlyPaths(columns.videos))) return `To show them, convert with ${flags}.`
  return `This trainer reads videos only from files. To show the images, convert with ${flags} --exclude modality=video, or ${OTHER_EXPORT}.`
}

function aboutImages(dataset: Dataset, visibility: Visibility | undefined): string {
  const { mode } = dataset.manifest.media
  if (mode === "embed" && hasImageColumns(dataset.manifest)) {
    const caveat = visibility === "private" ? " A free account has no viewer for a private repository, though." : ""
    return `The rows hold their images, so the Hub will show them.${caveat}`
  }
  const why = mode === "embed" ? "since they are in no column of images" : "since the rows only name them"
  const loading = mode === "reference" ? "" : " The card shows how to load them."
  return `warning: the Hub will not show the images, ${why}.${loading} ${remedyFor(dataset)}`
}

export function noticesBeforeSending(
  name: string,
  dataset: Dataset,
  { storedBytes }: Plan,
  visibility: Visibility | undefined,
): string[] {
  const notices = dataset.hasImages ? [aboutImages(dataset, visibility)] : []
  if (dataset.lacksDefaultConfig) {
    const remedy = "Convert again to get one."
    notices.push(`warning: the card has no default config, so load_dataset will need a config's name. ${remedy}`)
  }
  if (visibility === "private" && storedBytes > FREE_PRIVATE_BYTES) {
    const problem = `${name} is private, and will store ${inBytes(storedBytes)}`
    const limit = `A free account refuses more than ${inBytes(FREE_PRIVATE_BYTES)} of private data`
    notices.push(`warning: ${problem}. ${limit}, so this upload needs a paid plan, or a public repository.`)
  }
  return notices
}
