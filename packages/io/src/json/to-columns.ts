import { type ColumnType, IMAGE_COLUMNS } from "../tables/columns.ts"
import { elementTexts, memberTexts } from "./text.ts"

/** The value of a column, from what `printJson` made of it. */
export function typedFromJson(text: string | undefined, type: ColumnType): unknown {
  if (text === undefined || text === "null") return null
  if (type === "json") return text
  if (type === "int64") return BigInt(text)
  if (type === "float64") return Number(JSON.parse(text))
  if (type === "binary") return Buffer.from(JSON.parse(text), "base64")
  if (type === "image") return typedFromJson(text, { struct: IMAGE_COLUMNS })
  if (typeof type === "string") return JSON.parse(text)
  if ("list" in type) return elementTexts(text).map((item) => typedFromJson(item, type.list))
  const members = memberTexts(text)
  return Object.fromEntries(
    Object.entries(type.struct).map(([name, member]) => [name, typedFromJson(members.get(name), member)]),
  )
}
