import { skipSpace } from "@trajmill/io/json/text"
import { parseIfJson } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import type { ToolCall } from "@trajmill/model/trajectory"
import { toolsShownIn } from "./prompt-tools.ts"
import type { Block, PartSpan } from "./spans.ts"
import {
  bareCallsAt,
  blocksIn,
  jsonBlockAt,
  proseSpans,
  QUOTED,
  RESULT,
  RESULT_JOINT_PATTERN,
  reasoningSpan,
  spansAround,
} from "./spans.ts"
import { toolListOf } from "./tools.ts"
import type { Turn } from "./turn.ts"
import { asParts, hasCallPart, hasMedia, kindOf, TurnText } from "./turn.ts"
import { xmlBlockAt } from "./xml-calls.ts"

// Finds the calls and results that a source wrote as text, in turns whose roles do not say so. A call stands only in
// an assistant's turn, and a result only after a call. What is left as text, `suspicions.ts` points out.

const OPENING = String.raw`(<tool_call>\s*(?:[{[]|<function=)|<function=[^<>\n]+>)`
const UNQUOTED_BLOCK = new RegExp(`${QUOTED}|${OPENING}`, "g")
const ANY_BLOCK = new RegExp(OPENING, "g")
const BARE_JSON = /^(?:```(?:json)?[ \t]*\n)?(?=[{[])/gm
const CLOSING_FENCE = /```\s*$/
const RESULT_LEAD_IN = /^\s*(?:observation|(?:tool|function)[ _](?:result|response|output))s?\s*:/i

const isAssistants = (turn: Turn | undefined) => kindOf(turn) === "assistant" || kindOf(turn) === "call"
const textIn = ({ content }: Turn) => (typeof content === "string" ? content : new TurnText(content).text)

function hasResultTags(turn: Turn) {
  const text = textIn(turn)
  const open = text.indexOf(RESULT[0])
  return open !== -1 && text.includes(RESULT[1], open) && text[open - 1] !== "`"
}

/** With no tag, only what a person would not type counts as a result. */
function looksLikeResult(turn: Turn) {
  const text = textIn(turn)
  return (
    hasMedia(turn.content) || RESULT_LEAD_IN.test(text) || (/^\s*[{[]/.test(text) && parseIfJson(text) !== undefined)
  )
}

/** How a turn stands to calls that come before it: as their stated result, as a likely one, or as the row's end. */
function standingOf(turn: Turn | undefined): "result" | "likely" | "end" | undefined {
  if (!turn) return "end"
  if (kindOf(turn) !== "user") return kindOf(turn) === "tool" ? "result" : undefined
  if (hasResultTags(turn)) return "result"
  return turn.answersCalls || looksLikeResult(turn) ? "likely" : undefined
}

function bareBlockIn(text: string): Block | undefined {
  const { rest } = reasoningSpan(text)
  const prose = text.slice(rest)
  const unfenced = text.replace(CLOSING_FENCE, "")
  const [first] = prose.matchAll(BARE_JSON)
  const calls = first && bareCallsAt(unfenced, rest + first.index + first[0].length)
  return calls && { start: rest + first.index, end: text.length, calls }
}

/** The end of the results that start here, one after another. */
function resultsEnd(text: string, start: number) {
  let end = start
  while (text.startsWith(RESULT[0], end)) {
    const close = text.indexOf(RESULT[1], end)
    if (close === -1)
      throw new BadRow("row-shape", `A ${RESULT[0]} in an assistant's turn is never closed.`, "messages")
    end = skipSpace(text, close + RESULT[1].length)
  }
  return end
}

class CallFinder {
  constructor(
    private readonly tools: string | null,
    private readonly systemPrompt: string,
  ) {}

  /** For the types of arguments, the schemas in the system prompt do as well as the row's own. */
  private readonly schemas = (): string | null => this.tools ?? toolsShownIn(this.systemPrompt)

  private readonly blockAt = (text: string, open: number) =>
    xmlBlockAt(text, open, this.schemas) ?? jsonBlockAt(text, open)

  /** Up to the first that a result follows. */
  private blocksUpToResult(text: string, opening: RegExp) {
    const blocks: Block[] = []
    for (const block of blocksIn(text, opening, this.blockAt)) {
      blocks.push(block)
      if (text.startsWith(RESULT[0], skipSpace(text, block.end))) break
    }
    return blocks
  }

  /** A result proves that there is a call, so one that does not parse is then the row's fault, and not just text. */
  private blocksOf(text: string, isProved: boolean): Block[] {
    try {
      const unquoted = this.blocksUpToResult(text, UNQUOTED_BLOCK)
      if (unquoted.length > 0 || !isProved) return unquoted
      const quoted = this.blocksUpToResult(text, ANY_BLOCK)
      return quoted.length > 0 ? quoted : [bareBlockIn(text) ?? []].flat()
    } catch (cause) {
      if (isProved || !(cause instanceof BadRow) || /<\/tool_call>\s*<tool_response>/.test(text)) throw cause
      return []
    }
  }

  /** Prose may end by showing a call. A call that is made stands on its own, or names one of the row's tools. */
  private endsOnCalls(text: string, blocks: ReadonlyArray<Block>) {
    const first = blocks[0]
    const last = blocks.at(-1)
    if (!first || !last || text.slice(last.end).trim() !== "") return false
    const isListed = ({ part }: PartSpan) =>
      this.tools !== null && toolListOf(this.tools).schemas.has((part as ToolCall).name)
    return /(?:^|\n|>)$/.test(text.slice(0, first.start).replaceAll(" ", "")) || first.calls.some(isListed)
  }

  /** An assistant's turn, cut around any results in it. `next` is the first turn after it that is not the assistant's. */
  piecesOf(turn: Turn, next: Turn | undefined, isLast: boolean): Turn[] {
    const whole = new TurnText(turn.content)
    const standing = standingOf(next)
    const pieces: Turn[] = []
    const add = (start: number, end: number | undefined, more: Partial<Turn>) =>
      pieces.push({
        ...turn,
        content: whole.slice(start, end),
        ...(start > 0 && { continues: true, extra: null }),
        ...more,
      })
    for (let from = 0; from === 0 || from < whole.text.length; ) {
      const text = whole.text.slice(from)
      const blocks = this.blocksOf(text, (standing === "result" && isLast) || kindOf(turn) === "call")
      const end = skipSpace(text, blocks.at(-1)?.end ?? text.length)
      if (!text.startsWith(RESULT[0], end)) {
        const areCalls =
          standing === "result" || kindOf(turn) === "call" || (standing && this.endsOnCalls(text, blocks))
        if (areCalls && blocks.length > 0) add(from, undefined, { spans: spansAround(text, blocks) })
        else if (from > 0) add(from, undefined, { kind: "assistant", spans: proseSpans(text) })
        else pieces.push(turn)
        break
      }
      add(from, from + end, { spans: spansAround(text.slice(0, end), blocks) })
      const after = from + resultsEnd(text, end)
      add(from + end, after, { kind: "tool", isWrapped: true, isShared: true })
      from = after
    }
    return pieces
  }
}

const joinContents = (...contents: Turn["content"][]): Turn["content"] =>
  contents.every((content) => typeof content === "string") ? contents.join("") : contents.flatMap(asParts)

/** A turn of results. Words of the user after them are a turn of their own; anything else outside the tags goes within. */
function resultPieces(turn: Turn): Turn[] {
  const isUsers = kindOf(turn) === "user"
  const result: Turn = { ...turn, kind: "tool", isShared: turn.isShared || isUsers }
  const whole = new TurnText(turn.content)
  const { text } = whole
  const open = text.indexOf(RESULT[0])
  const close = text.lastIndexOf(RESULT[1])
  const isBare = !hasResultTags(turn) || text.indexOf(RESULT[1]) < open
  const after = skipSpace(text, close + RESULT[1].length)
  const hasOutside = text.slice(0, open).trim() !== "" || after < text.length
  // A tool's own text may quote the tags.
  if (isBare || (hasOutside && !isUsers))
    return [{ ...result, isWrapped: isBare && text.search(RESULT_JOINT_PATTERN) !== -1 }]
  if (!hasOutside) return [{ ...result, isWrapped: true }]

  const rest = whole.slice(after)
  const remark = after < text.length && !hasMedia(rest)
  const inner = [whole.slice(skipSpace(text, 0), open), whole.slice(open + RESULT[0].length, close), remark ? "" : rest]
  const wrapped = { ...result, isWrapped: true, content: joinContents(RESULT[0], ...inner, RESULT[1]) }
  return remark ? [wrapped, { role: turn.role, kind: "user", content: rest, continues: true }] : [wrapped]
}

const MAY_HOLD_CALLS = /<tool_(?:call|response)>|<function=/

function needsSearch(turn: Turn, at: number, turns: ReadonlyArray<Turn>) {
  const kind = kindOf(turn)
  const next = kindOf(turns[at + 1])
  const hasCalls = kind === "call" || hasCallPart(turn)
  if (hasCalls ? next === "user" : kind === "assistant" && next === "tool") return true
  return kind !== "system" && MAY_HOLD_CALLS.test(textIn(turn))
}

/** The turns with each call found, and each result as a turn of its own. Throws `BadRow`. */
export function withCallsInText(turns: ReadonlyArray<Turn>, tools: string | null): ReadonlyArray<Turn> {
  if (!turns.some(needsSearch)) return turns
  const finder = new CallFinder(tools, kindOf(turns[0]) === "system" ? textIn(turns[0] as Turn) : "")
  const found: Turn[] = []
  let nextOther = 0
  for (const [at, turn] of turns.entries()) {
    const previous = found.at(-1)
    if (isAssistants(turn)) {
      for (nextOther = Math.max(nextOther, at); isAssistants(turns[nextOther]); ) nextOther++
      const isBare =
        kindOf(turn) === "call" && !MAY_HOLD_CALLS.test(textIn(turn).slice(0, textIn(turn).indexOf("{") >>> 0))
      const pieces =
        hasCallPart(turn) || isBare ? [turn] : finder.piecesOf(turn, turns[nextOther], nextOther === at + 1)
      for (const piece of pieces) found.push(piece)
      continue
    }
    const followsCalls =
      previous &&
      (kindOf(previous) === "call" ||
        hasCallPart(previous) ||
        previous.spans?.some(({ part }) => part.type === "tool_call"))
    const standing = standingOf(turn)
    const isResult =
      kindOf(turn) === "tool" || (followsCalls ? standing : standing === "result" && kindOf(previous) === "tool")
    found.push(...(isResult ? resultPieces(turn) : [turn]))
  }
  return found
}
