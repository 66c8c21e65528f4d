import { groupBy, sumOf } from "@trajmill/engine/collections"
import { counted } from "@trajmill/model/finding"
import type { DomainTokens, SelectionLists, SelectionReport } from "@trajmill/pipeline/operations/report"
import { columns, figure, oneLine } from "./text.ts"

const EXAMPLES = 10

const percent = (share: number) => `${share.toFixed(1)}%`.padStart(6)
const table = (rows: ReadonlyArray<ReadonlyArray<string | number>>) => (rows.length > 1 ? ["", ...columns(rows)] : [])

/** Labelled lines, to go among those of a summary. */
export function selectionLines({
  licences,
  tokens,
  nearDuplicates,
  benchmarks = [],
  holdout,
  files = [],
  bestOf,
}: SelectionReport = {}) {
  const lines: [string, string][] = []
  for (const { option, file, ids, unmatched } of files)
    lines.push([
      option.slice(2),
      `${file} has ${counted(ids, "id")}${unmatched > 0 ? `; no row has ${figure(unmatched)} of them` : ""}`,
    ])
  if (bestOf)
    lines.push([
      "best-of",
      `${counted(bestOf.groups, "group")}; the largest has ${counted(bestOf.largestGroup, "row")}`,
    ])
  if (licences) {
    const counts = Object.entries(licences).map(([licence, rows]) => `${licence} ${figure(rows)}`)
    lines.push(["licences", counts.join(", ") || "none"])
  }
  if (tokens) {
    const text = `${figure(tokens.text)} of text${tokens.estimated ? " (an estimate; --tokenizer counts them)" : ""}`
    const vision = `${figure(tokens.vision)} of vision (${tokens.visionModel})`
    lines.push(["tokens", `${text}, ${vision}; the longest row has ${figure(tokens.longest)}`])
  }
  if (nearDuplicates) {
    const { groups, images } = nearDuplicates
    lines.push(["look alike", groups > 0 ? `${counted(images, "query image")} in ${counted(groups, "group")}` : "none"])
  }
  for (const { name, images, questions, matched } of benchmarks) {
    const size = `${counted(images, "image")}, ${counted(questions, "question")}`
    lines.push(["benchmark", `${name} (${size}) matches ${counted(matched, "row")}`])
  }
  if (holdout) {
    lines.push([
      "holdout",
      `rows that share an image stay together, in ${counted(holdout.groups, "group")} of at most ${counted(holdout.largestGroup, "row")}`,
    ])
  }
  return lines
}

const TOOLS_SHOWN = 20

function cropsTable(crops: SelectionReport["crops"]) {
  if (crops?.length === 0) return ["", "  No call has coordinates, so there is no crop to check."]
  const lines = (crops ?? []).map(({ source, tool, argument, convention, knownBy, calls, compared, matching }) => [
    ...[source, `${tool}.${argument}`, convention ?? "unknown", knownBy ?? "", calls, compared],
    compared > 0 ? percent((100 * matching) / compared) : "",
  ])
  return [
    ...table([
      ["source", "tool", "convention", "known by", "calls", "crops", " match"],
      ...lines.slice(0, TOOLS_SHOWN),
    ]),
    ...(lines.length > TOOLS_SHOWN ? [`  and ${figure(lines.length - TOOLS_SHOWN)} more; --json lists all`] : []),
  ]
}

const TOKEN_COLUMNS = ["rows", "loss", "otherText", "toolLists", "vision"] as const

/** Each source, and below one that has several its domains. */
function tokensTable(parts: ReadonlyArray<DomainTokens>): string[] {
  const line = (name: string, some: ReadonlyArray<DomainTokens>) => [
    name,
    ...TOKEN_COLUMNS.map((key) => sumOf(some, (one) => one[key])),
  ]
  const sources = [...groupBy(parts, ({ source }) => source)]
  return table([
    ["tokens", "rows", "loss", "other text", "tool lists", "vision"],
    ...sources.flatMap(([source, own]) => [
      line(source, own),
      ...(own.length > 1 ? own.map((one) => line(`  ${one.domain}`, [one])) : []),
    ]),
    ...(sources.length > 1 ? [line("total", parts)] : []),
  ])
}

/** The checked crops, the tokens and the long rows by domain, the real shares of the splits, and those of the mix. */
export function selectionTables({ crops, tokens, holdout, mix }: SelectionReport = {}): string[] {
  const unit = mix && mix.by !== "rows" ? mix.by.replace("-", " ") : undefined
  return [
    ...cropsTable(crops),
    ...tokensTable(tokens?.parts ?? []),
    ...table([
      ["too long", "dropped", "total", "share"],
      ...(tokens?.tooLong ?? []).map(({ domain, rows, of }) => [domain, rows, of, percent((100 * rows) / of)]),
    ]),
    ...table([
      ["split", "rows", " share", " asked", "written"],
      ...(holdout?.splits ?? []).map((split) => [
        split.name,
        split.rows,
        percent(split.percent),
        percent(split.asked),
        split.written,
      ]),
    ]),
    ...table([
      ["mix", "rows", "repeated", ...(unit ? [unit] : []), " share", " asked"],
      ...(mix?.parts ?? []).map((part) => [
        ...[part.name, part.rows, part.repeated, ...(unit ? [part.amount] : [])],
        ...[percent(part.percent), percent(part.asked)],
      ]),
    ]),
  ]
}

function listed<A>(heading: string, items: ReadonlyArray<A> | undefined, line: (item: A) => string) {
  if (!items?.length) return []
  const more = items.length > EXAMPLES ? [`  and ${figure(items.length - EXAMPLES)} more; --json lists all`] : []
  return [
    `${heading} (${figure(items.length)})`,
    ...items.slice(0, EXAMPLES).map((item) => `  ${oneLine(line(item))}`),
    ...more,
    "",
  ]
}

/** The first few of each list, for a run that writes no files. */
export const selectionExamples = ({
  duplicates,
  contaminated,
  nearDuplicates,
  unmatchedIds,
}: SelectionLists): string[] => [
  ...listed("ids that no row has", unmatchedIds, ({ id, file }) => `${id} in ${file}`),
  ...listed("duplicate rows", duplicates, ({ id, duplicateOf }) => `${id} repeats ${duplicateOf}`),
  ...listed(
    "in a benchmark",
    contaminated,
    ({ id, by, matched, benchmark }) => `${id} matches ${matched} in ${benchmark}, by ${by}`,
  ),
  ...listed("images that look alike", nearDuplicates, ({ images }) =>
    [...new Set(images.flatMap(({ rows }) => rows))].slice(0, EXAMPLES).join(", "),
  ),
]
