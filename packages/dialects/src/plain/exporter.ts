import { PLAIN_VERSION } from "@trajmill/model/plain"
import type { Media } from "@trajmill/model/trajectory"
import { noteDroppedKeys, unreadTurnKeys } from "../conversation/turn-keys.ts"
import type { Exporter, ExportSummary, Table } from "../exporter.ts"
import { fenced, paragraphs, THIS_FOLDER } from "../trainer/card.ts"
import { printExtra, printMessages, printTargets } from "./print.ts"
import { inCallOrder } from "./results.ts"
import { flatTools } from "./tools.ts"

const rows: Table = {
  columns: ({ hasSplits, hasPairs }) => ({
    plain: "int64",
    id: "string",
    kind: "string",
    source: "string",
    domain: "string",
    licence: "string",
    ...(hasSplits ? { split: "string" } : {}),
    tools: "json",
    messages: "json",
    ...(hasPairs ? { chosen: "json", rejected: "json" } : {}),
    targets: "json",
    extra: "json",
  }),
  render(row, { split, pathOf, changed }) {
    if (inCallOrder(row.messages) !== row.messages)
      changed("results-reordered", "The results take the order of their calls.")
    noteDroppedKeys(unreadTurnKeys(row.messages), { changed })
    return [
      {
        plain: PLAIN_VERSION,
        id: row.id,
        kind: row.kind,
        source: row.source,
        domain: row.domain,
        licence: row.licence,
        split: split ?? undefined,
        tools: flatTools(row.tools ?? "[]"),
        ...printMessages(row, (index) => pathOf(row.media[index] as Media)),
        targets: printTargets(row.targets),
        extra: printExtra(row.extra),
      },
    ]
  },
}

const usage = ({ partitions }: ExportSummary) =>
  paragraphs(
    fenced("python", [
      "import json",
      "",
      `with open(${JSON.stringify(`${THIS_FOLDER}/${partitions[0]?.files[0] ?? "data/….jsonl"}`)}, encoding="utf-8") as lines:`,
      "    rows = [json.loads(line) for line in lines]",
    ]),
    "Each line is a plain row. `targets` is for the judge, and must never reach a prompt.",
    "To change rows, edit the JSONL files, and then give this folder to `trajmill convert` with a new `--out`. Each row keeps its id, source, split and licence.",
  )

export const plainExporter: Exporter = {
  name: "plain",
  version: 1,
  isEditable: true,
  formats: ["jsonl"],
  mediaModes: ["files"],
  objection: ({ perStep }) => (perStep ? "keeps whole trajectories; --per-step is for a trainer's format" : undefined),
  place: () => [{ table: "rows" }],
  tables: { rows },
  usage,
  imagesInPython: () => ({
    expression: `[
    image["path"]
    for turn in row["messages"] + (row.get("chosen") or []) + (row.get("rejected") or [])
    for part in turn["content"]
    for image in ([part] if part["type"] == "image" else part.get("frames") or part.get("images") or [])
]`,
  }),
}
