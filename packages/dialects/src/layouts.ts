import type { Placement, RowLabels } from "./exporter.ts"

/** For a dataset's own layout: each row goes back to its place in each file that held it. */
export const placeAsRead =
  (dialect: string, locate: (name: string, file: string, row: RowLabels) => Omit<Placement, "order">) =>
  (row: RowLabels) =>
    row.dialect === dialect
      ? row.positions.map(({ file, row: order }) => ({ ...locate(stemOf(file), file, row), order }))
      : { filtered: "other-dataset" }

/** A file's name without its folder and extensions. */
export const stemOf = (file: string): string =>
  file
    .slice(file.lastIndexOf("/") + 1)
    .replace(/(?<=.)(\.(jsonl?|ndjson|parquet|pq|arrows?|feather|ipc|[ct]sv|tar|tgz))?(\.gz|\.gzip)?$/i, "")

export const layoutUsage = (title: string) => () =>
  `The files have the published layout of ${title}, so tools written for that dataset read them as they are.`
