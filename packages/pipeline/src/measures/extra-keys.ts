import { isObject } from "@trajmill/io/json/values"
import { extraOf } from "../expressions/variables.ts"
import { labelColumn } from "../table/columns.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

type Path = ReadonlyArray<string>

/** How far into a path a row's `extra` leads, and the keys that it has there in place of the next. */
export type Reach = readonly [depth: number, siblings: ReadonlyArray<string>]

export const MOST_SIBLINGS = 1000

function reachOf(extra: unknown, path: Path): Reach {
  let value = extra
  for (const [depth, key] of path.entries()) {
    if (!isObject(value)) return [depth, []]
    if (!Object.hasOwn(value, key)) return [depth, Object.keys(value).slice(0, MOST_SIBLINGS)]
    value = value[key]
  }
  return [path.length, []]
}

export const REACHES = labelColumn<ReadonlyArray<Reach>>("reaches into extra")

export const extraKeys: Measure<ReadonlyArray<Path>, ReadonlyArray<Reach>> = {
  name: "extra keys",
  version: 1,
  open: (paths) => (row) => {
    const extra: unknown = JSON.parse(extraOf(row.draft))
    return paths.map((path) => reachOf(extra, path))
  },
}

export const measureReaches = (paths: ReadonlyArray<Path>): Measuring =>
  measuring(extraKeys, { settings: paths, column: REACHES, reads: "text" })
