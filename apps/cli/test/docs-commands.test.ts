import { cpSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { fileNameOf, PAGES, pageAt, pathWithCommand } from "./docs-support.ts"
import { scratch, start, succeed, writeFile } from "./helpers.ts"

/** It has a test of its own, which also reads the rows. */
const RECIPES = "docs/recipes.md"
const FOLDER_ON_THE_PAGES = "/tmp/trajmill-demo"
const FILE_OR_COMMAND =
  /^```(?:(?:yaml|python)\n(?<file>[^`]*)|sh\n(?<command>[^`]*)```\n\n```text\n(?<shown>[^`]*))```/gm

/** In the page's order: each block that may be a file to save, and each command with the lines that it prints. */
const examplesOn = (page) => Array.from(pageAt(page).matchAll(FILE_OR_COMMAND), ({ groups }) => groups)

const linesOf = (text) =>
  text
    .replace(/ in [\d.]+ s$/gm, "")
    .trimEnd()
    .split("\n")

const demo = scratch()
beforeAll(() => succeed(["demo", "--out", demo]))

it.each(PAGES.filter((page) => page !== RECIPES && examplesOn(page).some(({ command }) => command)))(
  "the commands of %s print what the page shows",
  async (page) => {
    const cwd = scratch()
    cpSync(demo, cwd, { recursive: true })
    const env = { PATH: pathWithCommand() }
    for (const { file, command, shown } of examplesOn(page)) {
      if (file && fileNameOf(file)) writeFile(join(cwd, fileNameOf(file)), file)
      if (!command) continue
      const { status, stdout, stderr } = await start("sh", ["-ec", command], { cwd, env }).done
      expect(status, stderr).toBe(0)
      const printed = linesOf(stdout.replaceAll(cwd, FOLDER_ON_THE_PAGES))
      expect(printed, command).toEqual(expect.arrayContaining(linesOf(shown)))
    }
  },
)
