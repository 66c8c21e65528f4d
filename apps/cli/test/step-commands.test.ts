import { dirname, join } from "node:path"
import { Effect, Stream } from "effect"
import { expect, it } from "vitest"
import { convert, stages } from "../../../dist/library.js"
import { convertedOn, hashesOf, manifestOf, rowsOf, scratch, succeed, trajmill, writeFile } from "./helpers.ts"
import { converted } from "./in-process.ts"
import { chart, chat, many, source } from "./select-helpers.ts"
import { script } from "./step-helpers.ts"

const mixed = (count) =>
  source(
    "set",
    many(count, (at) => chat(`${at}`, at % 100 === 0 ? [`${at}.png`] : [])),
  )

const EDIT = `part = row["messages"][0]["content"][0]
if part["type"] == "image":
    part["bytes"] = media.read(part) + b"more"
row["domain"] = "Edited"
return row`

it("gives the same bytes on any number of threads, and after a script's death", async () => {
  const [file, out] = [await mixed(700), scratch()]
  const mended = scratch("mended")
  const dying = script(
    `import os\nif row["id"] == "set/699" and not os.path.exists(${JSON.stringify(mended)}):\n    os._exit(9)\n${EDIT}`,
    "fix.py",
  )
  const stopped = await trajmill(["convert", file, "--out", out, "--workers", "1", ...dying.flags])
  expect([stopped.status, stopped.stderr]).toEqual([3, expect.stringMatching(/fix\.py.*set\/699/)])

  writeFile(mended, "")
  dying.asked()
  await succeed(["convert", file, "--out", out, "--workers", "1", ...dying.flags])
  expect(dying.asked().length).toBeLessThanOrEqual(256)
  expect(hashesOf(out)).toEqual(hashesOf(await convertedOn(3, file, ...dying.flags)))
})

it("runs a recipe's shared steps once, and each export's own after them", async () => {
  const shared = script(`return { ...row, domain: "Shared" }`)
  const recipe = {
    sources: { set: await mixed(2) },
    transform: "fix.mjs",
    exports: [{ out: "one" }, { out: "two", transform: [{ system: "Second." }] }],
  }
  const folder = dirname(writeFile(join(dirname(shared.file), "trajmill.yaml"), JSON.stringify(recipe)))
  const planned = await succeed(["run", folder, "--dry-run"])
  expect([planned.ok, shared.asked()]).toEqual([true, []])
  await succeed(["run", folder])
  const outline = async (out) =>
    (await rowsOf(join(folder, out))).map(({ domain, messages }) => `${domain} ${messages[0].role}`)
  expect([await outline("one"), await outline("two")]).toEqual([
    ["Shared user", "Shared user"],
    ["Shared system", "Shared system"],
  ])
  expect(shared.asked()).toEqual(["set/0", "set/1"])
})

it("shows the changed rows in validate and stats, and names a script that has no function", async () => {
  const [file, edit] = [await mixed(3), script(EDIT, "fix.py")]
  expect((await trajmill(["validate", file, ...edit.flags])).stdout).toMatch(/fix\.py +3 +3 +0 +0/)
  expect(JSON.stringify(await succeed(["stats", await converted(file), ...edit.flags]))).toContain("Edited")
  const empty = await trajmill(["validate", file, "--transform", writeFile(scratch("empty.py"), "x = 1\n")])
  expect([empty.status, empty.stderr]).toEqual([2, expect.stringMatching(/empty\.py.*transform/)])
})

it("takes a function in the library, and never caches it", async () => {
  const [file, out] = [await mixed(2), scratch()]
  for (const domain of ["First", "Second"]) {
    const sized = async (row, media) => {
      const [part] = row.messages[0].content
      return part.type === "image" ? { ...row, domain, extra: { bytes: (await media.read(part)).length } } : "no-image"
    }
    await convert({ sources: [file], out, transform: sized })
    expect(await rowsOf(out)).toMatchObject([{ domain, extra: `{"bytes": ${(await chart("0.png")).length}}` }])
    expect(manifestOf(out).steps).toEqual([{ step: "sized", rows: 2, changed: 1, filtered: 1, rejected: 0 }])
  }
})

it("exports the transform stage", async () => {
  const drop = (row) => (row.id.endsWith("b") ? "dull" : row.id.endsWith("c") ? { messages: [] } : row)
  const rows = await Stream.make(chat("a"), chat("b"), chat("c")).pipe(
    stages.decode("ms-swift"),
    stages.transform({ system: "New." }, drop),
    stages.validate,
    Stream.runCollect,
    Effect.runPromise,
  )
  expect([...rows].map(({ row, filtered, problems }) => row?.messages[0].role ?? filtered ?? problems.length)).toEqual([
    "system",
    "dull",
    1,
  ])
})
