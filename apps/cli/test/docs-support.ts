import { readFileSync } from "node:fs"
import { join } from "node:path"
import { ROOT } from "./helpers.ts"

export const pageAt = (path) => readFileSync(join(ROOT, path), "utf8")

/** The text of each fenced block of that language. */
export const blocksIn = (text, language) =>
  Array.from(text.matchAll(/^```(\w*)\n(.*?)^```/gms))
    .filter(([, found]) => found === language)
    .map(([, , block]) => block)

/** The text below each heading of the second or third level, up to the next. */
export const sectionsIn = (text) =>
  new Map(text.split(/^###? /m).map((section) => [section.slice(0, section.indexOf("\n")), section]))
