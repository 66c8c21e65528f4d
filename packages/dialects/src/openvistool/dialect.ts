import { BadRow, type Problem, quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { memberFields } from "../chat/row-reading.ts"
import { type Grammar, requireOrder } from "../conversation/grammar.ts"
import { SWIFT_STYLE } from "../conversation/spelling.ts"
import { mediaOf, unify } from "../conversation/unify.ts"
import type { Dialect } from "../dialect.ts"
import { Fields, shaped } from "../fields.ts"
import { stemOf } from "../layouts.ts"

/** The published domains, with the stem of each one's file. */
const DOMAINS = new Map([
  ["Chart", "chart"],
  ["GUI Grounding", "gui_grounding"],
  ["Table", "table"],
  ["Web-to-HTML", "web_to_html"],
  ["Visual Search", "visual_search"],
])
const TOOLS_FILE = "metadata/tools.json"
export const TOOLS_AS_LIST = "tools:list"

const Row = Schema.Struct({
  id: Schema.NonEmptyString,
  domain: Schema.NonEmptyString,
  tools: Schema.Union(Schema.String, Schema.Array(Schema.Unknown)),
  messages: Schema.Array(Schema.Struct({ role: Schema.String, content: Schema.String })),
  images: Schema.Array(Schema.String),
})
const asRow = shaped(Row, "an OpenVisTool row")
const KEYS = Object.keys(Row.fields)

const GRAMMAR: Grammar = {
  follows: {
    start: ["system"],
    system: ["user"],
    user: ["assistant", "tool_call"],
    assistant: ["tool_call", "end"],
    // A GUI row ends on the call that is its answer.
    tool_call: ["tool_call", "tool_response", "end"],
    // A session that reaches its limit of iterations ends on a result.
    tool_response: ["tool_response", "assistant", "tool_call", "end"],
  },
}

export const openVisTool: Dialect = {
  name: "openvistool",
  version: 3,
  dataset: true,
  coordinates: {
    arguments: [
      ...["crop.crop", "draw_bbox.boxes", "draw_line.lines", "draw_circle.circles", "computer_use.coordinate"],
      ...["in_range_color", "connected_components", "find_contours", "hough_lines", "hough_circles"].map(
        (tool) => `${tool}.region`,
      ),
      ...[
        "hough_lines.min_line_length",
        "hough_lines.max_line_gap",
        "hough_circles.min_radius",
        "hough_circles.max_radius",
      ],
      ...["template_match.template_region", "template_match.search_region"],
    ],
    convention: { scale: "0-1000", order: "xyxy" },
    rules: ["first"],
  },
  recognises: (record) => KEYS.every((key) => key in record) && DOMAINS.has(record.domain as string),

  decode(record) {
    const row = asRow(record.value)
    const fields = Fields.of(record)
    const turns = memberFields(fields, "messages").map((turn) => ({
      role: turn.values.role as string,
      content: turn.values.content as string,
      extra: turn.others(["role", "content"]),
      masked: turn.values.loss === false,
    }))
    requireOrder(turns, GRAMMAR)
    if (turns.slice(-2).every(({ role }) => role === "tool_call")) {
      throw new BadRow(
        "call-unanswered",
        "The row ends on several tool calls with no result; only one can be the answer.",
        "messages",
      )
    }
    const problems: Problem[] = []
    if (!DOMAINS.has(row.domain)) {
      const message = `The domain ${quote(row.domain)} is not one of ${[...DOMAINS.keys()].join(", ")}.`
      problems.push({ code: "domain-unknown", message, field: "domain" })
    }
    const image = row.images.map((path) => [mediaOf("image", path)])
    const { messages, media, masks } = unify(turns, { image, video: [] }, SWIFT_STYLE)
    const spelling = typeof row.tools === "string" ? masks : [TOOLS_AS_LIST, ...masks]
    return {
      id: row.id,
      kind: "trajectory",
      domain: row.domain,
      licence: null,
      tools: fields.text("tools"),
      messages,
      media,
      targets: null,
      dialect: "openvistool",
      spelling: spelling.length > 0 ? spelling : null,
      extra: fields.others(KEYS),
      problems,
    }
  },

  async survey({ storage, files, lone }) {
    const absent = lone ? [] : [...DOMAINS.values()].filter((stem) => !files.some((file) => stemOf(file) === stem))
    return {
      attachments: (await storage.stat(TOOLS_FILE)) ? [TOOLS_FILE] : [],
      // A warning only, since people download the domains that they want.
      warnings: absent.map((stem) => ({
        code: "snapshot-incomplete",
        file: `data/${stem}.jsonl`,
        message: `The snapshot is incomplete: data/${stem}.jsonl is missing.`,
      })),
    }
  },
}
