import type { FileHandle } from "node:fs/promises"
import { setTimeout as pause, setImmediate as yieldTurn } from "node:timers/promises"
import { isObject } from "@trajmill/io/json/values"
import type { RowSummary } from "@trajmill/store/summary"
import { LRUCache } from "lru-cache"
import type { Dataset, ReadablePart, Unchecked } from "../data/dataset.ts"

// The text of all rows is copied once to a temporary file, and a search reads through that.
// At disk-cache speed this needs no index, finds any substring, and holds no text in memory.

const BLOCK_BYTES = 2 << 20
const TURN_MS = 8
/** How long an answer waits for a search to end, before it gives what has been found so far. */
const PATIENCE_MS = 250
const [BEFORE, AFTER] = [40, 160]

const ROW_END = "\0"

const oneLine = (text: string) => text.replace(/\s+/g, " ")

const TEXT_KEYS = new Set(["text", "name", "arguments", "answer", "facts", "description"])

function textOf({ messages, targets }: Unchecked) {
  const pieces: string[] = []
  const collect = (value: unknown, key: string) => {
    if (typeof value === "string" && TEXT_KEYS.has(key)) pieces.push(value)
    else if (Array.isArray(value)) for (const item of value) collect(item, key)
    else if (isObject(value)) for (const name in value) collect(value[name], name)
  }
  collect([messages, targets], "")
  return pieces.join(" ") + ROW_END
}

/** Matches UTF-8 that was read as Latin-1, in either case and with any spacing. Decoding it would take longer. */
function bytePattern(wanted: string) {
  const escaped = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "\\x$&")
  const characters = [...wanted].map((one) => [...new Set([one, one.toLowerCase(), one.toUpperCase()])].map(escaped))
  const choice = (forms: string[]) =>
    forms.every((form) => form.length === 4) ? `[${forms.join("")}]` : `(?:${forms.join("|")})`
  return new RegExp(characters.map(choice).join("").replaceAll("[\\x20]", "[ \\t-\\r]+"), "g")
}

interface Block {
  readonly offset: number
  readonly length: number
  readonly ids: ReadonlyArray<string>
  /** Where each row ends. */
  readonly ends: ReadonlyArray<number>
}

interface Query {
  readonly pattern: RegExp
  /**
   * For each row that has the text, where the row starts and where the text first does. Null if its id or its
   * preview has it: those are in memory, and are found at once.
   */
  readonly hits: Map<string, readonly [line: number, match: number] | null>
  blocks: number
  rows: number
  running?: Promise<void>
}

export class Search {
  private readonly blocks: Block[] = []
  private readonly queries = new LRUCache<string, Query>({ max: 8 })
  private copying: Promise<void> | undefined
  private failure: unknown
  private stopped = false
  private givingWay = 0

  constructor(
    private readonly dataset: Dataset<ReadablePart>,
    private readonly file: FileHandle,
  ) {}

  /** Begins to copy the rows' text, in short turns between requests. */
  prepare(): void {
    this.copying ??= this.copy().catch((cause) => {
      this.failure = cause
    })
  }

  /** Holds the copying back while the user waits for something else. */
  giveWayTo<A>(answer: Promise<A>): Promise<A> {
    this.givingWay++
    return answer.finally(() => this.givingWay--)
  }

  async close(): Promise<void> {
    this.stopped = true
    await Promise.allSettled([this.copying, ...[...this.queries.values()].map((query) => query.running)])
  }

  private async copy() {
    let pending = { lines: [] as Buffer[], ids: [] as string[], ends: [] as number[] }
    let offset = 0
    const flush = async () => {
      const { lines, ids, ends } = pending
      pending = { lines: [], ids: [], ends: [] }
      const bytes = Buffer.concat(lines)
      await this.file.writeFile(bytes)
      this.blocks.push({ offset, length: bytes.length, ids, ends })
      offset += bytes.length
    }
    let turnStart = performance.now()
    for (const { reader, summary } of this.dataset.parts) {
      let place = 0
      for await (const content of reader.scan()) {
        if (this.stopped) return
        const line = Buffer.from(textOf(content))
        const end = (pending.ends.at(-1) ?? 0) + line.length
        pending.lines.push(line)
        pending.ids.push(summary.rows[place++]?.id ?? "")
        pending.ends.push(end)
        if (end >= BLOCK_BYTES) await flush()
        if (performance.now() - turnStart < TURN_MS) continue
        await yieldTurn()
        while (this.givingWay > 0) await pause(TURN_MS)
        turnStart = performance.now()
      }
    }
    await flush()
  }

  private async read(offset: number, length: number) {
    const { buffer, bytesRead } = await this.file.read(Buffer.allocUnsafe(length), 0, length, offset)
    return buffer.subarray(0, bytesRead)
  }

  /** Reads the blocks that the query has not seen, for as long as it is the latest that was asked. */
  private async advance(query: Query) {
    const { pattern, hits } = query
    for (let block = this.blocks[query.blocks]; block; block = this.blocks[++query.blocks]) {
      if (this.stopped || this.queries.values().next().value !== query) return
      const text = (await this.read(block.offset, block.length)).toString("latin1")
      let row = 0
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        while ((block.ends[row] as number) <= match.index) row++
        const id = block.ids[row] as string
        if (!hits.has(id)) hits.set(id, [block.offset + (block.ends[row - 1] ?? 0), block.offset + match.index])
        pattern.lastIndex = block.ends[row] as number
      }
      query.rows += block.ids.length
    }
  }

  private queryFor(wanted: string): Query {
    const inText = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i")
    const listed = this.dataset.rows.filter((row) => inText.test(row.id) || inText.test(row.preview))
    return { pattern: bytePattern(wanted), hits: new Map(listed.map(({ id }) => [id, null])), blocks: 0, rows: 0 }
  }

  async find(typed: string) {
    const wanted = oneLine(typed).trim()
    const query = this.queries.get(wanted) ?? this.queryFor(wanted)
    this.queries.set(wanted, query)
    this.prepare()
    const patience = pause(PATIENCE_MS)
    if (this.blocks.length === 0) await Promise.race([this.copying, patience])
    query.running ??= this.advance(query).finally(() => {
      query.running = undefined
    })
    await Promise.race([query.running, patience])
    if (this.failure) throw this.failure

    const total = this.dataset.rows.length
    return {
      searched: query.rows < total ? query.rows / total : null,
      count: query.hits.size,
      has: (row: RowSummary) => query.hits.has(row.id),
      /** The text around the match. */
      previewOf: async (row: RowSummary) => {
        const [line, match] = query.hits.get(row.id) ?? []
        if (line === undefined || match === undefined) return row.preview
        const start = Math.max(line, match - BEFORE)
        const [text = ""] = (await this.read(start, BEFORE + Buffer.byteLength(wanted) + AFTER))
          .toString()
          .split(ROW_END)
        return `${start > line ? "…" : ""}${oneLine(text).replace(/^\ufffd+|\ufffd+$/g, "")}`
      },
    }
  }
}
