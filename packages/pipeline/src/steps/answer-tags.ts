// Finds where a text gives its answer, as against where it only speaks of the tags.

const ANSWER_TAGS = /<(\/?)(?:final[_ -]?)?answer>/gi
/** GLM's, which can also stand inside answer tags. */
const BOX_TOKENS = /<\|(?:begin|(end))_of_box\|>/gi
/** What stands between the tags when a text quotes their form. */
const PLACEHOLDER = /^\s*(?:and|\.\.\.|…|[{[]?(?:your |the )?(?:final )?answer(?: here)?[}\]]?)\s*$/i
const BOXED = /\\(?:boxed|fbox)\s*\{/g

/** An answer between tags. `start` and `end` include them. */
export interface Tagged {
  readonly start: number
  readonly end: number
  readonly answer: string
}

export const hasAnswerTags = (text: string): boolean =>
  text.search(ANSWER_TAGS) !== -1 || text.search(BOX_TOKENS) !== -1

export const isPlaceholder = (answer: string): boolean => PLACEHOLDER.test(answer)

const isQuoted = (text: string, start: number, end: number): boolean =>
  /[`'"]/.test(text[start - 1] ?? "") && text[end] === text[start - 1]

/** "In <answer> tags" speaks of the tag, and "<answer>4" at the end of a reply that was cut short uses it. */
const isMention = (after: string): boolean => !/^(\n\s*)?[^\s.,;:)]/.test(after)

/** `tags` matches both tags of a pair, and has a first group for the closing one. */
function answersBetween(tags: RegExp, text: string): Tagged[] {
  const answers: Tagged[] = []
  let opening: { readonly start: number; readonly end: number } | undefined
  for (const { 0: tag, 1: closes, index } of text.matchAll(tags)) {
    const end = index + tag.length
    if (isQuoted(text, index, end)) continue
    const last = answers.at(-1)
    // A tag that is doubled counts once.
    const follows = (earlier: { readonly end: number }): boolean => text.slice(earlier.end, index).trim() === ""
    if (!closes) opening = { start: opening && follows(opening) ? opening.start : index, end }
    else if (opening) {
      const answer = text.slice(opening.end, index)
      if (!PLACEHOLDER.test(answer) && !isQuoted(text, opening.start, end))
        answers.push({ start: opening.start, end, answer: answer.trim() })
      opening = undefined
    } else if (last && follows(last)) answers[answers.length - 1] = { ...last, end }
  }
  if (!opening || answers.length > 0) return answers
  const rest = text.slice(opening.end)
  const opensText = text.slice(0, opening.start).trim() === ""
  return isMention(rest) && !opensText ? [] : [{ start: opening.start, end: text.length, answer: rest.trim() }]
}

/** Each answer that the text gives in tags. */
export function taggedAnswersIn(text: string): Tagged[] {
  if (!text.includes("<")) return []
  const tagged = answersBetween(ANSWER_TAGS, text)
  if (tagged.length === 0) return answersBetween(BOX_TOKENS, text)
  return tagged.map((one) => ({ ...one, answer: one.answer.replace(BOX_TOKENS, "") }))
}

/** What each `\boxed{…}` holds, with any braces of its own. */
export function boxedAnswersIn(text: string): string[] {
  const answers: string[] = []
  let passed = 0
  for (const { 0: command, index } of text.matchAll(BOXED)) {
    if (index < passed) continue
    const start = index + command.length
    let depth = 1
    for (passed = start; passed < text.length && depth > 0; passed++) {
      if (text[passed] === "\\") passed++
      else if (text[passed] === "{") depth++
      else if (text[passed] === "}") depth--
    }
    if (depth === 0) answers.push(text.slice(start, passed - 1).trim())
  }
  return answers.filter((answer) => answer !== "" && !PLACEHOLDER.test(answer))
}
