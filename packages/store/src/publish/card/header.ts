import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { parse } from "yaml"
import { literalPattern } from "../../layout.ts"
import type { Manifest } from "../../manifest.ts"

const FRONT_MATTER = /^---\n([\s\S]*?)\n---$/m

const DataFiles = Schema.Struct({ split: Schema.String, path: Schema.Array(Schema.String) })
const Config = Schema.Struct({
  config_name: Schema.String,
  default: Schema.optional(Schema.Boolean),
  data_files: Schema.NonEmptyArray(DataFiles),
})
const Header = Schema.Struct({
  configs: Schema.NonEmptyArray(Config),
  dataset_info: Schema.optional(Schema.Unknown),
  tags: Schema.optional(Schema.Array(Schema.String)),
})
export type Header = typeof Header.Type

/** Undefined for a dataset with no rows, and for a card that someone has rewritten in another form. */
export function headerOf(card: string): Header | undefined {
  const matter = Either.try((): unknown => parse(FRONT_MATTER.exec(card)?.[1] ?? "", { version: "1.1" }))
  return Option.getOrUndefined(Schema.decodeUnknownOption(Header)(Either.getOrUndefined(matter)))
}

/** The rows that a card's first lines of code load. */
export interface FirstRows {
  /** Set if the card has no default config. */
  readonly config: string | undefined
  readonly split: string
  readonly files: ReadonlyArray<string>
  /** Whether the card states the types of the columns. */
  readonly hasFeatures: boolean
}

export const defaultConfigOf = ({ configs }: Header): typeof Config.Type | undefined =>
  configs.find((config) => config.default || config.config_name === "default")

export function firstRowsOf(header: Header, manifest: Manifest): FirstRows {
  const { configs, dataset_info } = header
  const byDefault = defaultConfigOf(header)
  const { config_name, data_files } = byDefault ?? configs[0]
  const { split, path } = data_files.find(({ split }) => split === "train") ?? data_files[0]
  const patterns = new Set(path)
  return {
    config: byDefault ? undefined : config_name,
    split,
    files: manifest.shards.map((shard) => shard.path).filter((file) => patterns.has(literalPattern(file))),
    hasFeatures: dataset_info !== undefined,
  }
}
