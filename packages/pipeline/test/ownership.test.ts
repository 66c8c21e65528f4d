import * as fs from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { sha256 } from "@trajmill/engine/digest"
import { inline } from "@trajmill/engine/inline"
import { Notice } from "@trajmill/engine/services"
import { fileError } from "@trajmill/io/errors"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { convert as converting } from "../src/convert.ts"
import { asLines, chat, edit, embedded, fresh, link, numberedPicture, pictured, put, treeOf } from "./inputs-support.ts"
import { sourceVersions } from "./versions.ts"
import { convertWith, hashesOf, watchedStorages } from "./watched-storage.ts"

const convert = (source, out, options = {}, watch = {}) =>
  convertWith(watchedStorages(watch), { sources: [source], out, ...options })

async function converted(source, options) {
  const out = fresh("out")
  expect(await convert(source, out, options)).toHaveProperty("rows")
  return out
}

const mediaPathOf = (bytes) => `media/${sha256(bytes).slice(0, 2)}/${sha256(bytes)}.jpg`
const LOOKALIKES = [
  "sources/crawl-20260115.jsonl",
  "sources/20260115-20260116.bin",
  "data/a/0-20260115.parquet",
  "data/extra/01-20260115.jsonl",
  "packs/1-20260115.zip",
  "index/rows-20260115.jsonl",
  mediaPathOf(numberedPicture(99)),
]
const refusal = (pattern) => ({ _tag: "UsageError", message: expect.stringMatching(pattern) })

/** Fails every write from the first that `isLast` accepts, as a kill would. */
function killedAt(isLast) {
  let dead = false
  return {
    onWrite(step, path) {
      dead ||= isLast(step, String(path))
      if (dead && !String(path).includes("/locks/")) throw fileError("disk", "is gone.")
    },
  }
}

describe("a file with a name like ours", () => {
  it.each(LOOKALIKES)("does not make a folder ours: %s", async (path) => {
    const out = fresh("out")
    put(join(out, path), numberedPicture(99))
    expect(await convert(pictured(fresh()), out)).toMatchObject(refusal(/is not a trajmill dataset/))
    expect(fs.readdirSync(out)).toEqual([path.split("/")[0]])
  })

  it("is left in an output, and those among the shards are named", async () => {
    const out = await converted(pictured(fresh()))
    for (const path of LOOKALIKES) put(join(out, path), numberedPicture(99))
    const [source, notices] = [pictured(fresh(), 2, 10), []]
    await converting({ sources: [source], out }).pipe(
      Effect.provideService(Notice, (message) => notices.push(message)),
      Effect.provide(inline(watchedStorages())),
      Effect.runPromise,
    )
    const added = Object.fromEntries(LOOKALIKES.map((path) => [path, sha256(numberedPicture(99))]))
    expect(hashesOf(out)).toEqual({ ...hashesOf(await converted(source)), ...added })
    expect(notices).toEqual([expect.stringMatching(/2 files in data\/ .* such as data\/a\/0-20260115.parquet/)])
  })

  it("is left if it comes after a kill, while the killed run's own media goes", async () => {
    const out = fresh("out")
    await convert(
      pictured(fresh()),
      out,
      {},
      killedAt((step) => step === "flush"),
    )
    expect(Object.keys(hashesOf(out))).toHaveLength(4)
    const mine = { [mediaPathOf(numberedPicture(99))]: sha256(numberedPicture(99)) }
    put(join(out, Object.keys(mine)[0]), numberedPicture(99))
    const source = pictured(fresh(), 2, 10)
    await convert(source, out)
    expect(hashesOf(out)).toEqual({ ...hashesOf(await converted(source)), ...mine })
  })

  it.each(["README.md", "rejects.jsonl", "manifest.json"])("is not replaced in an emptied output: %s", async (name) => {
    const source = pictured(fresh())
    const out = await converted(source)
    for (const entry of fs.readdirSync(out)) if (entry !== ".trajmill") fs.rmSync(join(out, entry), { recursive: true })
    const mine = put(join(out, name), "mine")
    expect(await convert(source, out)).toMatchObject(refusal(`${name} that trajmill did not write`))
    expect(fs.readFileSync(mine, "utf8")).toBe("mine")
  })

  it.each([
    ["a file", (path) => put(path, "mine")],
    ["a folder", (path) => put(join(path, "notes"), "mine")],
    ["a link to nothing", (path) => link(path, "nowhere")],
  ])("stops a layout that needs the name, and leaves the last dataset whole: %s", async (_, place) => {
    const { earlier, later } = await sourceVersions()
    const out = await converted(earlier, { to: "openvistool" })
    place(join(out, "data/version1.jsonl"))
    const before = treeOf(out)
    expect(await convert(later, out, { to: "openvistool" })).toMatchObject(refusal(/version1.* did not write/))
    expect(treeOf(out)).toEqual(before)
  })
})

describe("a link in an output", () => {
  it.each(["media", "one of its folders"])("is not swept through: %s", async (which) => {
    const source = pictured(fresh())
    const [out, other] = [await converted(source), await converted(source)]
    const path = which === "media" ? "media" : mediaPathOf(numberedPicture(3)).slice(0, 8)
    fs.rmSync(join(out, path), { recursive: true })
    link(join(out, path), join(other, path))
    const before = treeOf(other)
    expect(await convert(source, out, { limit: 1 })).toMatchObject({ rows: { written: 1 } })
    expect(treeOf(other)).toEqual(before)
  })

  it.each(["manifest.json", "data", "data/a", "index", ".trajmill", ".trajmill/cache"])(
    "is not written through: %s",
    async (path) => {
      const source = pictured(fresh())
      const [out, other] = [await converted(source), await converted(source)]
      fs.rmSync(join(out, path), { recursive: true })
      link(join(out, path), join(other, path))
      const before = treeOf(other)
      expect(await convert(source, out, { limit: 1 })).toMatchObject(refusal(`${path} is a link`))
      expect(treeOf(other)).toEqual(before)
    },
  )

  it("is not followed when work files are cleared", async () => {
    const source = pictured(fresh())
    const out = await converted(source)
    for (const folder of ["staged", "tmp"]) link(join(out, ".trajmill", folder, "mine"), join(source, ".."))
    const before = treeOf(join(source, ".."))
    await convert(source, out)
    expect(treeOf(join(source, ".."))).toEqual(before)
  })
})

describe("an earlier output", () => {
  it.each(["files", "pack", "embed"])("of the first release is replaced cleanly: %s", async (name) => {
    const [source, out] = [pictured(fresh()), fresh("out")]
    fs.cpSync(fileURLToPath(new URL(`../../../apps/cli/test/fixtures/format-1/${name}`, import.meta.url)), out, {
      recursive: true,
    })
    await convert(source, out)
    expect(hashesOf(out)).toEqual(hashesOf(await converted(source)))
  })

  it("that the first release left unfinished is finished", async () => {
    const [source, out] = [pictured(fresh()), fresh("out")]
    put(join(out, mediaPathOf(numberedPicture(0))), numberedPicture(0))
    put(join(out, ".trajmill/cache/receipts/0"), "")
    await convert(source, out)
    expect(hashesOf(out)).toEqual(hashesOf(await converted(source)))
  })

  const remove =
    (...paths) =>
    (out) =>
      paths.map((path) => fs.rmSync(join(out, path), { recursive: true }))
  const empty = (folder) => (out) =>
    put(
      join(
        out,
        Object.keys(hashesOf(out)).find((path) => path.startsWith(folder)),
      ),
      "",
    )
  it.each([
    ["its index is lost", { to: "openvistool" }, [remove("index")]],
    ["its index and its work files are lost", { to: "openvistool" }, [remove("index", ".trajmill")]],
    ["its index is damaged, and an image", { to: "openvistool" }, [empty("index/media"), empty("images/")]],
    ["its manifest is removed", { to: "openvistool" }, [remove("manifest.json")]],
    ["its manifest is removed", {}, [remove("manifest.json")]],
    ["a media file is emptied", {}, [empty("media/")]],
    ["a media file is emptied", { to: "ms-swift" }, [empty("media/")]],
    ["its card is emptied", {}, [empty("README")]],
  ])("is mended when %s: %j", async (_, options, harms) => {
    const { earlier: source } = await sourceVersions()
    const out = await converted(source, options)
    const whole = hashesOf(out)
    for (const harm of harms) harm(out)
    expect(await convert(source, out, options)).toHaveProperty("rows")
    expect(hashesOf(out)).toEqual(whole)
  })

  it("with a damaged manifest is replaced cleanly by following the advice", async () => {
    const { earlier, later } = await sourceVersions()
    const options = { media: "pack" }
    const out = await converted(earlier, options)
    edit(join(out, "manifest.json"), (text) => text.subarray(0, 100))
    expect((await convert(later, out, options)).message).toMatch(/Remove it and convert again/)
    fs.rmSync(join(out, "manifest.json"))
    await convert(later, out, options)
    expect(hashesOf(out)).toEqual(hashesOf(await converted(later, options)))
  })
})

describe("a failed gate", () => {
  const withImages = (...numbers) =>
    put(fresh("a.jsonl"), asLines(numbers.map((number) => chat({ images: [embedded(number)] }))))

  it.each(["files", "embed"])("leaves no media, in the output or its cache: %s", async (media) => {
    const out = fresh("out")
    expect(await convert(withImages(1, 2), out, { media, expectRows: { a: 3 } })).toMatchObject({ _tag: "GateFailed" })
    expect(fs.readdirSync(out, { recursive: true }).filter((path) => path.includes("media"))).toEqual([])
    expect(await convert(withImages(1, 2), out, { media })).toMatchObject({ media: { distinct: 2 } })
  })

  it("leaves the last dataset as it was, when it fails after the media pass", async () => {
    const out = await converted(pictured(fresh(), 2))
    const before = treeOf(out)
    // It is restored by the run that fails, and is then both in the journal and in the dataset.
    fs.rmSync(join(out, mediaPathOf(numberedPicture(0))))
    const folder = fresh()
    const source = pictured(folder, 6)
    put(join(folder, "img/5.jpg"), "not an image")
    expect(await convert(source, out)).toMatchObject({ _tag: "GateFailed" })
    expect(treeOf(out)).toEqual(before)
  })
})
