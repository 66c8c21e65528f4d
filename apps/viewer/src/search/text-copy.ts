import type { FileHandle } from "node:fs/promises"
import { setTimeout as pause, setImmediate as yieldTurn } from "node:timers/promises"
import { LRUCache } from "lru-cache"
import type { ReadablePart } from "../data/dataset.ts"
import { shownJson } from "../shown-json.ts"
import { BREAK, textOf } from "./row-text.ts"

const BLOCK_BYTES = 2 << 20
const TURN_MS = 8
/** Its own, and its list of tools. */
export const TEXTS_PER_ROW = 2

/** Some texts, one after another in the file. */
export interface Block {
  readonly offset: number
  readonly length: number
  /** The number of its first text. */
  readonly first: number
  /** Where each text ends. */
  readonly ends: ReadonlyArray<number>
  /** How many rows have all their texts in this block and those before it. */
  readonly rows: number
}

/**
 * The text of all rows, copied once to a temporary file for searches to read through.
 * At disk-cache speed this needs no index, finds any substring, and holds no text in memory.
 */
export class TextCopy {
  readonly blocks: Block[] = []
  /** The numbers of each row's texts, by its id. */
  readonly textsOf = new Map<string, ReadonlyArray<number>>()
  failure: unknown
  isClosed = false
  private copying: Promise<void> | undefined
  private givingWay = 0
  private pending = { texts: [] as Buffer[], ends: [] as number[] }
  private count = 0
  // A list of tools can be most of a row, and the same in thousands.
  private readonly toolLists = new LRUCache<string, number>({
    max: 1024,
    maxSize: 16 << 20,
    sizeCalculation: (_, tools) => tools.length + 1,
  })

  /** A row that is in several of the parts has the texts of each. */
  constructor(
    private readonly parts: ReadonlyArray<ReadablePart>,
    private readonly file: FileHandle,
  ) {}

  /** Copies in short turns between requests. */
  begin(): Promise<void> {
    this.copying ??= this.copy().catch((cause) => {
      this.failure = cause
    })
    return this.copying
  }

  /** Holds the copying back while the user waits for something else. */
  giveWayTo<A>(answer: Promise<A>): Promise<A> {
    this.givingWay++
    return answer.finally(() => this.givingWay--)
  }

  async close(): Promise<void> {
    this.isClosed = true
    await this.copying
  }

  async read(offset: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.file.read(Buffer.allocUnsafe(length), 0, length, offset)
    return buffer.subarray(0, bytesRead)
  }

  private add(text: string) {
    const bytes = Buffer.from(text + BREAK)
    const { texts, ends } = this.pending
    texts.push(bytes)
    ends.push((ends.at(-1) ?? 0) + bytes.length)
    return this.count++
  }

  private addTools(tools: string) {
    const number = this.toolLists.get(tools) ?? this.add(shownJson(tools))
    this.toolLists.set(tools, number)
    return number
  }

  private async flush(rows: number) {
    const { texts, ends } = this.pending
    this.pending = { texts: [], ends: [] }
    const bytes = Buffer.concat(texts)
    const last = this.blocks.at(-1)
    await this.file.writeFile(bytes)
    const offset = last ? last.offset + last.length : 0
    this.blocks.push({ offset, length: bytes.length, first: this.count - ends.length, ends, rows })
  }

  private async copy() {
    let rows = 0
    let turnStart = performance.now()
    for (const { reader, summary } of this.parts) {
      let place = 0
      for await (const content of reader.scan()) {
        if (this.isClosed) return
        const id = summary.rows[place++]?.id ?? ""
        const own = [this.add(textOf(content)), this.addTools(typeof content.tools === "string" ? content.tools : "")]
        this.textsOf.set(id, this.textsOf.get(id)?.concat(own) ?? own)
        rows++
        if ((this.pending.ends.at(-1) ?? 0) >= BLOCK_BYTES) await this.flush(rows)
        if (performance.now() - turnStart < TURN_MS) continue
        await yieldTurn()
        while (this.givingWay > 0) await pause(TURN_MS)
        turnStart = performance.now()
      }
    }
    await this.flush(this.rowCount)
  }

  get rowCount(): number {
    return this.parts.reduce((sum, { summary }) => sum + summary.rows.length, 0)
  }
}
