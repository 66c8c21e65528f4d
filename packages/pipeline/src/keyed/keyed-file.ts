import { usageError } from "@trajmill/engine/errors"
import type { PackedTexts } from "@trajmill/engine/packed-texts"
import { FileError, reasonOf } from "@trajmill/io/errors"
import { parentUri, type Storages } from "@trajmill/io/open/storages"
import { IMPOSTOR_BYTES, impostorOf } from "@trajmill/io/records/impostors"
import { chunksOf } from "@trajmill/io/storage/reading"
import { type ByteSource, withSource } from "@trajmill/io/storage/storage"
import { hashOfFile } from "@trajmill/store/indexes"

/** A file of the user's that names rows by their ids. */
export interface KeyedFile {
  /** The option that named it, for messages. */
  readonly option: string
  readonly typed: string
  readonly uri: string
  readonly sha256: string
  readonly ids: PackedTexts
}

const START_BYTES = 1 << 16

export interface OpenFile {
  readonly source: ByteSource
  /** Its first lines. */
  readonly start: string
  /** It is JSON, Parquet or Arrow. */
  readonly hasRecords: boolean
}

/** A file's text, in pieces. */
export async function* textOf(source: ByteSource): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true })
  for await (const chunk of chunksOf(source)) yield decoder.decode(chunk, { stream: true })
  yield decoder.decode()
}

function problemOf(cause: unknown) {
  const isEncoding = (cause as { code?: string }).code === "ERR_ENCODING_INVALID_ENCODED_DATA"
  return isEncoding ? "is not UTF-8 text. Save it as UTF-8." : reasonOf(cause).replace(/\.?$/, ".")
}

/** Throws `UsageError` for whatever `read` finds wrong. */
export async function readKeyedFile<A extends Pick<KeyedFile, "ids">>(
  storages: Storages,
  option: string,
  typed: string,
  read: (file: OpenFile) => Promise<A>,
): Promise<A & KeyedFile> {
  const refusal = (problem: string) => usageError(`${option}: ${typed}: ${problem}`)
  const uri = await storages.resolve(typed)
  const parent = parentUri(uri)
  const storage = parent && (await storages.open(parent.uri))
  if (!(storage && (await storage.stat(parent.name)))) throw refusal("there is no such file.")
  const content = await withSource(storage, parent.name, async (source) => {
    const head = await source.read(0, Math.min(source.size, START_BYTES))
    const signature = head.toString("latin1", 0, IMPOSTOR_BYTES)
    if (/^(?:PK[^ -~]{2}|\xd0\xcf.\xe0)/.test(signature))
      throw refusal("is a workbook or an archive. Save the sheet as CSV.")
    const impostor = impostorOf(head)
    if (impostor) throw refusal(impostor)
    const start = new TextDecoder().decode(head)
    const hasRecords = /^(?:PAR1|ARROW1|\xff{4}|[^ -~]\x8b)/.test(signature) || /^\s*(?:\[\s*)?\{/.test(start)
    return read({ source, start, hasRecords }).catch((cause) => {
      throw cause instanceof FileError ? cause : refusal(problemOf(cause))
    })
  })
  return { ...content, option, typed, uri, sha256: await hashOfFile(storage, parent.name) }
}
