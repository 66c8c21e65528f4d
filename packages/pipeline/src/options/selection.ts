import { DEFAULT_FAMILY } from "@trajmill/model/families/families"
import type { Trajectory } from "@trajmill/model/trajectory"
import * as Schema from "effect/Schema"
import { Amount, CountRange, Label, Pixels, SampleSize, Share, Uses, Weight } from "../values/selection-values.ts"
import { byName, Count, choice, fieldsOf, listOf, type OptionTable, Path, PositiveCount } from "../values/values.ts"
import { FAMILY_NAMES, ModelName } from "./model.ts"

// The options that choose rows. They are part of an export's options.

const labels = (help: string) => ({ schema: listOf(Label), form: "list", value: "NAMES", help }) as const
const range = (help: string) => ({ schema: CountRange, form: "value", value: "RANGE", help }) as const
const amount = (help: string) => ({ schema: Amount, form: "value", value: "N", help }) as const
const pixels = (help: string) => ({ schema: Pixels, form: "value", value: "N", help }) as const
const flag = (help: string) => ({ schema: Schema.Boolean, form: "switch", help }) as const

export const FILTER_OPTIONS = {
  source: labels("keep rows of these sources"),
  domain: labels("keep rows of these domains"),
  modality: labels("keep rows that are text, single_image, multi_image or video"),
  kind: labels("keep rows that are a trajectory, a task or a pair"),
  tool: labels("keep rows that call any of these tools"),
  finding: labels("keep rows with any of these warnings"),
  onlyLicence: labels("keep rows under these licences (unknown for none)"),
  onlySplit: labels("keep rows of these splits, such as train"),
  exclude: {
    schema: byName(listOf(Label)),
    form: "pair-list",
    value: "KEY=NAMES",
    help: "leave out rows by source, domain, modality, kind, tool, finding, licence or split",
  },
  calls: range("keep rows with this many tool calls, as 2, 1..3, 2.. or ..4"),
  turns: range("keep rows with this many messages"),
  images: range("keep rows with this many images, not counting a video's frames"),
  licence: {
    schema: byName(Label),
    form: "pair-list",
    value: "SOURCE[/DOMAIN]=SPDX",
    help: "record the licence that you have established for these rows",
  },
  commercial: flag("leave out rows whose licence is non-commercial or unknown"),
  checkCrops: flag("compare each box with the crop that its tool returned, and warn where they differ"),
  limit: amount("keep the first N rows that pass"),
  sample: { schema: SampleSize, form: "value", value: "N|P%", help: "keep a random N rows, or a share of them" },
} satisfies OptionTable

const Expression = Schema.NonEmptyString.annotations({
  message: () => "must be an expression, such as judge.score >= 0.7.",
})
const files = (help: string) => ({ schema: listOf(Path), form: "repeated", value: "FILE", help }) as const

export const CHOICE_OPTIONS = {
  excludeIds: files("leave out the rows that a list of ids names, or that the viewer's marks call bad"),
  onlyIds: files("keep only the rows that a list of ids names, or that the viewer's marks call good"),
  join: {
    schema: byName(Schema.Union(Path, Schema.Struct({ file: Path, on: Schema.optional(Expression) }))),
    form: "pairs",
    value: "NAME=FILE",
    help: "a CSV, TSV, JSONL or Parquet table with an id column, which expressions see as NAME.column",
  },
  where: {
    schema: listOf(Expression),
    form: "repeated",
    value: "EXPRESSION",
    help: "keep the rows for which this CEL expression is true",
  },
  bestOf: {
    schema: Schema.Struct({ group: Expression, by: Expression, keep: Schema.optional(PositiveCount) }),
    form: "record",
    value: "group=EXPR,by=EXPR[,keep=N]",
    help: "keep the row with the highest `by` in each group, or the N highest",
  },
} satisfies OptionTable

export const COLUMN_OPTIONS = {
  columns: {
    schema: byName(Schema.Unknown),
    form: "json-pairs",
    value: "NAME=VALUE",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: users write it so.
    help: "add a column to a trainer's rows; a dotted path nests it, and ${…} is an expression",
  },
} satisfies OptionTable

export const LENGTH_OPTIONS = {
  maxTokens: amount("leave out rows with more tokens, of text and vision together"),
  minTokens: amount("leave out rows with fewer tokens"),
  tokenizer: {
    schema: Path,
    form: "value",
    value: "FILE",
    help: "a tokenizer.json, or its folder, to count text with (default: an estimate)",
  },
  visionModel: {
    schema: ModelName,
    form: "value",
    value: "MODEL",
    help: `the model to train: its name on the Hub, or one of ${FAMILY_NAMES.join(", ")} (default: ${DEFAULT_FAMILY.name})`,
  },
  maxPixels: pixels("the trainer's max_pixels for an image"),
  maxFramePixels: pixels("the trainer's max_pixels for a frame of a video"),
} satisfies OptionTable

export const OVERLAP_OPTIONS = {
  dedupRows: flag("leave out rows that repeat an earlier row's conversation and media"),
  nearDuplicates: flag(
    "also find resized and re-encoded copies of the images that rows ask about, by decoding them all",
  ),
  holdout: {
    schema: byName(Share),
    form: "pair-list",
    value: "NAME=P%",
    help: "hold out a split, as test=20%; rows whose prompts share an image or video go to the same split",
  },
  holdoutSeed: { schema: Count, form: "value", value: "N", help: "draw another holdout (default: 0)" },
  decontaminate: {
    schema: listOf(Path),
    form: "repeated",
    value: "BENCHMARK",
    help: "leave out rows that match a benchmark, which is a source or a folder of images",
  },
  matchBy: {
    schema: listOf(choice(["image", "question"])),
    form: "list",
    value: "WHAT",
    help: "what to compare with a benchmark: image, question or both (default)",
  },
  contaminated: {
    schema: choice(["drop", "list"]),
    form: "value",
    value: "ACTION",
    help: "for rows that match a benchmark: drop (default), or only list",
  },
} satisfies OptionTable

export const MIX_OPTIONS = {
  mix: {
    schema: byName(Weight),
    form: "pair-list",
    value: "NAME=WEIGHT",
    help: "mix the train split; a NAME is a SOURCE, a DOMAIN or SOURCE/DOMAIN",
  },
  mixBy: {
    schema: choice(["rows", "tokens", "loss-tokens"]),
    form: "value",
    value: "UNIT",
    help: "what the weights and the total count: rows (default), tokens, or loss-tokens (only the tokens that carry loss)",
  },
  mixTotal: amount("the size of the mix, as 5000 or 80M (default: the largest that the weights allow)"),
  mixRepeat: { schema: Uses, form: "value", value: "N", help: "use a row up to N times (default: 1)" },
  shuffle: flag("write rows in a random order"),
  seed: { schema: Count, form: "value", value: "N", help: "for --sample, --mix and --shuffle (default: 0)" },
} satisfies OptionTable

export const SELECTION_OPTIONS = {
  ...FILTER_OPTIONS,
  ...CHOICE_OPTIONS,
  ...COLUMN_OPTIONS,
  ...LENGTH_OPTIONS,
  ...OVERLAP_OPTIONS,
  ...MIX_OPTIONS,
}

export type Predicate = (row: Trajectory) => boolean | Promise<boolean>

const Predicate = Schema.declare((value): value is Predicate => typeof value === "function")

/** The library's `where` may also be a function. */
export const PREDICATE_FIELDS = {
  where: Schema.optional(
    Schema.Union(Predicate, CHOICE_OPTIONS.where.schema).annotations({
      message: () => ({ message: "is neither an expression nor a function.", override: true }),
    }),
  ),
}

const SelectionOptions = Schema.Struct({ ...fieldsOf(SELECTION_OPTIONS), ...PREDICATE_FIELDS })
export type SelectionOptions = typeof SelectionOptions.Type
