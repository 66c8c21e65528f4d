import { Damage, Refusal, unreadable } from "../errors.ts"
import {
  jsonLines,
  jsonLists,
  jsonListUnder,
  jsonValues,
  packedJsonLines,
  packedJsonLists,
  packedJsonValues,
} from "../json/containers.ts"
import { isGzip, unpackStart } from "../json/gzip.ts"
import { elementsOf } from "../json/text.ts"
import { isObject } from "../json/values.ts"
import type { Container, SourceRecord } from "../records/container.ts"
import { refuseImpostor, TAR } from "../records/impostors.ts"
import type { ByteSource } from "../storage/storage.ts"
import { asOneRecord } from "./as-one.ts"

const CONTAINERS = {
  jsonl: async () => jsonLines,
  json: async () => jsonValues,
  "jsonl.gz": async () => packedJsonLines,
  "json.gz": async () => packedJsonValues,
  lists: async () => jsonLists,
  "lists.gz": async () => packedJsonLists,
  sheet: async () => (await import("../csv/read.ts")).sheet,
  tar: async () => (await import("../tar/read.ts")).webDataset,
  parquet: async () => (await import("../parquet/read.ts")).parquet,
  arrow: async () => (await import("../arrow/read.ts")).arrowIpc,
} satisfies Record<string, () => Promise<Container>>

type FileKind = keyof typeof CONTAINERS

/** How to find a file's records: by its kind, in the list under a key of its one object, or all as one record. */
export type ContainerName = FileKind | `under:${string}` | `under.gz:${string}` | `one:${string}`

/** For a JSON file of the kind `whole`. */
export const underKey = (whole: ContainerName, key: string): ContainerName =>
  whole.endsWith(".gz") ? `under.gz:${key}` : `under:${key}`

export const asOne = (name: ContainerName): ContainerName => `one:${name}`

export async function loadContainer(name: ContainerName): Promise<Container> {
  const [, way, rest = ""] = /^([^:]*):(.*)$/s.exec(name) ?? []
  if (way === undefined) return CONTAINERS[name as FileKind]()
  if (way === "one") return asOneRecord((source) => recordsOf(source, rest as ContainerName))
  return jsonListUnder(rest, way === "under.gz")
}

const HEAD_BYTES = 4096

function typedKindOf(head: Buffer) {
  const start = head.toString("latin1", 0, 8)
  if (start.startsWith("PAR1")) return "parquet"
  return start.startsWith("ARROW1") || start.startsWith("\xff\xff\xff\xff") ? "arrow" : undefined
}

/** Tells a file's kind from its first bytes. */
export async function sniffContainer(source: ByteSource): Promise<ContainerName> {
  const head = await source.read(0, Math.min(source.size, HEAD_BYTES))
  if (!isGzip(head)) return typedKindOf(head) ?? sniffText(source, head, "")
  try {
    const unpacked = unpackStart(head)
    if (typedKindOf(unpacked) || isGzip(unpacked)) {
      throw new Refusal("is gzipped, and what it holds cannot be read so. Unpack it first.")
    }
    return await sniffText(source, unpacked, ".gz")
  } catch (cause) {
    throw unreadable(source.name, "gzip", cause)
  }
}

const TSV_HEADER = /^(?:\xef\xbb\xbf)?[\w .-]*(?:\t[\w .()/-]+)+\r?\n/
const SHEET_NAME = /\.[ct]sv(?:\.gz)?$/i
/** The first line of an object that goes on below, as `{"data": [` does. A row of JSONL that was cut short has no indent after it. */
const OPEN_OBJECT = /^\{[^\n]*(?:\[[ \t]*\r?\n(?!\{[^\n]*\}\s*\n\{)|[,{:][ \t]*\r?\n[ \t"])/
const SPEAKER_KEYS = ["role", "from"]
const SPEECH_KEYS = ["content", "value"]

/** Whether the array that opens a file holds the turns of one record, and not records. */
async function opensWithTurns(source: ByteSource, start: string, asRecords: ContainerName) {
  if (!/^\[\s*\{/.test(start)) return false
  const keys = elementsOf(start, start.indexOf("{")).map((span) => start.slice(span.start + 1, span.end - 1))
  if (!keys.some((key, at) => at % 2 === 0 && [...SPEAKER_KEYS, ...SPEECH_KEYS].includes(key))) return false
  for await (const { value } of recordsOf(source, asRecords))
    return (
      isObject(value) &&
      SPEAKER_KEYS.some((key) => typeof value[key] === "string") &&
      SPEECH_KEYS.some((key) => key in value)
    )
  return false
}

async function sniffText(source: ByteSource, head: Buffer, packing: "" | ".gz"): Promise<ContainerName> {
  const signature = head.toString("latin1", 0, HEAD_BYTES)
  if (TAR.test(signature)) return "tar"
  refuseImpostor(source.name, head)
  const start = head.toString("utf8", 0, HEAD_BYTES).trimStart()
  if (TSV_HEADER.test(signature) || (SHEET_NAME.test(source.name) && !/^(?:\[\s*)?\{/.test(start))) return "sheet"
  if (OPEN_OBJECT.test(start)) return `json${packing}`
  // An array, or objects that an editor or `jq` has spread over several lines.
  if (!/^(\[|\{[ \t]*[\r\n]|[^\n]*\}\r+\{)/.test(start)) return `jsonl${packing}`
  // What is past a limit is the reader's to report.
  if (
    !(await opensWithTurns(source, start, `json${packing}`).catch((cause) =>
      cause instanceof Damage ? false : Promise.reject(cause),
    ))
  )
    return `json${packing}`
  return /^[^\r\n]*(?:\]\s*\n|$)/.test(start) ? `jsonl${packing}` : `lists${packing}`
}

/** Every record of a file, in order. */
export async function* recordsOf(source: ByteSource, name?: ContainerName): AsyncGenerator<SourceRecord> {
  const container = await loadContainer(name ?? (await sniffContainer(source)))
  let linesBefore = 0
  for (const slice of await container.slices(source)) {
    let lines = 0
    for await (const batch of container.read(source, slice)) {
      for (const record of batch.records) yield record.line ? { ...record, line: linesBefore + record.line } : record
      lines += batch.lines
    }
    linesBefore += lines
  }
}

/** Every record of a file, for a reader of only some of its columns. The others may be absent. */
export async function* recordsWith(source: ByteSource, columns: ReadonlyArray<string>): AsyncGenerator<SourceRecord> {
  const name = await sniffContainer(source)
  const batches = (await loadContainer(name)).readFrom?.(source, 0, columns)
  if (!batches) return yield* recordsOf(source, name)
  for await (const { records } of batches) yield* records
}
