import type { Draft } from "@trajmill/dialects/dialect"
import { PREVIEW_CHARACTERS } from "@trajmill/dialects/question"
import type { Cache } from "@trajmill/engine/cache"
import { Address, type FileDigest } from "@trajmill/engine/files"
import { ByteBuilder } from "@trajmill/io/byte-builder"
import type { Storages } from "@trajmill/io/open/storages"
import { quoted, rememberingLast } from "@trajmill/io/remembering"
import { ReadAhead, worthwhileRead } from "@trajmill/io/storage/reading"
import type { ByteSource } from "@trajmill/io/storage/storage"
import type { MeasuredSink } from "@trajmill/io/storage/writing"
import type { MediaReference, Trajectory } from "@trajmill/model/trajectory"
import { hashOfFile } from "@trajmill/store/indexes"
import * as Schema from "effect/Schema"
import { digest, digestedTexts } from "./digests.ts"
import { messagesOf, writeMessages } from "./outline.ts"

// A fragment is the file in which one unit keeps its rows until they are written. It is part of the cache.
// A row is a line of JSON, then the text of its messages, then its tool list unless that is shared. After the last row
// comes a line with the preview of each.

/** A row without what comes from its place in the run, or from its media's bytes. */
export interface StoredRow extends Omit<Trajectory, "id" | "source" | "media" | "modality" | "tool_use"> {
  readonly media: ReadonlyArray<MediaReference>
}

// A long tool list is stored once, and rows point to it.
const SHARED_TOOLS_CHARACTERS = 2048
const REMEMBERED_TOOLS = 16
type Span = readonly [offset: number, length: number]

/** The most that a preview and its line break take. */
export const PREVIEW_BYTES = 3 * PREVIEW_CHARACTERS + 1

// Row after row can have the same of these.
const [digestOfTools, digestOfTargets, digestOfOther] = [
  rememberingLast(digest),
  rememberingLast(digest),
  rememberingLast(digest),
]

export class FragmentWriter {
  private readonly record = new ByteBuilder()
  private readonly previews = new ByteBuilder()
  private readonly tools = new Map<string, { readonly span: Span; readonly digest: string }>()

  constructor(private readonly sink: MeasuredSink) {}

  /** Gives its offset among the previews. */
  addPreview(preview: string): number {
    const at = this.previews.length
    this.previews.text(preview).text("\n")
    return at
  }

  /** Gives the offset of the previews. */
  async finish(): Promise<number> {
    const start = this.sink.bytes
    await this.sink.write(this.previews.take())
    await this.sink.finish()
    return start
  }

  async add(draft: Draft) {
    const { kind, domain, licence, tools } = draft
    const shared = tools && tools.length > SHARED_TOOLS_CHARACTERS ? await this.share(tools) : undefined
    // A record is built of the texts that the digests hash, so that the messages are encoded only once.
    const texts = digestedTexts(draft)
    const { record } = this
    record.text('[["').text(kind).text('",').text(quoted(domain)).text(",").text(quoted(licence)).text(",")
    if (shared) record.text(`[${shared.span}]`)
    else record.count(tools?.length ?? null)
    const start = record.text("],").text(texts.targets).text(texts.other).length
    writeMessages(record, draft.messages)
    const digests =
      digest(record.since(start)) +
      (shared?.digest ?? digestOfTools(texts.tools)) +
      digestOfTargets(texts.targets) +
      digestOfOther(texts.other)
    const [offset, { length }] = [this.sink.bytes, record.text(shared ? "" : (tools ?? ""))]
    await this.sink.write(record.take())
    return { offset, length, digests, weight: length + (shared?.span[1] ?? 0) }
  }

  private async share(tools: string) {
    const known = this.tools.get(tools)
    if (known) return known
    const bytes = Buffer.from(tools)
    const shared = { span: [this.sink.bytes, bytes.length] as const, digest: digest(bytes) }
    await this.sink.write(bytes)
    if (this.tools.size >= REMEMBERED_TOOLS) this.tools.clear()
    this.tools.set(tools, shared)
    return shared
  }
}

/** Whether a cache still has the fragment that a unit wrote. This check is why a fragment needs no flush. */
export async function holdsFragment({ kept }: { kept: { fragment: FileDigest } }, key: string, cache: Cache) {
  const [{ storage }, { fragment }] = [cache, kept]
  const { file } = cache.addressOf("fragments", key)
  return (await storage.stat(file))?.size === fragment.bytes && (await hashOfFile(storage, file)) === fragment.sha256
}

export const RowPointer = Schema.Struct({ ...Address.fields, offset: Schema.Number, length: Schema.Number })
export type RowPointer = typeof RowPointer.Type

// Every thread has a reader, and all of them share the process's limit on open files, which is 256 on macOS.
const OPEN_FRAGMENTS = 4
const REMEMBERED_FRAGMENTS = 256
const READ_AHEAD_BYTES = 1 << 16

/** Reads rows in any order, with few files open. */
export class FragmentReader {
  private readonly open = new Map<string, { source: ByteSource; bytes: ReadAhead }>()
  /** For each fragment, where its last row ended, and the last tool list that its rows shared. */
  private readonly seen = new Map<string, { passed?: number; tools?: { offset: number; text: string } }>()

  constructor(private readonly storages: Storages) {}

  private async openFragment({ uri, file }: Address) {
    const storage = await this.storages.open(uri)
    // A file on a network takes no descriptor, and a request to open.
    if (this.open.size >= (storage.requestsAtOnce > 1 ? REMEMBERED_FRAGMENTS : OPEN_FRAGMENTS)) await this.close()
    const source = await storage.open(file)
    const fragment = { source, bytes: new ReadAhead(source, worthwhileRead(source, READ_AHEAD_BYTES)) }
    this.open.set(file, fragment)
    return fragment
  }

  async read(pointer: RowPointer): Promise<StoredRow> {
    const { file, offset, length } = pointer
    const fragment = this.open.get(file) ?? (await this.openFragment(pointer))
    if (!this.seen.has(file) && this.seen.size >= REMEMBERED_FRAGMENTS) this.seen.clear()
    const seen = this.seen.get(file) ?? {}
    this.seen.set(file, seen)
    // After a jump, as in a shuffle, reading ahead would be wasted.
    const gap = offset - (seen.passed ?? offset)
    const reader =
      gap >= 0 && gap < worthwhileRead(fragment.source, READ_AHEAD_BYTES) ? fragment.bytes : fragment.source
    seen.passed = offset + length
    const record = (fragment.bytes.peek(offset, length) ?? (await reader.read(offset, length))).toString()
    const lineEnd = record.indexOf("\n")
    const [[kind, domain, licence, listed], targets, [media, dialect, spelling, extra], outline] = JSON.parse(
      record.slice(0, lineEnd),
    )
    const messages = messagesOf(outline, record.slice(lineEnd + 1))
    if (Array.isArray(listed) && seen.tools?.offset !== listed[0]) {
      const [at, size] = listed as unknown as Span
      seen.tools = {
        offset: at,
        text: (fragment.bytes.peek(at, size) ?? (await fragment.source.read(at, size))).toString(),
      }
    }
    const references = media.map(([kind, path, video, frame_index, fps]: unknown[]) => ({
      kind,
      path,
      video,
      frame_index,
      fps,
    }))
    const ownTools = typeof listed === "number" ? record.slice(record.length - listed) : null
    const tools = Array.isArray(listed) ? (seen.tools?.text as string) : ownTools
    return { kind, domain, licence, tools, messages, media: references, targets, dialect, spelling, extra }
  }

  async close(): Promise<void> {
    for (const { source } of this.open.values()) await source.close()
    this.open.clear()
  }
}
