import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { PAGES, pageAt } from "./docs-support.ts"
import { ROOT } from "./helpers.ts"

const proseOf = (path) => pageAt(path).replace(/^```.*?^```/gms, "")

/** As GitHub makes them from the headings. */
const anchorsIn = (path) =>
  Array.from(proseOf(path).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  )

function leadsSomewhere(link, page) {
  const [file, anchor] = link.split("#")
  const target = file === "" ? page : join(dirname(page), file)
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsIn(target).includes(anchor))
}

it.each(["README.md", "CHANGELOG.md", ...PAGES])("%s links only to files and headings that exist", (page) => {
  const links = Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g), ([, link]) => link)
  expect(links.filter((link) => !leadsSomewhere(link, page))).toEqual([])
})
