import { isObject } from "@trajmill/io/json/values"
import type { Problem } from "@trajmill/model/finding"
import { hasPlaceholderPrompt, PLACEHOLDER_MESSAGE } from "../conversation/suspicions.ts"
import { TurnText } from "../conversation/turn.ts"
import { keysIn } from "../conversation/turn-keys.ts"
import type { Draft } from "../dialect.ts"
import { listOf } from "./media.ts"
import type { RowReading } from "./row-reading.ts"
import { isRendered } from "./template.ts"

// Checks that a row's question is the one that its answer belongs to.

const CHOICE_KEYS = ["options", "choices", "A"]
const PASSAGE_KEYS = ["context", "contexts", "passage", "article", "documents", "input", "instructions"]
const CONTEXT_KEYS = [...CHOICE_KEYS, "hint", ...PASSAGE_KEYS]

const PICKS_A_LETTER =
  /^\W*[A-J](?:\W*$|[.):] )|(?:[Aa]nswer(?: is|:)|[Oo]ption|<answer>|\\boxed\{)\W{0,3}[A-J](?:[.):}<*]|\s*$)/
const POINTS_AT_CHOICES = /\b(?:of the following|of these|options|choices)\b/i
const CHOICE_LABEL = /^\(?[A-J][.):]\s*/
const SOUGHT_CHARACTERS = 60
/** Fewer words are a label, such as "geometry diagram". */
const IS_PROSE = /(?:\S+\s+){3}\S|\P{ASCII}{10}/u

function textsIn(value: unknown): string[] {
  if (value === null || value === undefined) return []
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value).trim()]
}

const textOfRole = ({ messages }: Draft, wanted: (role: string) => boolean): string =>
  messages.flatMap(({ role, parts }) => (wanted(role) ? new TurnText(parts).text : [])).join("\n")

/** Whether the answer means nothing without the choices: it is a letter or a place, or the question points at them. */
function needsChoices(draft: Draft, asked: string, choices: unknown): boolean {
  const answer = (draft.targets?.answer ?? textOfRole(draft, (role) => role === "assistant")).trim()
  const isPlace = /^\d$/.test(answer) && Number(answer) <= listOf(choices).length && !textsIn(choices).includes(answer)
  return isPlace || PICKS_A_LETTER.test(answer) || POINTS_AT_CHOICES.test(asked)
}

/** Sources label and space the same choice in many ways, so only the start of its words is sought. */
const startOf = (text: string): string =>
  text.slice(0, SOUGHT_CHARACTERS).replace(CHOICE_LABEL, "").replace(/\s+/g, " ").trim()

/** The texts under a key, and those of them that the question does not repeat. */
function textsUnder(value: unknown, asked: string): { all: string[]; absent: string[] } {
  // ARC and CommonsenseQA keep their choices as parallel lists of `label` and `text`.
  const all = textsIn(isObject(value) ? (value.text ?? value) : value)
  return { all, absent: all.filter((text) => !asked.includes(startOf(text))) }
}

/**
 * Looks for a key that is a part of the question, and that the question does not repeat. Beside a list of turns, a
 * passage is as often what they were written from, so it is only a warning.
 */
export function checkContext(row: RowReading, draft: Draft, isFlat: boolean): void {
  const { values, mapping } = row
  const others = draft.extra ?? draft.targets?.extra
  if (!others || mapping.question || !CONTEXT_KEYS.some((key) => values[key])) return
  const unread = keysIn(others)
  const asked = textOfRole(draft, (role) => role !== "assistant").replace(/\s+/g, " ")
  let doubt: Problem | undefined
  for (const key of CONTEXT_KEYS.filter((name) => unread.includes(name))) {
    const { all, absent } = textsUnder(values[key], asked)
    if (absent.length === 0) continue
    const isNeeded = CHOICE_KEYS.includes(key)
      ? needsChoices(draft, asked, values[key])
      : isFlat && PASSAGE_KEYS.includes(key) && absent.some((text) => IS_PROSE.test(startOf(text)))
    const message = `"${key}" looks like a part of the question, and the model is not shown it. A --read script can join them.`
    if (isNeeded && 2 * absent.length >= all.length) row.objectTo("prompt-incomplete", message, key)
    else doubt ??= { code: "question-incomplete", message, field: key }
  }
  if (doubt) row.problems.push(doubt)
}

/** Objects to a question that is only a stand-in, or that is a whole rendered prompt. */
export function checkQuestion(row: RowReading, draft: Draft): void {
  if (hasPlaceholderPrompt(draft)) row.objectTo("prompt-incomplete", PLACEHOLDER_MESSAGE, "prompt")
  const texts = draft.messages.find(({ role }) => role === "user")?.parts.filter(({ type }) => type === "text") ?? []
  if (!isRendered(new TurnText(texts).text)) return
  const problem = "The question is a rendered chat template, and where its turns begin and end is not certain."
  row.objectTo("template-in-text", `${problem} A --read script can cut it into turns.`, "messages")
}
