import { typedFromJson } from "@trajmill/io/json/to-columns"
import { sourceIdOf } from "@trajmill/model/views"
import { spellFaithfully } from "../conversation/faithful.ts"
import { REACT_STYLE } from "../conversation/spelling.ts"
import type { Exporter } from "../exporter.ts"
import { layoutUsage, placeAsRead } from "../layouts.ts"
import { IMAGES_NULL, TOOLS_EMPTY } from "./dialect.ts"

export const vcToolerExporter: Exporter = {
  name: "vc-tooler",
  version: 1,
  formats: ["parquet"],
  mediaModes: ["embed"],
  layout: {},
  place: placeAsRead("vc-tooler", (stem) => ({ table: "rows", file: `data/${stem}.parquet` })),
  tables: {
    rows: {
      columns: ({ sourceColumns }) => ({
        id: "int64",
        messages: { struct: { role: { list: "string" }, content: { list: "string" } } },
        images: { list: "image" },
        tools: "string",
        ...sourceColumns,
      }),
      async render(row, { bytesOf, settings }) {
        const turns = spellFaithfully(row, REACT_STYLE)
        const images = []
        for (const item of row.media) images.push({ bytes: await bytesOf(item), path: item.path })
        return [
          {
            ...(typedFromJson(row.extra ?? "{}", { struct: settings.sourceColumns }) as object),
            id: BigInt(sourceIdOf(row)),
            messages: { role: turns.map((turn) => turn.role), content: turns.map((turn) => turn.content) },
            images: row.spelling?.includes(IMAGES_NULL) ? null : images,
            tools: row.spelling?.includes(TOOLS_EMPTY) ? "" : row.tools,
          },
        ]
      },
    },
  },
  usage: layoutUsage("VC-Tooler-SFT"),
}
