import { inBytes } from "@trajmill/engine/amounts"
import { counted } from "@trajmill/model/finding"
import type { Difference, Drift } from "@trajmill/store/diff"
import { markdownTable } from "@trajmill/store/markdown"
import { columns, figure } from "./text.ts"

// GitHub cuts a job's summary at 1 MiB.
const LISTED = 50

interface Section {
  readonly title: string
  readonly heads: ReadonlyArray<string>
  readonly lines: ReadonlyArray<ReadonlyArray<string>>
}

const shown = (value: unknown) =>
  value === null
    ? "none"
    : typeof value === "number"
      ? figure(value)
      : typeof value === "string"
        ? value
        : JSON.stringify(value)

function sectionsOf({ rows, counts, schema, options }: Difference): Section[] {
  const drift = (title: string, drifts: ReadonlyArray<Drift>) => ({
    title,
    heads: ["name", "old", "new"],
    lines: drifts.map((one) => [one.name, shown(one.old), shown(one.new)]),
  })
  return [
    drift("Options", options),
    drift("Schema", schema),
    drift("Counts", counts),
    {
      title: "Rows changed",
      heads: ["id", "fields"],
      lines: rows.changed.map(({ id, fields }) => [id, fields.join(", ")]),
    },
    { title: "Rows removed", heads: ["id"], lines: rows.removed.map((id) => [id]) },
    { title: "Rows added", heads: ["id"], lines: rows.added.map((id) => [id]) },
  ].filter(({ lines }) => lines.length > 0)
}

function headlines({ rows, media, shards }: Difference): string[] {
  const items = (side: { items: ReadonlyArray<string>; bytes: number }) =>
    `${counted(side.items.length, "item")} (${inBytes(side.bytes)})`
  const changes = [
    `${figure(rows.added.length)} added`,
    `${figure(rows.removed.length)} removed`,
    `${figure(rows.changed.length)} changed`,
  ]
  return [
    `Rows: ${changes.join(", ")}, ${figure(rows.unchanged)} unchanged${rows.reordered ? ", in another order" : ""}.`,
    media
      ? `Media: ${items(media.added)} added, ${items(media.removed)} removed.`
      : "Media: not listed, since the copy has no media index.",
    `Shards: ${figure(shards.added.length)} added, ${figure(shards.removed.length)} removed.`,
  ]
}

const rest = ({ lines }: Section) =>
  lines.length > LISTED ? [`and ${figure(lines.length - LISTED)} more; --json lists all`] : []

export function diffText(difference: Difference): string {
  if (!difference.different) return `No differences in ${counted(difference.rows.unchanged, "row")}.`
  const body = sectionsOf(difference).flatMap((section) => [
    "",
    section.title,
    ...columns([...(section.heads.length > 1 ? [section.heads] : []), ...section.lines.slice(0, LISTED)]),
    ...rest(section).map((line) => `  ${line}`),
  ])
  return [...headlines(difference), ...body].join("\n")
}

export function diffMarkdown(difference: Difference): string {
  if (!difference.different) return `## Dataset unchanged\n\n${diffText(difference)}`
  const body = sectionsOf(difference).flatMap((section) => [
    `### ${section.title}`,
    markdownTable(section.heads, section.lines.slice(0, LISTED)),
    ...rest(section),
  ])
  return [
    "## Dataset changed",
    headlines(difference)
      .map((line) => `- ${line}`)
      .join("\n"),
    ...body,
  ].join("\n\n")
}
