import type { Dialect } from "@trajmill/dialects/dialect"
import { DIALECTS } from "@trajmill/dialects/dialects"
import { isObject } from "@trajmill/io/json/values"
import { type ContainerName, loadContainer, recordsOf, sniffContainer } from "@trajmill/io/records/containers"
import { type FileInfo, type Storage, withSource } from "@trajmill/io/storage/storage"
import type { Columns, ColumnType } from "@trajmill/io/tables/columns"
import { identityOf, keyOf } from "../digest.ts"
import { VERSION } from "../version.ts"
import { type Memo, noMemo } from "./memos.ts"

// Enough that a few damaged rows at the top do not hide what a file is.
const SAMPLE_RECORDS = 20
const SAMPLE_REQUEST_COST = 1 << 16

export interface Recognised extends FileInfo {
  readonly container: ContainerName
  readonly columns: Columns | undefined
  readonly dialect: Dialect | undefined
  /** What the file's first record is, for a message. Undefined if it has none. */
  readonly looksLike: string | undefined
}

/** A value of the type's shape, so that a typed file is recognised without decoding a page. */
function blankOf(type: ColumnType): unknown {
  if (typeof type === "string") return ""
  if ("list" in type) return [blankOf(type.list)]
  return Object.fromEntries(Object.entries(type.struct).map(([name, member]) => [name, blankOf(member)]))
}

const examine = (storage: Storage, file: FileInfo) =>
  withSource(storage, file.path, async (opened) => {
    // Only the first records are wanted, however dear a request is.
    const source = { ...opened, requestCost: Math.min(opened.requestCost, SAMPLE_REQUEST_COST) }
    const container = await sniffContainer(source)
    const columns = await (await loadContainer(container)).columns?.(source)
    const sample = []
    for await (const record of columns ? [{ value: blankOf({ struct: columns }) }] : recordsOf(source, container)) {
      if (sample.push(record) === SAMPLE_RECORDS) break
    }
    const values = sample.map(({ value }) => value).filter(isObject)
    const [first] = sample
    const keys = values[0] && `Its keys are ${Object.keys(values[0]).slice(0, 12).join(", ").slice(0, 300)}.`
    return {
      container,
      columns,
      dialect: DIALECTS.find((dialect) => values.some((value) => dialect.recognises(value)))?.name,
      looksLike: keys ?? (first && (("damage" in first && first.damage?.message) || "Its records are not objects.")),
    }
  })

export async function recognise(storage: Storage, file: FileInfo, memo = noMemo): Promise<Recognised> {
  const dialects = DIALECTS.map(({ name, version }) => [name, version])
  const found = await memo(keyOf("recognise", VERSION, dialects, identityOf(storage.uri, file)), () =>
    examine(storage, file),
  )
  const { container, columns, looksLike } = found
  return { ...file, container, columns, looksLike, dialect: DIALECTS.find(({ name }) => name === found.dialect) }
}

export const containerOf = (storage: Storage, file: FileInfo, memo: Memo): Promise<ContainerName> =>
  memo(keyOf("container", VERSION, identityOf(storage.uri, file)), () => withSource(storage, file.path, sniffContainer))
