import { inBytes } from "@trajmill/engine/amounts"
import { groupBy, sumOf } from "@trajmill/engine/collections"
import { counted, type Finding, isError, type RowChange } from "@trajmill/model/finding"
import type { PlannedOrder, PlannedQuestions, PlannedStep } from "@trajmill/pipeline/dry-run"
import type { Accounts, ConvertReport, RowTotals, ValidateReport } from "@trajmill/pipeline/report"
import { WITHHELD } from "@trajmill/store/layout"
import { answerLines, questionLines } from "./answers.ts"
import { codesTable } from "./codes.ts"
import { selectionExamples, selectionLines, selectionTables } from "./selection.ts"
import { columns, figure, inSeconds, oneLine } from "./text.ts"

const EXAMPLES_PER_CODE = 10

/** Those of these counts that some of the totals have. */
const occasional = <Key extends string>(totals: ReadonlyArray<Partial<Record<Key, number>>>, ...keys: Key[]): Key[] =>
  keys.filter((key) => totals.some((one) => one[key]))

function accountsTable({ sources, rows }: Accounts, written: string) {
  const keys = [
    "read",
    ...occasional([rows], "added"),
    "written",
    "rejected",
    "filtered",
    ...occasional([rows], "merged", "repeated"),
  ] as const
  const line = (name: string, totals: RowTotals) => [name, ...keys.map((key) => totals[key] ?? 0)]
  return columns([
    ["source", ...keys.map((key) => (key === "written" ? written : key))],
    ...sources.map((source) => line(source.name, source.rows)),
    ...(sources.length > 1 ? [line("total", rows)] : []),
  ])
}

function noteLines({ step, notes = {} }: NonNullable<Accounts["steps"]>[number]) {
  const lines = Object.entries(notes).map(([remark, rows]) => `${counted(rows, "row")}: ${remark}`)
  const more =
    lines.length > EXAMPLES_PER_CODE ? [`and ${figure(lines.length - EXAMPLES_PER_CODE)} more; --json lists all`] : []
  return [...lines.slice(0, EXAMPLES_PER_CODE), ...more].map((line) => `  ${oneLine(`${step}, ${line}`)}`)
}

function stepsTable({ steps }: Accounts): string[] {
  if (!steps) return []
  const keys = ["rows", "changed", "filtered", "rejected", ...occasional(steps, "added", "merged")] as const
  return [
    "",
    ...columns([["step", ...keys], ...steps.map((totals) => [totals.step, ...keys.map((key) => totals[key] ?? 0)])]),
    ...(steps.some(({ notes }) => notes) ? ["", ...steps.flatMap(noteLines)] : []),
  ]
}

const takenLines = ({ sources }: Accounts) =>
  sources.flatMap(({ name, takenKeys }) => {
    const taken = Object.entries(takenKeys ?? {}).map(([key, meaning]) => `${key} as ${meaning}`)
    return taken.length > 0 ? [["keys taken", oneLine(`${name}: ${taken.join(", ")}`)]] : []
  })

function commonLines(accounts: Accounts) {
  const { media, selection } = accounts
  const distinct = `${counted(media.distinct, "distinct item")}, ${inBytes(media.distinctBytes)}`
  // Embedded media is stored with each row that uses it.
  const saving = `${media.mode === "embed" ? "embedding repeats" : "deduplication saves"} ${inBytes(media.savedBytes)}`
  return [
    ["media", media.references > 0 ? `${counted(media.references, "reference")} to ${distinct}; ${saving}` : "none"],
    ...answerLines(accounts),
    ...takenLines(accounts),
    ...selectionLines(selection),
  ]
}

function withheldLines({ withheld = [], out }: ConvertReport): string[] {
  if (withheld.length === 0) return []
  return [
    "",
    `rejects.jsonl leaves out what came from a script or a server. ${oneLine(`${out}/${WITHHELD}`)} has it all:`,
    ...withheld.slice(0, EXAMPLES_PER_CODE).map((finding) => `  ${oneLine(findingLine(finding))}`),
  ]
}

export function convertSummary(report: ConvertReport, seconds: number): string {
  const units = sumOf(report.work, (step) => step.units)
  const cached = sumOf(report.work, (step) => step.cached)
  const { written, repeated } = report.rows
  const repeats = repeated ? ` and ${counted(repeated, "repeat")}` : ""
  const records = report.records === undefined ? "" : ` as ${counted(report.records, "record")}`
  return [
    `Wrote ${counted(written, "row")}${repeats}${records} to ${oneLine(report.out)} (${report.target}, ${report.format}) in ${inSeconds(seconds)}`,
    "",
    ...accountsTable(report, "written"),
    ...stepsTable(report),
    "",
    ...columns([
      ["shards", `${figure(report.shards)}, ${inBytes(report.shardBytes)}`],
      ...commonLines(report),
      ...(cached > 0
        ? [["cached", `${figure(cached)} of ${counted(units, "unit")} of work, from an earlier run or export`]]
        : []),
    ]),
    ...codesTable(report, report.findings),
    ...selectionTables(report.selection),
    ...withheldLines(report),
  ].join("\n")
}

/** The first few of each code. */
function examples<A extends { readonly code: string }>(
  items: ReadonlyArray<A>,
  heading: (first: A) => string,
  line: (item: A) => string,
) {
  return [...groupBy(items, (item) => item.code).values()].flatMap((alike) => [
    `${heading(alike[0] as A)} (${figure(alike.length)})`,
    ...alike.slice(0, EXAMPLES_PER_CODE).map((item) => `  ${oneLine(line(item))}`),
    ...(alike.length > EXAMPLES_PER_CODE
      ? [`  and ${figure(alike.length - EXAMPLES_PER_CODE)} more; --json lists all`]
      : []),
    "",
  ])
}

function findingLine({ source, file, row, line, id, message }: Finding) {
  const place = line !== null ? `${file}:${line}` : row !== null ? `${file} row ${row}` : file
  const name = id ?? source
  return `${place}${name && ` (${name})`}: ${message}`
}

export function validateSummary(report: ValidateReport): string {
  const changes = (items: ReadonlyArray<RowChange>, title: string) =>
    examples(
      items,
      ({ code }) => `${title}: ${code}`,
      ({ id, detail }) => (detail ? `${id}: ${detail}` : id),
    )
  const { rows, findings, target } = report
  const warnings = counted(findings.filter((finding) => !isError(finding)).length, "warning")
  return [
    ...examples(findings, ({ severity, code }) => `${severity}: ${code}`, findingLine),
    ...changes(report.unused, `of no use to ${target}`),
    ...changes(report.changed, `changed for ${target}`),
    ...changes(report.unconverted, `wrong in ${target} without conversion`),
    ...selectionExamples(report),
    ...accountsTable(report, "valid"),
    ...stepsTable(report),
    "",
    ...columns(commonLines(report)),
    ...codesTable(report),
    ...selectionTables(report.selection),
    "",
    ...report.advice.flatMap((advice) => [advice, ""]),
    ...report.failures.map(oneLine),
    `${report.ok ? "Passed" : "Failed"}: ${figure(rows.rejected)} of ${counted(rows.read + (rows.added ?? 0) - (rows.merged ?? 0), "row")} rejected, ${warnings}.`,
  ].join("\n")
}

interface DryRun {
  readonly steps: ReadonlyArray<PlannedStep>
  readonly order: ReadonlyArray<PlannedOrder>
  readonly questions?: ReadonlyArray<PlannedQuestions>
  readonly failures: ReadonlyArray<string>
}

export function planSummary({ steps, order, questions, failures }: DryRun): string {
  const line = (name: string, out: string, some: ReadonlyArray<PlannedStep>) => [
    name,
    sumOf(some, (step) => step.units - step.cached),
    sumOf(some, (step) => step.cached),
    inBytes(sumOf(some, (step) => step.readBytes)),
    inBytes(sumOf(some, (step) => step.writeBytes)),
    out,
  ]
  return [
    ...order.flatMap(({ out, operations }) => [
      oneLine(`For ${out}, in this order:`),
      ...operations.map((name) => `  ${oneLine(name)}`),
      "",
    ]),
    ...columns([
      ["phase", "units to do", "cached", "to read", "to write", "for"],
      ...steps.map((step) => line(step.step, step.out ?? "", [step])),
      line("total", "", steps),
    ]),
    "",
    ...questionLines(questions),
    ...failures.map(oneLine),
    "This was a dry run. Bytes to write are counted before deduplication and compression.",
  ].join("\n")
}
