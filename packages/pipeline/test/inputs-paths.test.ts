import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import { sha256 } from "@trajmill/engine/digest"
import { expect, it } from "vitest"
import { asLines, chat, fresh, picture, put, run } from "./inputs-support.ts"

const HASH = sha256(picture())

function sourceWith(root, paths) {
  return put(join(root, "mine.jsonl"), asLines(paths.map((path) => chat({ images: [path] }))))
}

it("finds a picture however its path is spelled, and keeps the spelling", async () => {
  const root = fresh()
  const file = put(join(root, "img/a.jpg"), picture())
  put(join(root, "img/e\u0301 #1%20.jpg"), picture())
  const paths = ["./img/a.jpg", "img\\a.jpg", "img//a.jpg", "x/../img/a.jpg", file, pathToFileURL(file).href]
  paths.push("img/\u00e9 #1%20.jpg")
  const { rows, rejects } = await run(sourceWith(root, paths))
  expect(rejects).toEqual([])
  expect(rows.map(({ media: [item] }) => [item.path, item.sha256])).toEqual(paths.map((path) => [path, HASH]))
})

it("reads nothing outside the source until --media-root allows it", async () => {
  const root = fresh()
  const outside = put(join(root, "../pictures/a.jpg"), picture())
  const source = sourceWith(root, ["../pictures/a.jpg", "link.jpg", "linked/a.jpg", outside])
  fs.symlinkSync(outside, join(root, "link.jpg"))
  fs.symlinkSync(dirname(outside), join(root, "linked"))

  const { rows, rejects } = await run(source)
  expect(rows).toEqual([])
  expect(rejects.map(({ code }) => code)).toEqual(Array(4).fill("media-outside"))
  for (const { message } of rejects) expect(message).toContain("--media-root mine=PATH")
  // The dataset must not depend on where its source lies.
  expect(JSON.stringify(rejects.slice(0, 3))).not.toContain(dirname(root))

  const allowed = await run(source, { mediaRoot: { mine: [dirname(outside)] } })
  expect(allowed.rows.map(({ media }) => media[0].sha256)).toEqual(Array(4).fill(HASH))
})

it.each([
  ["IMG/A.JPG", "media-missing", /There is "img\/a\.jpg", which differs in case/],
  ["a.jpg", "media-missing", /folder "img\/" has it: add --media-root mine=PATH/],
  ["in/img/a.jpg", "media-missing", /folder above has it/],
  ["C:\\Users\\me\\a.jpg", "media-outside", /no such file here/],
  ["https://example.invalid/a.jpg", "media-outside", /is a URL/],
  ["img", "media-missing", /no such file/],
  ["img/a.jpg\0", "media-missing", /no such file/],
  ["x".repeat(5000), "media-missing", /no such file/],
])("says why path %# finds nothing", async (path, code, cause) => {
  const root = fresh()
  put(join(root, "img/a.jpg"), picture())
  // On a disk that ignores case, the file is simply found.
  if (path.startsWith("IMG") && fs.existsSync(join(root, path))) return
  const { rows, rejects } = await run(sourceWith(root, [path, "img/a.jpg"]))
  expect(rejects).toMatchObject([{ code, row: 1, message: expect.stringMatching(cause) }])
  expect(rows.map(({ id }) => id)).toEqual(["mine/2"])
})

it("refuses a --media-root that is not there", async () => {
  const { error } = await run(sourceWith(fresh(), ["a.jpg"]), { mediaRoot: { mine: [fresh("typo")] } })
  expect(error.message).toMatch(/typo: no such folder/)
})
