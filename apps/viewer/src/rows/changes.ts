import { asTemplatesPrint, elementTexts } from "@trajmill/io/json/text"
import { sideStartsOf } from "@trajmill/model/pairs"
import { toolIn } from "@trajmill/model/plain-calls"
import type { Part } from "@trajmill/model/trajectory"
import { diffArrays, diffWordsWithSpace } from "diff"
import type { Change, ChangeSide } from "../api.ts"
import { digestsOf, type Found, type ReadablePart } from "../data/dataset.ts"
import * as format from "../format.ts"
import { canLayOut, shownJson } from "../shown-json.ts"
import { splitExtra } from "./found.ts"
import { weightsOf } from "./losses.ts"

/** Comparing takes time by the square of this. Beyond it, all of the one replaces all of the other. */
const MOST_EDITS = { maxEditLength: 1000 }

/** A piece of a row that is compared as one. */
interface Piece {
  readonly title: string
  readonly text: string
  readonly slot?: number
  /** Tells media apart. */
  readonly digest?: string
}

/** Spacing and escapes are no change. */
const tidy = (json: string) => (canLayOut(json) ? shownJson(asTemplatesPrint(json)) : json)

async function piecesOf({ row, part: { reader, summary }, place }: Found<ReadablePart>): Promise<Piece[]> {
  const content = await reader.content(place)
  const digests = digestsOf(summary, place)
  const weights = weightsOf(content)
  function pieceOf(role: string, part: Part): Piece {
    if (part.type === "tool_call") return { title: "call", text: `${part.name} ${tidy(part.arguments)}` }
    if ("text" in part) return { title: part.type === "text" ? role : "reasoning", text: part.text }
    const item = summary.rows[place]?.items[part.media] ?? -1
    const side = summary.items.sides[item]
    const bytes = summary.items.bytes[item] ?? 0
    const text = [side && `${format.count(side)} pixels long`, format.bytes(bytes)].filter(Boolean).join(", ")
    const own = digests.filter((_, slot) => slot === part.media || content.media[slot]?.video === part.media)
    const slot = content.media[part.media]?.kind === "video" ? undefined : part.media
    return { title: `${role}: ${part.type}`, text, slot, digest: own.join() }
  }
  // The chosen side goes on from the shared turns, so it lines up with the trajectory that a pair was made from.
  const firstRejected = sideStartsOf(content)?.rejected ?? Number.POSITIVE_INFINITY
  const turns = content.messages.flatMap(({ role, parts }, at) =>
    parts.map((part, place) => {
      const piece = pieceOf(role === "tool" ? "result" : role, part)
      const weight = weights[at]?.[place] ?? null
      const loss =
        weight === 0 ? "‹masked from the loss›\n" : weight === null || weight === 1 ? "" : `‹loss × ${weight}›\n`
      const title = at < firstRejected ? piece.title : `rejected side: ${piece.title}`
      return { ...piece, title, text: loss + piece.text }
    }),
  )
  const { tools, targets, licence } = content
  const { extra, found } = splitExtra(content)
  const schemas = (tools === null ? [] : canLayOut(tools) ? elementTexts(tools) : [tools]).map((text) => ({
    title: `schema of ${(canLayOut(text) && toolIn(JSON.parse(text))?.name) || "a tool"}`,
    text: tidy(text),
  }))
  const judged = Object.entries(targets ?? {}).map(([key, value]) => [`judge: ${key}`, value] as const)
  const others = [...Object.entries({ kind: row.kind, domain: row.domain, licence, "other keys": extra }), ...judged]
    .filter(([, value]) => value !== null)
    .map(([title, value]) => ({ title, text: tidy(typeof value === "string" ? value : JSON.stringify(value)) }))
  const answers = found.map(({ key, json }) => ({ title: `extra.${key}`, text: tidy(json) }))
  return [...turns, ...schemas, ...others, ...answers]
}

/** Pairs up equal items in order, and gives those between two pairs to `between`. */
function aligned<A>(
  olds: Piece[],
  news: Piece[],
  keyOf: (piece: Piece) => string,
  same: (old: Piece, now: Piece) => A,
  between: (olds: Piece[], news: Piece[]) => A[],
): A[] {
  const runs = diffArrays(olds.map(keyOf), news.map(keyOf), MOST_EDITS)
  if (!runs) return between(olds, news)
  const pairs: A[] = []
  let removed: Piece[] = []
  let added: Piece[] = []
  const oldsLeft = [...olds]
  const newsLeft = [...news]
  for (const run of runs) {
    if (run.removed) removed = oldsLeft.splice(0, run.count)
    else if (run.added) added = newsLeft.splice(0, run.count)
    else {
      const now = newsLeft.splice(0, run.count)
      pairs.push(
        ...between(removed, added),
        ...oldsLeft.splice(0, run.count).map((old, at) => same(old, now[at] as Piece)),
      )
      removed = []
      added = []
    }
  }
  return pairs.concat(between(removed, added))
}

const sideOf = ({ text, slot }: Piece, isChanged: boolean): ChangeSide => ({
  spans: [{ text, isChanged }],
  slot: slot ?? null,
})

/** The spaces between changed words count as changed, so that a new sentence is marked as one. */
function spansOf(runs: ReadonlyArray<{ value: string; added: boolean; removed: boolean }>) {
  const spans: { text: string; isChanged: boolean }[] = []
  const differs = (at: number) => !!(runs[at]?.added || runs[at]?.removed)
  for (const [at, { value }] of runs.entries()) {
    const isChanged = differs(at) || (value === " " && differs(at - 1) && differs(at + 1))
    const last = spans.at(-1)
    if (last?.isChanged === isChanged) last.text += value
    else spans.push({ text: value, isChanged })
  }
  return spans
}

function edited(old: Piece, now: Piece): Change {
  const words = diffWordsWithSpace(old.text, now.text, MOST_EDITS)
  const side = (piece: Piece, without: "added" | "removed") => ({
    ...sideOf(piece, true),
    ...(words && { spans: spansOf(words.filter((run) => !run[without])) }),
  })
  return { title: now.title, isSame: false, before: side(old, "added"), after: side(now, "removed") }
}

const identityOf = ({ title, text, digest }: Piece): string => JSON.stringify([title, text, digest])

/** Whether `changesBetween` would show a change. It does not look for the words that differ, which takes longer. */
export async function differ(before: Found<ReadablePart>, after: Found<ReadablePart>): Promise<boolean> {
  return (await piecesOf(before)).map(identityOf).join() !== (await piecesOf(after)).map(identityOf).join()
}

/** Each piece of a row, in order, beside what it was before the steps. */
export async function changesBetween(before: Found<ReadablePart>, after: Found<ReadablePart>): Promise<Change[]> {
  const unpaired = (olds: Piece[], news: Piece[]): Change[] => [
    ...olds.map((old) => ({ title: old.title, isSame: false, before: sideOf(old, true), after: null })),
    ...news.map((now) => ({ title: now.title, isSame: false, before: null, after: sideOf(now, true) })),
  ]
  return aligned(
    await piecesOf(before),
    await piecesOf(after),
    identityOf,
    (old, now): Change => ({ title: now.title, isSame: true, before: sideOf(old, false), after: sideOf(now, false) }),
    (olds, news) => aligned(olds, news, ({ title }) => title, edited, unpaired),
  )
}
