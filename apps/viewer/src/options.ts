import { INGEST_OPTIONS, Sources, TRANSFORM_OPTIONS, WRITING_OPTIONS } from "@trajmill/pipeline/options/options"
import { FILTER_OPTIONS, LENGTH_OPTIONS } from "@trajmill/pipeline/options/selection"
import { fieldsOf, type OptionTable, Path, written } from "@trajmill/pipeline/values/values"
import * as Schema from "effect/Schema"

export const DEFAULT_PORT = 4780
export const DEFAULT_SAMPLE_ROWS = 200

const { from, read, mediaRoot, checkMedia, workers, cacheDir } = INGEST_OPTIONS

/** Nothing is written, so there is no gate to pass. */
const READING = {
  from,
  read,
  mediaRoot,
  checkMedia,
  ...TRANSFORM_OPTIONS,
  workers,
  cacheDir: { ...cacheDir, help: "use the work that `convert` has left in this cache" },
} satisfies OptionTable

export const STATS_OPTIONS = {
  skipMedia: { schema: Schema.Boolean, form: "switch", help: "read no media files of raw sources" },
  readRows: {
    schema: Schema.Boolean,
    form: "switch",
    help: "read the rows of trajmill's own datasets too, to show what steps they need",
  },
  ...READING,
} satisfies OptionTable

export const VIEW_OPTIONS = {
  port: {
    schema: written("a port from 0 to 65535", (text) =>
      /^\d+$/.test(text) && Number(text) < 65536 ? Number(text) : undefined,
    ),
    form: "value",
    value: "N",
    help: `the port to listen on, or 0 for any free port (default: ${DEFAULT_PORT}, or any if that is taken)`,
  },
  marks: {
    schema: Path,
    form: "value",
    value: "FILE",
    help: "mark rows as good or bad in this file, which --exclude-ids and --only-ids read",
  },
  export: {
    schema: Path,
    form: "value",
    value: "OUT",
    help: "which export of the recipe to show, by its out path (default: the first)",
  },
  sample: {
    ...FILTER_OPTIONS.sample,
    help: `run the steps until so many rows are kept (default: ${DEFAULT_SAMPLE_ROWS} for a recipe, all for --transform)`,
  },
  readMedia: {
    schema: Schema.Boolean,
    form: "switch",
    help: "read all media of raw sources in the background, however much it is",
  },
  ...READING,
} satisfies OptionTable

/** With any of these, `stats` reads the rows, and reports their tokens in parts. */
export const TOKEN_OPTIONS = {
  for: {
    ...WRITING_OPTIONS.to,
    help: "count the rows that this target takes, and the tokens that its trainer trains on",
  },
  perStep: { ...WRITING_OPTIONS.perStep, help: "count as if each assistant turn were a record of its own" },
  ...LENGTH_OPTIONS,
} satisfies OptionTable

export const StatsOptions = Schema.Struct({ sources: Sources, ...fieldsOf(STATS_OPTIONS), ...fieldsOf(TOKEN_OPTIONS) })
export type StatsOptions = typeof StatsOptions.Type

export const ViewOptions = Schema.Struct({ sources: Sources, ...fieldsOf(VIEW_OPTIONS) })
export type ViewOptions = typeof ViewOptions.Type
