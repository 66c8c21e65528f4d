import { isUtf8 } from "node:buffer"
import { Readable } from "node:stream"
import { pipeline } from "node:stream/promises"
import { gunzipSync } from "node:zlib"
import { extract } from "tar-stream"
import { Damage, Refusal, unreadable } from "../errors.ts"
import { unpackedChunks } from "../json/gzip.ts"
import { recordOf } from "../json/record.ts"
import { memberTexts, objectText } from "../json/text.ts"
import { isObject } from "../json/values.ts"
import { LIMITS } from "../limits.ts"
import { MEDIA_FILE } from "../media/file-names.ts"
import { type Container, type SourceRecord, wholeFile } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import { KEY } from "./keys.ts"

// WebDataset's convention: a sample is a run of files named `<key>.<field>`, and the key ends at the name's first dot.

const BATCH_BYTES = 4 << 20
const BATCH_RECORDS = 256
const END = Buffer.alloc(1024)
const SAMPLE_FILE = /^(?:\.\/)?((?:.*\/)?[^./]+)\.([^/]+)$/
const IGNORED = /(?:^|\/)(?:\.[^/]+$|__[^/]*__(?:\/|$)|__MACOSX\/)/
const FILE_OF_ROWS = /(?:^|\.)(?:jsonl|ndjson|parquet|arrow|csv|tsv|tar|zip)(?:\.gz)?$/i

interface Member {
  readonly key: string
  readonly field: string
  /** What stands in the way, if the content cannot be had. */
  readonly content: Buffer | Damage
}

const notWebDataset = (name: string): Refusal =>
  new Refusal(
    `is a tar archive of a dataset's files, such as ${JSON.stringify(name)}, and no WebDataset shard. Unpack it and convert the folder.`,
  )

/** A tar that stops between two files is whole to its parser, and only the lack of its closing zeros tells. */
async function* wholeTar(source: ByteSource): AsyncGenerator<Buffer> {
  let tail: Buffer = Buffer.alloc(0)
  for await (const chunk of unpackedChunks(source)) {
    tail = Buffer.concat([tail, chunk.subarray(-END.length)]).subarray(-END.length)
    yield chunk
  }
  if (!tail.equals(END)) throw new Error("it lacks the zeros that end a tar")
}

async function* membersOf(source: ByteSource): AsyncGenerator<Member> {
  const archive = extract()
  // A failure destroys the archive, and is thrown from the loop.
  const fed = pipeline(Readable.from(wholeTar(source)), archive).catch(() => {})
  try {
    for await (const entry of archive) {
      const { name, type, size = 0 } = entry.header
      const [, key, field] = type === "directory" || IGNORED.test(name) ? [] : (SAMPLE_FILE.exec(name) ?? [])
      if (field !== undefined && FILE_OF_ROWS.test(field)) throw notWebDataset(name)
      const isWanted = key !== undefined && size <= LIMITS.mediaBytes
      const chunks: Buffer[] = []
      for await (const chunk of entry) if (isWanted) chunks.push(chunk as Buffer)
      if (key === undefined || field === undefined) continue
      const content = !isWanted
        ? new Damage("limit-exceeded", `${name} has ${size} bytes; the limit is ${LIMITS.mediaBytes}.`)
        : type === "link" || type === "symlink"
          ? new Damage("row-shape", `${name} is a link. Pack the tar with --dereference --hard-dereference.`)
          : Buffer.concat(chunks)
      yield { key, field, content }
    }
  } finally {
    archive.destroy()
    await fed
  }
}

function unpacked(member: Member): Member {
  const { key, field, content } = member
  if (content instanceof Damage || !field.endsWith(".gz")) return member
  try {
    return { key, field: field.slice(0, -3), content: gunzipSync(content, { maxOutputLength: LIMITS.recordBytes }) }
  } catch {
    return { key, field, content: new Damage("row-shape", `${key}.${field} does not unpack, or is too large.`) }
  }
}

const isTurns = (value: unknown): boolean =>
  Array.isArray(value) && isObject(value[0]) && ("role" in value[0] || "from" in value[0])

/** The keys of the sample's `json`, and each other file under its field: JSON as it is, text as text, or else by name. */
function sampleOf(members: ReadonlyArray<Member>): SourceRecord {
  const own = new Map([[KEY, JSON.stringify(members[0]?.key)]])
  const held = new Map<string, Uint8Array>()
  let row = new Map<string, string>()
  for (const { key, field, content } of members.map(unpacked)) {
    if (content instanceof Damage) return { value: undefined, damage: content }
    const name = `${key}.${field}`
    if (/(?:^|\.)json$/i.test(field)) {
      const record = recordOf(content) ?? { value: null, text: "null" }
      if (record.text === undefined) return record
      if (field.includes(".")) own.set(field, record.text)
      else if (isObject(record.value)) row = memberTexts(record.text)
      else if (isTurns(record.value)) own.set("messages", record.text)
      else if (Array.isArray(record.value) && isObject(record.value[0])) throw notWebDataset(name)
      else own.set(field, record.text)
      continue
    }
    const isMedia = MEDIA_FILE.test(name)
    if (isMedia) held.set(name, content)
    const isText = !isMedia && content.length <= LIMITS.recordBytes && isUtf8(content) && !content.includes(0)
    own.set(field, JSON.stringify(isText ? content.toString().replace(/\r?\n$/, "") : name))
  }
  const record = recordOf(Buffer.from(objectText(new Map([...own, ...row])))) as SourceRecord
  return held.size > 0 ? { ...record, held, beside: [...held.keys()] } : record
}

async function* samplesOf(source: ByteSource): AsyncGenerator<Member[]> {
  const passed = new Set<string>()
  let sample: Member[] = []
  for await (const member of membersOf(source)) {
    if (member.key !== sample[0]?.key) {
      // Each half would pass for a sample, and a row would lose its image.
      if (passed.has(member.key)) {
        const remedy = "Pack it again with tar --sort=name, or unpack it and convert the folder."
        throw new Refusal(`has the files of the sample ${JSON.stringify(member.key)} apart. ${remedy}`)
      }
      passed.add(member.key)
      if (sample.length > 0) yield sample
      sample = []
    }
    if (sample.some(({ field }) => field === member.field))
      throw new Refusal(`has ${JSON.stringify(`${member.key}.${member.field}`)} twice. Give each sample its own key.`)
    sample.push(member)
  }
  if (sample.length > 0) yield sample
}

export const webDataset: Container = {
  slices: wholeFile,
  async *read(source) {
    let records: SourceRecord[] = []
    let bytes = 0
    try {
      for await (const sample of samplesOf(source)) {
        records.push(sampleOf(sample))
        for (const { content } of sample) bytes += content instanceof Damage ? 0 : content.length
        if (bytes < BATCH_BYTES && records.length < BATCH_RECORDS) continue
        yield { records, lines: 0 }
        records = []
        bytes = 0
      }
    } catch (cause) {
      throw unreadable(source.name, "a tar archive", cause)
    }
    yield { records, lines: 0 }
  },
}
