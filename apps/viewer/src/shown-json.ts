import { memberTexts, skipSpace, valueEnd } from "@trajmill/io/json/text"

// JSON as a page shows it. Search reads the same, so that what is copied from a page can be found.

/** Whether the text is JSON within the limits of depth and size. Any other text is shown as it is. */
export function canLayOut(text: string): boolean {
  try {
    valueEnd(text, skipSpace(text, 0))
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** With the characters that its strings stand for, in place of their escapes. */
export const shownJson = (text: string): string =>
  text.includes("\\") && canLayOut(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (string) => `"${JSON.parse(string)}"`)
    : text

/** A call's arguments by name, which a page sets out as a table. Undefined unless they are an object. */
export const argumentTexts = (text: string): [name: string, json: string][] | undefined =>
  text.trimStart().startsWith("{") && canLayOut(text) ? [...memberTexts(text)] : undefined
