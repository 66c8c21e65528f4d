import { SPREAD } from "@trajmill/io/json/write"
import { sourceIdOf } from "@trajmill/model/views"
import { spellFaithfully } from "../conversation/faithful.ts"
import { SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Exporter } from "../exporter.ts"
import { layoutUsage, placeAsRead } from "../layouts.ts"
import { TOOLS_AS_LIST } from "./dialect.ts"

export const openVisToolExporter: Exporter = {
  name: "openvistool",
  version: 1,
  formats: ["jsonl"],
  mediaModes: ["files"],
  layout: {},
  place: placeAsRead("openvistool", (stem) => ({ table: "rows", file: `data/${stem}.jsonl` })),
  tables: {
    rows: {
      columns: () => ({
        id: "string",
        domain: "string",
        tools: "json",
        messages: { list: { struct: { role: "string", content: "string", [SPREAD]: "json" } } },
        images: { list: "string" },
        [SPREAD]: "json",
      }),
      render: (row) => [
        {
          id: sourceIdOf(row),
          domain: row.domain,
          tools: row.spelling?.includes(TOOLS_AS_LIST) ? row.tools : JSON.stringify(row.tools),
          messages: spellFaithfully(row, SWIFT_STYLE).map(({ role, content, extra }) => ({
            role,
            content,
            [SPREAD]: extra,
          })),
          images: row.media.map((item) => item.path),
          [SPREAD]: row.extra,
        },
      ],
    },
  },
  usage: layoutUsage("OpenVisTool-42K"),
}
