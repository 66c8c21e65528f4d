import { chmodSync, readdirSync, readFileSync } from "node:fs"
import { delimiter, dirname, join } from "node:path"
import { CLI, ROOT, scratch, writeFile } from "./helpers.ts"

export const PAGES = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`)

export const pageAt = (path) => readFileSync(join(ROOT, path), "utf8")

/** The text of each fenced block of that language. */
export const blocksIn = (text, language) =>
  Array.from(text.matchAll(/^```(\w*)\n(.*?)^```/gms))
    .filter(([, found]) => found === language)
    .map(([, , block]) => block)

/** The text below each heading of the second or third level, up to the next. */
export const sectionsIn = (text) =>
  new Map(text.split(/^###? /m).map((section) => [section.slice(0, section.indexOf("\n")), section]))

/** The name of a block that starts with a comment such as `# steps.yaml`, and so is to be saved as a file. */
export const fileNameOf = (block) => /^# (\S+\.\w+)\n/.exec(block)?.[1]

/** A PATH on which a shell finds `trajmill`. */
export function pathWithCommand() {
  const command = writeFile(scratch("trajmill"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`)
  chmodSync(command, 0o755)
  return dirname(command) + delimiter + process.env.PATH
}
