import { benchmark } from "@trajmill/dialects/benchmark/dialect"
import type { Dialect } from "@trajmill/dialects/dialect"
import { DIALECTS, dialectOfRecords } from "@trajmill/dialects/registry/dialects"
import { type Memo, noMemo } from "@trajmill/engine/cache"
import { identityOf } from "@trajmill/engine/digest"
import { VERSION } from "@trajmill/engine/version"
import { outlineOf } from "@trajmill/io/json/members"
import { isObject } from "@trajmill/io/json/values"
import { type ContainerName, loadContainer, recordsOf, sniffContainer, underKey } from "@trajmill/io/open/containers"
import type { SourceRecord } from "@trajmill/io/records/container"
import { type ByteSource, type FileInfo, type Storage, withSource } from "@trajmill/io/storage/storage"
import { Columns, type ColumnType } from "@trajmill/io/tables/columns"
import { quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { wrappedRowsOf } from "./wrapped-rows.ts"

// Enough that a few damaged rows at the top do not hide what a file is.
const SAMPLE_RECORDS = 20
const SAMPLE_REQUEST_COST = 1 << 16

const Container = Schema.String as Schema.Schema<ContainerName>
const Wrapper = Schema.Struct({
  container: Container,
  keys: Schema.Array(Schema.String),
  facts: Schema.optional(Schema.String),
})

export interface Recognised extends FileInfo {
  readonly container: ContainerName
  readonly columns: Columns | undefined
  readonly dialect: Dialect | undefined
  /** What the file's first record is, for a message. Undefined if it has none. */
  readonly looksLike: string | undefined
  /** Set if the file is one object, and the rest describes the list under one of its `keys`. */
  readonly wrapper: typeof Wrapper.Type | undefined
  /** Its records have a question or media, as a benchmark's do. */
  readonly isComparable: boolean
  readonly hasOneRecord: boolean
  /** The whole file was seen, and none of it is a row of any dialect. */
  readonly rowless: boolean
  /** Its first records are unreadable or mere scraps, so nothing tells what it holds. */
  readonly damaged: boolean
}

/** A value of the type's shape, so that a typed file is recognised without decoding a page. */
function blankOf(type: ColumnType): unknown {
  if (typeof type === "string") return ""
  if ("list" in type) return [blankOf(type.list)]
  return Object.fromEntries(Object.entries(type.struct).map(([name, member]) => [name, blankOf(member)]))
}

function describeObject(value: Record<string, unknown>) {
  const keys = `Its keys are ${Object.keys(value).slice(0, 12).map(quote).join(", ")}.`
  const byColumn = Object.values(value).every((column) => isObject(column) && "0" in column)
  return byColumn ? `${keys} If pandas wrote it, pass orient="records".` : keys
}

const describeOther = ({ damage, broken, text }: SourceRecord) =>
  `${damage?.message ?? "Its records are not objects."}${(broken ?? text) ? ` It begins ${quote(broken ?? text ?? "")}.` : ""}`

/** The rows under a key, if the file's only record is an object that wraps them. It may be too long to be a record. */
async function unwrapped(source: ByteSource, container: ContainerName, sample: ReadonlyArray<SourceRecord>) {
  const [only, second] = sample
  const mayWrap = only?.damage?.code === "limit-exceeded" || (isObject(only?.value) && !dialectOfRecords([only.value]))
  const members = mayWrap && !second && container.startsWith("json") && (await outlineOf(source, SAMPLE_RECORDS))
  const found = members && wrappedRowsOf(members)
  if (!found) return undefined
  const { rows, facts } = found
  const wrapper = { container, keys: members.map(({ key }) => key), facts }
  return { container: underKey(container, rows.key), sample: rows.first, wrapper }
}

const examine = (storage: Storage, file: FileInfo) =>
  withSource(storage, file.path, async (opened) => {
    // Only the first records are wanted, however dear a request is.
    const source = { ...opened, requestCost: Math.min(opened.requestCost, SAMPLE_REQUEST_COST) }
    const kind = await sniffContainer(source)
    const columns = await (await loadContainer(kind)).columns?.(source)
    const blank = columns && blankOf({ struct: columns })
    // Columns cannot show what their JSON text holds.
    const isTold = blank !== undefined && dialectOfRecords([blank]) !== undefined
    const first: SourceRecord[] = []
    for await (const record of isTold ? [{ value: blank }] : recordsOf(source, kind)) {
      if (first.push(record) === SAMPLE_RECORDS) break
    }
    const { container = kind, sample = first, wrapper } = (await unwrapped(opened, kind, first)) ?? {}
    const values = sample.map(({ value }) => value).filter(isObject)
    const dialect = dialectOfRecords(sample.map(({ value }) => value))?.name
    return {
      container,
      columns,
      dialect,
      looksLike: sample[0] && (values[0] ? describeObject(values[0]) : describeOther(sample[0])),
      wrapper,
      isComparable: dialect !== undefined || values.some(benchmark.recognises),
      hasOneRecord: !columns && first.length === 1,
      rowless: !columns && !dialect && first.length < SAMPLE_RECORDS,
      damaged: values.length === 0 && sample.some(({ damage }) => damage),
    }
  })

const FIRST_RECORDS = {
  name: "first records",
  version: 3,
  output: Schema.Struct({
    container: Container,
    columns: Schema.UndefinedOr(Columns),
    dialect: Schema.UndefinedOr(Schema.String),
    looksLike: Schema.UndefinedOr(Schema.String),
    wrapper: Schema.UndefinedOr(Wrapper),
    isComparable: Schema.Boolean,
    hasOneRecord: Schema.Boolean,
    rowless: Schema.Boolean,
    damaged: Schema.Boolean,
  }),
}
const CONTAINER = { name: "container", version: 2, output: Container }

export async function recognise(storage: Storage, file: FileInfo, memo = noMemo): Promise<Recognised> {
  const dialects = DIALECTS.map(({ name, version }) => [name, version])
  const found = await memo(FIRST_RECORDS, [VERSION, dialects, identityOf(storage.uri, file)], () =>
    examine(storage, file),
  )
  return { ...file, ...found, dialect: DIALECTS.find(({ name }) => name === found.dialect) }
}

export const sniffedContainer = (storage: Storage, file: FileInfo, memo: Memo): Promise<ContainerName> =>
  memo(CONTAINER, [VERSION, identityOf(storage.uri, file)], () => withSource(storage, file.path, sniffContainer))
