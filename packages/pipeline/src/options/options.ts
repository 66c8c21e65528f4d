import { Mapping } from "@trajmill/dialects/mapping"
import { DIALECTS } from "@trajmill/dialects/registry/dialects"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { FORMAT_NAMES } from "@trajmill/io/open/formats"
import * as Schema from "effect/Schema"
import { GivenSteps } from "../steps/given.ts"
import {
  ByteSize,
  byName,
  Count,
  choice,
  fieldsOf,
  listOf,
  type OptionTable,
  Path,
  PositiveCount,
  RejectBudget,
} from "../values/values.ts"
import { PREDICATE_FIELDS, SELECTION_OPTIONS } from "./selection.ts"

// One table gives the flags, the keys of a recipe and the library's options.

const targets = EXPORTERS.map((target) => target.name)
const dialects = DIALECTS.map((dialect) => dialect.name)

const HostAndPort = Schema.String.pipe(
  Schema.filter(
    (address) =>
      (/^([\w.-]+|\[[\da-f:.]+\]):\d{1,5}$/i.test(address) && URL.canParse(`grpc://${address}`)) ||
      "must be HOST:PORT, as in localhost:7233.",
  ),
)

/** How sources are read. */
export const INGEST_OPTIONS = {
  from: {
    schema: choice(dialects),
    form: "value",
    value: "DIALECT",
    help: `read every file as this dialect, in place of detecting one: ${dialects.join(", ")}`,
  },
  read: {
    schema: byName(Schema.Union(Path, Mapping)),
    form: "pairs",
    value: "NAME=FILE",
    help: "read a source with a YAML mapping of its keys, or with a Python or JavaScript script",
  },
  mediaRoot: {
    schema: byName(listOf(Path)),
    form: "pairs",
    value: "NAME=PATH",
    help: "another folder in which a source's media may lie",
  },
  checkMedia: {
    schema: choice(["structure", "decode"]),
    form: "value",
    value: "CHECK",
    help: "how to check media files: structure (default), or decode, which reads every pixel",
  },
  maxRejects: {
    schema: RejectBudget,
    form: "value",
    value: "N|P%",
    help: "rows that each source may lose before the run fails (default: 1%)",
  },
  expectRows: {
    schema: byName(Count),
    form: "pairs",
    value: "NAME=N",
    help: "fail unless the source has exactly this many rows",
  },
  workers: {
    schema: PositiveCount,
    form: "value",
    value: "N",
    help: "threads to use (default: as many as the cores and memory allow)",
  },
  cluster: {
    schema: HostAndPort,
    form: "value",
    value: "HOST:PORT",
    help: "run the work on the workers of this Temporal server",
  },
  cacheDir: {
    schema: Path,
    form: "value",
    value: "DIR",
    help: "where finished work is remembered (default: .trajmill in the output)",
  },
} satisfies OptionTable

/** How rows are changed. */
export const TRANSFORM_OPTIONS = {
  transform: {
    schema: GivenSteps,
    form: "repeated",
    value: "FILE",
    help: "change each row with a Python or JavaScript script, or with a YAML list of steps",
  },
} satisfies OptionTable

/** A recipe can also give this for all its exports. */
export const LINK_OPTIONS = {
  link: {
    schema: choice(["copy", "clone", "hard"]),
    form: "value",
    value: "HOW",
    help: "how to store media that is already a file: copy, clone (default; copies if the disk cannot clone) or hard (a hard link)",
  },
} satisfies OptionTable

/** A recipe can also give this for all its exports. */
export const SIZE_GATE_OPTIONS = {
  minRows: {
    schema: Count,
    form: "value",
    value: "N",
    help: "fail, and keep the old dataset, if fewer rows would be written (default: 1)",
  },
} satisfies OptionTable

/** What is written. */
export const WRITING_OPTIONS = {
  to: { schema: choice(targets), form: "value", value: "TARGET", help: `${targets.join(", ")} (default: canonical)` },
  format: {
    schema: choice(FORMAT_NAMES),
    form: "value",
    value: "FORMAT",
    help: `${FORMAT_NAMES.join(", ")} (default: parquet for most targets)`,
  },
  splitBy: {
    schema: listOf(choice(["source", "domain", "modality", "none"])),
    form: "list",
    value: "KEYS",
    help: "the folders to make: by source (default), domain or modality, by several of these, or none",
  },
  shardSize: {
    schema: ByteSize,
    form: "value",
    value: "SIZE",
    help: "the most that a shard holds, before compression (default: 500MB)",
  },
  media: {
    schema: choice(["files", "embed", "pack", "reference"]),
    form: "value",
    value: "MODE",
    help: "where media goes: files, embed, pack or reference (default: files for most targets)",
  },
  ...LINK_OPTIONS,
  mediaPrefix: {
    schema: Path,
    form: "value",
    value: "PATH",
    help: "write media paths under the place where the output will be mounted",
  },
  frames: {
    schema: choice(["all", "targets", "none"]),
    form: "value",
    value: "WHICH",
    help: "a video's frames to store: all (default), targets (those that the judge needs) or none",
  },
  perStep: {
    schema: Schema.Boolean,
    form: "switch",
    help: "write a record for each assistant turn, with the earlier turns as its context",
  },
  literalTags: {
    schema: choice(["respell", "reject"]),
    form: "value",
    value: "ACTION",
    help: "for text that a trainer would take for a media slot: respell (default) or reject",
  },
  ...SIZE_GATE_OPTIONS,
} satisfies OptionTable

export const EXPORT_OPTIONS = { ...WRITING_OPTIONS, ...TRANSFORM_OPTIONS, ...SELECTION_OPTIONS }

export const Sources = listOf(Path).pipe(Schema.filter((sources) => sources.length > 0 || "names no source."))

export const IngestOptions = Schema.Struct({ sources: Sources, ...fieldsOf(INGEST_OPTIONS) })
export type IngestOptions = typeof IngestOptions.Type

export const ExportOptions = Schema.Struct({ ...fieldsOf(EXPORT_OPTIONS), ...PREDICATE_FIELDS })
export type ExportOptions = typeof ExportOptions.Type

export const ValidateOptions = Schema.Struct({ ...IngestOptions.fields, ...ExportOptions.fields })
export type ValidateOptions = typeof ValidateOptions.Type

export const ConvertOptions = Schema.Struct({ ...ValidateOptions.fields, out: Path })
export type ConvertOptions = typeof ConvertOptions.Type
