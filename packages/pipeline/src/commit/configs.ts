import type { Exporter, PartitionSummary } from "@trajmill/dialects/exporter"
import { groupBy, sumOf } from "@trajmill/engine/collections"

/** `datasets` loads a config of this name when none is asked for. */
const DEFAULT = "default"

/** What `load_dataset` can be asked for by name. Its partitions are all of one table. */
export interface Config {
  readonly name: string
  readonly partitions: ReadonlyArray<PartitionSummary>
}

export interface Configs {
  readonly all: ReadonlyArray<Config>
  /** One of `all`, unless the dataset is empty. */
  readonly byDefault: Config | undefined
}

const recordsIn = (configs: ReadonlyArray<Config>): number =>
  sumOf(configs, ({ partitions }) => sumOf(partitions, ({ rows }) => rows))

/** The first of them, if several are as large. */
const largest = (groups: ReadonlyArray<ReadonlyArray<Config>>): ReadonlyArray<Config> =>
  groups.reduce((most, group) => (recordsIn(group) > recordsIn(most) ? group : most), [])

/** The configs that together hold all rows of one kind, each once. */
function mainConfigs(configs: ReadonlyArray<Config>, exporter: Exporter, rowCount: number): ReadonlyArray<Config> {
  const byTable = Object.keys(exporter.tables).map((table) =>
    configs.filter(({ partitions }) => partitions[0]?.table === table),
  )
  if (!exporter.layout) return largest(byTable)
  // A dataset's own layout has its rows in the first table, and may have a file that repeats the others' rows.
  const [files = []] = byTable
  return recordsIn(files) > rowCount ? largest(files.map((file) => [file])) : files
}

/** A config for each partition's name. If several make up the main table, another one joins them as the default. */
export function configsOf(partitions: ReadonlyArray<PartitionSummary>, exporter: Exporter, rowCount: number): Configs {
  const named = Array.from(
    groupBy(partitions, ({ name }) => name),
    ([name, own]): Config => ({ name, partitions: own }),
  )
  const namedDefault = named.filter(({ name }) => name === DEFAULT)
  const main = namedDefault.length > 0 ? namedDefault : mainConfigs(named, exporter, rowCount)
  if (main.length <= 1) return { all: named, byDefault: main[0] }
  const joined: Config = { name: DEFAULT, partitions: main.flatMap((config) => config.partitions) }
  return { all: [joined, ...named], byDefault: joined }
}
