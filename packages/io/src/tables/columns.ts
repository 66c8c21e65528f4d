import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"

/**
 * The type of a column, from which the Parquet, Arrow and Hugging Face schemas derive. Everything is nullable.
 * `image` is `{bytes, path}`, which `datasets` decodes. `json` is JSON text: a value in JSONL, and the JSON
 * extension type elsewhere.
 */
export type ColumnType =
  | "string"
  | "int64"
  | "float64"
  | "bool"
  | "binary"
  | "image"
  | "json"
  | { readonly list: ColumnType }
  | { readonly struct: Columns }
export type LeafType = Exclude<ColumnType, object | "image">
export type Columns = { readonly [name: string]: ColumnType }

export const ColumnType: Schema.Schema<ColumnType> = Schema.Union(
  Schema.Literal("string", "int64", "float64", "bool", "binary", "image", "json"),
  Schema.Struct({ list: Schema.suspend(() => ColumnType) }),
  Schema.Struct({ struct: Schema.suspend(() => Columns) }),
)
export const Columns: Schema.Schema<Columns> = Schema.Record({ key: Schema.String, value: ColumnType })

export const IMAGE_COLUMNS = { bytes: "binary", path: "string" } as const

/** The columns of a struct schema. A union of structs becomes one struct that has all their fields. */
export function columnsOf(schema: Schema.Schema.Any): Columns {
  return fieldsOf([schema.ast])
}

const fieldsOf = (structs: ReadonlyArray<AST.AST>): Columns =>
  Object.fromEntries(structs.flatMap(AST.getPropertySignatures).map((field) => [field.name, typeOf(field.type)]))

function typeOf(ast: AST.AST): ColumnType {
  const members = (AST.isUnion(ast) ? ast.types : [ast]).filter((type) => !AST.isLiteral(type) || type.literal !== null)
  const [first] = members
  if (first && AST.isTypeLiteral(first)) return { struct: fieldsOf(members) }
  if (first && AST.isTupleType(first) && first.rest[0]) return { list: typeOf(first.rest[0].type) }
  if (first && Option.contains(AST.getSchemaIdAnnotation(first), Schema.IntSchemaId)) return "int64"
  if (first?._tag === "StringKeyword" || first?._tag === "Literal") return "string"
  if (first?._tag === "NumberKeyword") return "float64"
  if (first?._tag === "BooleanKeyword") return "bool"
  throw new Error(`no column type for ${ast}`)
}
