import { open } from "node:fs/promises"
import { setTimeout as pause } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { temporaryCache } from "@trajmill/engine/caches"
import { closing } from "@trajmill/engine/resources"
import * as Effect from "effect/Effect"
import { LRUCache } from "lru-cache"
import type { ReadablePart } from "../data/dataset.ts"
import { phrasePattern } from "../phrase.ts"
import { BREAK } from "./row-text.ts"
import { TEXTS_PER_ROW, TextCopy } from "./text-copy.ts"

/** How long an answer waits for a search to end, before it gives what has been found so far. */
const PATIENCE_MS = 250
const BEFORE = 40
const AFTER = 160
/** What an excerpt starts with, for each of a row's texts. */
const TEXT_NAMES = ["", "In a tool schema: ", "Before the steps: ", "Before the steps, in a tool schema: "]

const escaped = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "\\x$&")

const WIDE_SPACES = [..."\u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff"].map(escaped)
/** All that `\s` matches. The range is U+2000 to U+200A. */
const SPACE = `(?:[ \\t-\\r]|\\xe2\\x80[\\x80-\\x8a]|${WIDE_SPACES.join("|")})`

function anyOf(texts: ReadonlyArray<string>): string {
  const forms = texts.map(escaped)
  return forms.every((form) => form.length === 4) ? `[${forms.join("")}]` : `(?:${forms.join("|")})`
}

interface Query {
  /** Matches UTF-8 that was read as Latin-1. Decoding it would take longer. */
  readonly pattern: RegExp
  /** By the number of each text that matches, where that starts in the file and where the match first does. */
  readonly hits: Map<number, readonly [text: number, match: number]>
  blocks: number
  running?: Promise<void>
}

/** Reads through the copy of the rows' text, and remembers how far each of the latest searches has come. */
export class Search {
  private readonly queries = new LRUCache<string, Query>({ max: 8 })

  constructor(readonly copy: TextCopy) {}

  async close(): Promise<void> {
    await Promise.allSettled([this.copy.close(), ...[...this.queries.values()].map((query) => query.running)])
  }

  /** Reads the blocks that the query has not seen, for as long as it is the latest that was asked. */
  private async advance(query: Query) {
    const { pattern, hits } = query
    const { copy } = this
    for (let block = copy.blocks[query.blocks]; block; block = copy.blocks[++query.blocks]) {
      if (copy.isClosed || this.queries.values().next().value !== query) return
      const { offset, first, ends } = block
      const bytes = (await copy.read(offset, block.length)).toString("latin1")
      let text = 0
      for (let match = pattern.exec(bytes); match; match = pattern.exec(bytes)) {
        while ((ends[text] as number) <= match.index) text++
        hits.set(first + text, [offset + (ends[text - 1] ?? 0), offset + match.index])
        pattern.lastIndex = ends[text] as number
      }
    }
  }

  /** The text around a match, as far as it is of one piece. */
  private async excerpt([text, match]: readonly [number, number], wanted: string) {
    const start = Math.max(text, match - BEFORE)
    const bytes = await this.copy.read(start, match - start + Buffer.byteLength(wanted) + AFTER)
    const from = bytes.lastIndexOf(BREAK, match - start) + 1
    const [piece = ""] = bytes.toString("utf8", from).split(BREAK)
    return `${from === 0 && start > text ? "…" : ""}${piece.replace(/\s+/g, " ").replace(/^\ufffd+|\ufffd+$/g, "")}`
  }

  /** `wanted` has more than white space. Many rows offer the same tools, so their schemas count only if asked for. */
  async find(wanted: string, withSchemas: boolean) {
    const { copy } = this
    const pattern = phrasePattern(wanted, { anyOf, space: SPACE })
    const query: Query = this.queries.get(pattern) ?? { pattern: new RegExp(pattern, "g"), hits: new Map(), blocks: 0 }
    this.queries.set(pattern, query)
    const copying = copy.begin()
    const patience = pause(PATIENCE_MS)
    if (copy.blocks.length === 0) await Promise.race([copying, patience])
    query.running ??= this.advance(query).finally(() => {
      query.running = undefined
    })
    await Promise.race([query.running, patience])
    if (copy.failure) throw copy.failure

    const rows = copy.blocks[query.blocks - 1]?.rows ?? 0
    const textOf = (id: string) =>
      copy.textsOf.get(id)?.find((text, at) => (withSchemas || at % TEXTS_PER_ROW === 0) && query.hits.has(text))
    return {
      searched: rows < copy.rowCount ? rows / copy.rowCount : null,
      /** While it is the same, so are the rows that were found. */
      progress: query.blocks,
      has: (id: string) => textOf(id) !== undefined,
      excerptOf: async (id: string) => {
        const text = textOf(id) ?? -1
        const hit = query.hits.get(text)
        const where = TEXT_NAMES[copy.textsOf.get(id)?.indexOf(text) ?? 0] ?? ""
        return hit && where + (await this.excerpt(hit, wanted))
      },
    }
  }
}

/** For the rows of these parts, and for those rows as they were before any steps. */
export const openSearch = (parts: ReadonlyArray<ReadablePart>) =>
  Effect.gen(function* () {
    const { storage } = yield* temporaryCache
    const file = yield* closing(() => open(fileURLToPath(`${storage.uri}/text`), "w+"))
    return yield* closing(
      () => new Search(new TextCopy([...parts, ...parts.flatMap(({ before }) => before ?? [])], file)),
    )
  })
