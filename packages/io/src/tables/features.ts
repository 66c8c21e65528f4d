import type { Columns, ColumnType } from "./columns.ts"

// The two spellings of a schema that Hugging Face `datasets` reads: in a file's metadata, and in a dataset card.

function feature(type: ColumnType): unknown {
  if (type === "image") return { _type: "Image" }
  if (type === "json") return { _type: "Json" }
  if (typeof type === "string") return { dtype: type, _type: "Value" }
  // `[X]` is the one spelling of a list that means the same in every version.
  return "list" in type ? [feature(type.list)] : features(type.struct)
}

const features = (columns: Columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, type]) => [name, feature(type)]))

/** The value of the `huggingface` metadata key. */
export const featuresJson = (columns: Columns): string => JSON.stringify({ info: { features: features(columns) } })

function cardType(type: ColumnType): Record<string, unknown> {
  if (typeof type === "string") return { dtype: type }
  if ("struct" in type) return { struct: cardFeatures(type.struct) }
  const item = cardType(type.list)
  return { list: item.dtype ?? item.struct ?? item }
}

/** The value of `dataset_info.features` in a card's front matter. */
export const cardFeatures = (columns: Columns): unknown[] =>
  Object.entries(columns).map(([name, type]) => ({ name, ...cardType(type) }))
