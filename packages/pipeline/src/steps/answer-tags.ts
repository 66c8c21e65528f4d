// Finds where a text gives its answer, as against where it only speaks of the tags.

const TAGS = /<(\/?)(?:final[_ -]?)?answer>|<\|(?:begin|(end))_of_box\|>/gi
/** What stands between the tags when a text quotes their form. */
const PLACEHOLDER = /^\s*(?:and|\.\.\.|…)\s*$/
const BOXED = /\\(?:boxed|fbox)\s*\{/g

/** An answer between tags. `start` and `end` include them. */
export interface Tagged {
  readonly start: number
  readonly end: number
  readonly answer: string
}

export const hasAnswerTags = (text: string): boolean => text.search(TAGS) !== -1

const isQuoted = (text: string, start: number, end: number): boolean => text[start - 1] === "`" && text[end] === "`"

/** "In <answer> tags" speaks of the tag, and "<answer>4" at the end of a reply that was cut short uses it. */
const isMention = (after: string): boolean => !/^(\n\s*)?[^\s.,;:)]/.test(after)

/** Each answer that the text gives in tags. */
export function taggedAnswersIn(text: string): Tagged[] {
  const answers: Tagged[] = []
  let opening: { readonly start: number; readonly end: number } | undefined
  for (const { 0: tag, 1: slash, 2: endOfBox, index } of text.matchAll(TAGS)) {
    const end = index + tag.length
    if (isQuoted(text, index, end)) continue
    const last = answers.at(-1)
    // A tag that is doubled counts once.
    const follows = (earlier: { readonly end: number }): boolean => text.slice(earlier.end, index).trim() === ""
    if (!slash && !endOfBox) opening = { start: opening && follows(opening) ? opening.start : index, end }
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
