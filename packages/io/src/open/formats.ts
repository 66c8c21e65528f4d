import type { TableFormat } from "../tables/format.ts"

const FORMATS = {
  parquet: async () => (await import("../parquet/write.ts")).parquetFormat,
  jsonl: async () => (await import("../json/write.ts")).jsonlFormat,
  arrow: async () => (await import("../arrow/write.ts")).arrowFormat,
  tar: async () => (await import("../tar/write.ts")).tarFormat,
} satisfies Record<string, () => Promise<TableFormat>>

export type FormatName = keyof typeof FORMATS
export const FORMAT_NAMES = Object.keys(FORMATS) as [FormatName, ...FormatName[]]

export const loadFormat = (name: FormatName): Promise<TableFormat> => FORMATS[name]()
