import { dirname, join } from "node:path"
import { STEP_KINDS } from "@trajmill/pipeline/steps/steps"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { blocksIn, pageAt, sectionsIn } from "./docs-support.ts"
import { manifestOf, rowsOf, scratch, writeFile, writeLines } from "./helpers.ts"
import { converted } from "./in-process.ts"
import { plain } from "./select-helpers.ts"

const page = pageAt("docs/steps.md")
const examples = [...sectionsIn(page)].filter(([name]) => STEP_KINDS.some((kind) => kind.name === name))

/** The rows of a diff without its lines of that mark. Each row starts at the margin. */
function rowsWithout(mark, diff) {
  const lines = diff.split("\n").filter((line) => !line.startsWith(mark))
  const text = lines.map((line) => line.slice(1)).join("\n")
  return text.split(/^(?=\{)/m).flatMap((row) => (row.trim() === "" ? [] : JSON.parse(row)))
}

const imagesIn = (rows) =>
  rows.flatMap(({ messages }) => messages.flatMap(({ content }) => content)).filter(({ type }) => type === "image")

/** Writes the rows as plain rows again, so that both sides of a diff have every key. An image is known by its size. */
async function rewritten(rows, ...flags) {
  if (rows.length === 0) return { rows, reasons: [] }
  const file = writeLines(scratch("tides.jsonl"), rows)
  for (const { path, width, height } of imagesIn(rows))
    writeFile(join(dirname(file), path), await plain(width, height).png().toBuffer())
  const out = await converted(file, "--from", "plain", "--to", "plain", "--min-rows", "0", ...flags)
  const written = await rowsOf(out)
  for (const image of imagesIn(written)) image.path = null
  return { rows: written, reasons: Object.keys(manifestOf(out).filtered) }
}

it("docs/steps.md lists every built-in step", () => {
  const listed = Array.from(
    sectionsIn(page)
      .get("Built-in steps")
      .matchAll(/^\| \[`([a-z-]+)`\]/gm),
    ([, name]) => name,
  )
  expect(listed.sort()).toEqual(STEP_KINDS.map(({ name }) => name).sort())
})

it.each(examples)("%s does to a row what docs/steps.md shows", async (name, section) => {
  const [steps] = blocksIn(section, "yaml")
  const [diff] = blocksIn(section, "diff")
  expect(Object.keys(parse(steps)[0])).toEqual([name])
  const changed = await rewritten(rowsWithout("+", diff), "--transform", writeFile(scratch("steps.yaml"), steps))
  const shown = await rewritten(rowsWithout("-", diff))
  expect(changed.rows).toEqual(shown.rows)
  for (const reason of changed.reasons) expect(section).toContain(`\`${reason}\``)
})
