import { withoutSeparators } from "@trajmill/io/json/text"
import type { Trajectory } from "@trajmill/model/trajectory"
import type { Exporter, ExportSummary, Harm, Table } from "../exporter.ts"
import { asWritten, harms, layoutHarms } from "../trainer/as-written.ts"
import { fenced, paragraphs, tablePartitions } from "../trainer/card.ts"
import { NO_PAIRS } from "../trainer/pair-table.ts"
import { unlessPartsAreMasked } from "../trainer/placing.ts"
import { trajectoryTable } from "../trainer/tables.ts"
import { chatRows } from "./rows.ts"

/** The service refuses any other key, so the ids go beside the rows. */
const chat: Table = {
  ...trajectoryTable(chatRows),
  columns: chatRows.columns,
  beside: ({ id, step }) => ({ id, step }),
}

const idLines = ({ partitions }: ExportSummary) =>
  partitions.flatMap(({ files, beside }) =>
    files.flatMap((file, at) =>
      (beside[at] ?? []).map((ids, line) => `${withoutSeparators(JSON.stringify({ file, line: line + 1, ...ids }))}\n`),
    ),
  )

const FEWEST_EXAMPLES = 10

function usage(summary: ExportSummary): string {
  const shards = tablePartitions(summary, "chat").flatMap(({ files, beside }) =>
    files.map((path, at) => ({ path, rows: beside[at]?.length ?? 0 })),
  )
  const enough = shards.find(({ rows }) => rows >= FEWEST_EXAMPLES)
  const file = (enough ?? shards[0])?.path ?? "data/….jsonl"
  return paragraphs(
    fenced("python", [
      "from openai import OpenAI",
      "",
      "client = OpenAI()",
      `shard = client.files.create(file=open(${JSON.stringify(file)}, "rb"), purpose="fine-tune")`,
      'client.fine_tuning.jobs.create(training_file=shard.id, model="gpt-4o-2024-08-06")',
    ]),
    "A job takes one file of at most 512 MB. Reasoning is in `<think>` tags in the assistant's text. `ids.jsonl` gives the id of each line of each file.",
    !enough &&
      `The service wants at least ${FEWEST_EXAMPLES} examples in that file, and none of these has as many. Convert more rows, or join the files.`,
    summary.settings.media === "files" &&
      "Images are URLs, so serve this folder at the `--media-prefix` of the conversion.",
  )
}

function unconverted(row: Trajectory): Harm[] {
  const layout = layoutHarms(row)
  if (layout.length > 0) return layout
  const { typed, hasToolImage, roleOutside } = asWritten(row)
  const role = roleOutside("system", "developer", "user", "assistant", "tool")
  return harms(
    [role, "role-refused", `The role "${role}" is refused.`],
    [!typed && row.media.length > 0, "images-unseen", "An <image> tag is plain text, and a list of paths is not read."],
    [typed && hasToolImage, "images-misplaced", "An image in a tool turn is refused."],
  )
}

export const openAiExporter: Exporter = {
  name: "openai",
  version: 1,
  trainer: {},
  takesColumns: true,
  formats: ["jsonl"],
  mediaModes: ["embed", "files"],
  objection: ({ media, mediaPrefix }) =>
    media === "files" && !/^https?:\/\//.test(mediaPrefix)
      ? "reads no local files; use --media embed, or --media files with --media-prefix https://HOST/PATH"
      : undefined,
  place(row) {
    if (row.kind === "pair") return NO_PAIRS
    if (row.kind === "task") return { filtered: "rl-task" }
    return row.videos ? { filtered: "video" } : (unlessPartsAreMasked(row) ?? [{ table: "chat" }])
  },
  tables: { chat },
  companions: (summary) => ({ "ids.jsonl": idLines(summary) }),
  usage,
  imagesInPython(media) {
    const url = 'part["image_url"]["url"]'
    const parts = 'for turn in row["messages"] for part in turn["content"] or [] if part["type"] == "image_url"'
    if (media !== "embed") return { expression: `[${url} ${parts}]` }
    return {
      imports: ["import base64"],
      expression: `[\n    base64.b64decode(${url}.partition(",")[2])\n    ${parts}\n]`,
    }
  },
  unconverted,
}
