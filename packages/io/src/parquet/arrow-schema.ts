// Only the generated builders are imported. The whole library takes far longer to load, on each thread.
import { Field } from "apache-arrow/fb/field"
import { FloatingPoint } from "apache-arrow/fb/floating-point"
import { Int } from "apache-arrow/fb/int"
import { KeyValue } from "apache-arrow/fb/key-value"
import { Message } from "apache-arrow/fb/message"
import { MessageHeader } from "apache-arrow/fb/message-header"
import { MetadataVersion } from "apache-arrow/fb/metadata-version"
import { Precision } from "apache-arrow/fb/precision"
import { Schema } from "apache-arrow/fb/schema"
import { Type } from "apache-arrow/fb/type"
import { Builder, type Offset } from "flatbuffers"
import { JSON_EXTENSION, type Metadata, schemaMetadata } from "../tables/arrow-metadata.ts"
import { membersOf } from "../tables/columnar.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"

const CONTINUATION = -1
const PREFIX_BYTES = 8
const ALIGNMENT = 8

const LEAVES = {
  string: Type.Utf8,
  json: Type.Utf8,
  binary: Type.Binary,
  int64: Type.Int,
  float64: Type.FloatingPoint,
  bool: Type.Bool,
  image: Type.Struct_,
} as const

const kindOf = (type: ColumnType): Type =>
  typeof type === "string" ? LEAVES[type] : "list" in type ? Type.List : Type.Struct_

function parametersOf(builder: Builder, kind: Type): Offset {
  if (kind === Type.Int) return Int.createInt(builder, 64, true)
  if (kind === Type.FloatingPoint) return FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE)
  builder.startObject(0)
  return builder.endObject()
}

const pairsOf = (builder: Builder, metadata: Metadata): Offset[] =>
  metadata.map(([key, value]) =>
    KeyValue.createKeyValue(builder, builder.createString(key), builder.createString(value)),
  )

function fieldOf(builder: Builder, name: string, type: ColumnType): Offset {
  const members = typeof type === "object" && "list" in type ? { element: type.list } : (membersOf(type) ?? {})
  const children = Field.createChildrenVector(builder, fieldsOf(builder, members))
  const extension = type === "json" && Field.createCustomMetadataVector(builder, pairsOf(builder, JSON_EXTENSION))
  const kind = kindOf(type)
  const parameters = parametersOf(builder, kind)
  const label = builder.createString(name)
  Field.startField(builder)
  Field.addName(builder, label)
  Field.addNullable(builder, true)
  Field.addTypeType(builder, kind)
  Field.addType(builder, parameters)
  Field.addChildren(builder, children)
  if (extension) Field.addCustomMetadata(builder, extension)
  return Field.endField(builder)
}

const fieldsOf = (builder: Builder, columns: Columns): Offset[] =>
  Object.entries(columns).map(([name, type]) => fieldOf(builder, name, type))

function schemaMessage(columns: Columns): Uint8Array {
  const builder = new Builder()
  const fields = Schema.createFieldsVector(builder, fieldsOf(builder, columns))
  const metadata = Schema.createCustomMetadataVector(builder, pairsOf(builder, schemaMetadata(columns)))
  Schema.startSchema(builder)
  Schema.addFields(builder, fields)
  Schema.addCustomMetadata(builder, metadata)
  const schema = Schema.endSchema(builder)
  Message.startMessage(builder)
  Message.addVersion(builder, MetadataVersion.V5)
  Message.addHeaderType(builder, MessageHeader.Schema)
  Message.addHeader(builder, schema)
  Message.finishMessageBuffer(builder, Message.endMessage(builder))
  return builder.asUint8Array()
}

/** The value of a footer's `ARROW:schema` key: the schema as a framed IPC message, in base64. */
export function encodedArrowSchema(columns: Columns): string {
  const message = schemaMessage(columns)
  const padded = Math.ceil(message.length / ALIGNMENT) * ALIGNMENT
  const framed = Buffer.alloc(PREFIX_BYTES + padded)
  framed.writeInt32LE(CONTINUATION, 0)
  framed.writeInt32LE(padded, 4)
  framed.set(message, PREFIX_BYTES)
  return framed.toString("base64")
}
