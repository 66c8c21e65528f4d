import type { ExportSummary } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { inBytes } from "@trajmill/engine/amounts"
import { groupBy } from "@trajmill/engine/collections"
import { widestColumns } from "@trajmill/io/json/inferred"
import { SPREAD } from "@trajmill/io/json/write"
import { cardFeatures } from "@trajmill/io/tables/features"
import { literalPattern } from "@trajmill/store/layout"
import type { Manifest, RowCounts } from "@trajmill/store/manifest"
import { markdownTable, markdownText } from "@trajmill/store/markdown"
import { stringify } from "yaml"
import type { Table } from "../table/table.ts"
import { type Config, type Configs, configsOf } from "./configs.ts"
import { hubLabelsOf } from "./hub-labels.ts"

const dataFilesOf = ({ partitions }: Config) =>
  Array.from(
    groupBy(partitions, ({ split }) => split),
    ([split, own]) => ({ split, path: own.flatMap(({ files }) => files.map(literalPattern)) }),
  )

function frontMatter(manifest: Manifest, configs: Configs, written: Table): string {
  // JSONL and tar state no types, and `datasets` would guess them from the first rows, whose lists may be empty.
  const features = configs.all.flatMap(({ name, partitions }) => {
    const found = widestColumns(partitions.map((partition) => partition.found))
    const columns = { ...manifest.tables[partitions[0]?.table ?? ""], ...found }
    const declared = ["jsonl", "tar"].includes(manifest.format) && !JSON.stringify(columns).includes(`"${SPREAD}"`)
    return declared ? [{ config_name: name, features: cardFeatures(columns) }] : []
  })
  const matter = {
    ...hubLabelsOf(manifest, written),
    configs: configs.all.map((config) => ({
      config_name: config.name,
      default: config === configs.byDefault || undefined,
      data_files: dataFilesOf(config),
    })),
    dataset_info: features.length > 0 ? features : undefined,
  }
  // Its readers know YAML 1.1, in which `no` and `1_000` are not text.
  return stringify(matter, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false })
}

function aboutDefault({ all, byDefault }: Configs): string[] {
  if (all.length < 2 || !byDefault) return []
  const names = new Set(byDefault.partitions.map(({ name }) => markdownText(name)))
  return [`When no config is named, \`load_dataset\` gives the rows of ${[...names].join(", ")}.`]
}

const countsSection = (title: string, head: string, counts: Readonly<Record<string, number>>) =>
  Object.keys(counts).length > 0 ? [`## ${title}`, markdownTable([head, "Rows"], Object.entries(counts))] : []

export function cardOf(manifest: Manifest, { partitions }: ExportSummary, usage: string, written: Table): string {
  const { rows, media, sources } = manifest
  const configs = configsOf(partitions, exporterNamed(manifest.target), rows.written + (rows.repeated ?? 0))
  const reshaping = [rows, ...(manifest.steps ?? [])].some(({ added, merged }) => added || merged)
    ? ["Added", "Merged"]
    : []
  const reshapedIn = ({ added = 0, merged = 0 }: Pick<RowCounts, "added" | "merged">): number[] =>
    reshaping.length > 0 ? [added, merged] : []
  const sections = [
    `---\n${frontMatter(manifest, configs, written)}---`,
    `# ${sources.map(({ name }) => markdownText(name)).join(", ")}`,
    `${markdownText(rows.written)} rows in the ${manifest.target} format, written by trajmill${rows.repeated ? `, and ${markdownText(rows.repeated)} extra copies of them` : ""}. They use ${markdownText(media.distinct)} distinct media items (${inBytes(media.distinctBytes)}). \`manifest.json\` lists each shard with its checksum, and \`rejects.jsonl\` and \`filtered.jsonl\` each row that was left out, with the reason.`,
    "## Use",
    usage,
    "## Configs",
    ...aboutDefault(configs),
    markdownTable(
      ["Config", "Split", "Records", "Files"],
      partitions.map(({ name, split, rows, files }) => [name, split, rows, files.length]),
    ),
    "## Sources",
    markdownTable(
      ["Source", "Read as", "Read", "Written", "Rejected", "Filtered", ...reshaping],
      sources.map(({ name, dialect, revision, rows }) => [
        revision ? `${name} at ${revision}` : name,
        dialect,
        rows.read,
        rows.written,
        rows.rejected,
        rows.filtered,
        ...reshapedIn(rows),
      ]),
    ),
    "## Licences",
    "A row keeps the licence of its source. Where that is unknown, see the source's own terms before you use it.",
    markdownTable(
      ["Source", "Licence", "Rows"],
      sources.flatMap(({ name, licences }) => Object.entries(licences).map((entry) => [name, ...entry])),
    ),
    ...(manifest.steps
      ? [
          "## Steps",
          markdownTable(
            ["Step", "Rows", "Changed", "Filtered", "Rejected", ...reshaping],
            manifest.steps.map(({ step, rows, changed, filtered, rejected, ...more }) => [
              step,
              rows,
              changed,
              filtered,
              rejected,
              ...reshapedIn(more),
            ]),
          ),
        ]
      : []),
    ...countsSection("Filtered rows", "Reason", manifest.filtered),
    ...countsSection("Changes for this format", "Change", manifest.changes),
  ]
  return `${sections.join("\n\n")}\n`
}
