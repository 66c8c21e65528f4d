import type { Columns } from "./columns.ts"
import { featuresJson } from "./features.ts"

// What an Arrow schema says beyond its types, whether it heads an Arrow file or lies in a Parquet footer.

export type Metadata = ReadonlyArray<readonly [key: string, value: string]>

/** Makes a field of text one of JSON. */
export const JSON_EXTENSION: Metadata = [
  ["ARROW:extension:name", "arrow.json"],
  ["ARROW:extension:metadata", ""],
]

export const schemaMetadata = (columns: Columns): Metadata => [["huggingface", featuresJson(columns)]]
