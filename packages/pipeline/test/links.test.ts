import * as fs from "node:fs"
import { dirname, join, relative } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Notice } from "@trajmill/engine/services"
import { Storages } from "@trajmill/io/open/storages"
import { verify } from "@trajmill/store/verify"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { convertAll } from "../src/convert.ts"
import * as inputs from "./inputs-support.ts"
import { hashesOf, watchedStorages } from "./watched-storage.ts"

const { asLines, chat, embedded, fresh, linesOf, numberedPicture, picture, pictured, put, snapshot } = inputs

const mediaIn = (folder) =>
  Object.keys(hashesOf(folder))
    .filter((path) => path.startsWith("media/"))
    .map((path) => join(folder, path))
const inodesOf = (files) => files.map((file) => fs.statSync(file).ino).sort()
const imagesIn = (source) => fs.readdirSync(join(source, "img")).map((name) => join(source, "img", name))

/** Gives the reports, the media files that were read, and what the user was told. */
async function convert(source, requests, options = {}) {
  const [read, notices] = [new Set(), []]
  const storages = watchedStorages({ onRead: (name) => /\.(jpg|png|mp4)$/.test(name) && read.add(name) })
  const reports = await convertAll(
    { sources: [source], maxRejects: { percent: 100 }, ...options },
    [requests].flat(),
  ).pipe(
    Effect.provideService(Notice, (message) => notices.push(message)),
    Effect.provide(inline(storages)),
    Effect.runPromise,
  )
  return { reports, read: [...read], notices }
}

const verified = (folder, more) =>
  Effect.runPromise(Effect.provide(verify({ folder, full: true, ...more }), inline(new Storages())))

/** Writes into the file itself, as an editor may, and keeps its size. */
function editInPlace(file, bytes) {
  fs.writeFileSync(file, bytes, { flag: "r+" })
  fs.utimesSync(file, new Date(), new Date(Date.now() + 5000))
}

describe("--link", () => {
  it("changes no byte of the dataset, and only `hard` shares files", async () => {
    const source = dirname(pictured(join(fresh(), "set")))
    const outs = { copy: fresh("out"), clone: fresh("out"), hard: fresh("out") }
    for (const [link, out] of Object.entries(outs)) expect((await convert(source, { out, link })).notices).toEqual([])
    expect([hashesOf(outs.clone), hashesOf(outs.hard)]).toEqual([hashesOf(outs.copy), hashesOf(outs.copy)])
    expect(inodesOf(mediaIn(outs.hard))).toEqual(inodesOf(imagesIn(source)))
    expect([...mediaIn(outs.copy), ...mediaIn(outs.clone)].map((file) => fs.statSync(file).nlink)).toEqual(
      Array(8).fill(1),
    )
  })

  it("reads a source whose data files are themselves hard links", async () => {
    const file = pictured(fresh())
    fs.linkSync(file, fresh("twin"))
    expect((await convert(file, { out: fresh("out") })).reports[0].rows.written).toBe(4)
  })

  it("links to what a symbolic link leads to, as in the Hub's cache", async () => {
    const [source, out] = [dirname(pictured(fresh(), 1)), fresh("out")]
    fs.renameSync(join(source, "img/0.jpg"), join(source, "blob"))
    fs.symlinkSync("../blob", join(source, "img/0.jpg"))
    await convert(source, { out, link: "hard" })
    expect(fs.lstatSync(mediaIn(out)[0]).ino).toBe(fs.statSync(join(source, "blob")).ino)
  })

  it("links a dataset's own layout, and the later exports of one run", async () => {
    const [source, layout] = [await snapshot("openvistool"), fresh("out")]
    await convert(source, { out: layout, to: "openvistool", link: "hard" })
    const images = Object.keys(hashesOf(layout)).filter((path) => /\.(png|jpg)$/.test(path))
    expect(images.length).toBeGreaterThan(0)
    expect(inodesOf(images.map((path) => join(layout, path)))).toEqual(
      inodesOf(images.map((path) => join(source, path))),
    )

    const exports = ["canonical", "ms-swift"].map((to) => ({ to, out: fresh("out"), link: "hard" }))
    const { read } = await convert(await snapshot("vc-tooler"), exports)
    expect(inodesOf(mediaIn(exports[1].out))).toEqual(inodesOf(mediaIn(exports[0].out)))
    expect(read).toEqual([])
  })

  const otherDevice = ["/dev/shm", process.env.TRAJMILL_TEST_DISK ?? "/tmp"].find(
    (folder) => fs.existsSync(folder) && fs.statSync(folder).dev !== fs.statSync(dirname(fresh())).dev,
  )
  it.runIf(otherDevice)("copies across devices, and says so once", async () => {
    const out = fs.mkdtempSync(join(otherDevice, "trajmill-test-"))
    onTestFinished(() => fs.rmSync(out, { recursive: true }))
    const { notices } = await convert(pictured(fresh()), { out, link: "hard" })
    expect(notices).toEqual([expect.stringContaining("--link hard: some media is being copied")])
    expect([mediaIn(out).length, (await verified(out)).ok]).toEqual([4, true])
  })
})

describe("our own output as a source of hard links", () => {
  it.each(["onesearch", "openvistool"])("is not read, and gives what reading %s gives", async (name) => {
    const [first, linked, copied] = [fresh("first"), fresh("out"), fresh("out")]
    await convert(await snapshot(name), { out: first })
    for (const to of ["verl", "canonical"]) {
      expect((await convert(first, { out: linked, to, link: "hard" })).read).toEqual([])
      expect((await convert(first, { out: copied, to })).read.length).toBeGreaterThan(0)
      expect(hashesOf(linked)).toEqual(hashesOf(copied))
      for (const out of [linked, copied]) fs.rmSync(out, { recursive: true })
    }
  })

  async function firstExport() {
    const [source, first] = [fresh(), fresh("first")]
    const images = [picture("turned.jpg"), numberedPicture(1), numberedPicture(2)]
    for (const [at, bytes] of images.entries()) put(join(source, `${at}.jpg`), bytes)
    put(join(source, "a.jsonl"), asLines(images.map((_, at) => chat({ id: at, images: [`${at}.jpg`] }))))
    await convert(source, { out: first })
    const [turned, one] = images.map((bytes) => mediaIn(first).find((file) => fs.readFileSync(file).equals(bytes)))
    return { first, turned, one, out: fresh("out") }
  }

  it("still warns of a rotated image", async () => {
    const { first, out } = await firstExport()
    expect((await convert(first, { out, link: "hard" })).read).toEqual([])
    expect(linesOf(join(out, "warnings.jsonl")).map(({ code }) => code)).toEqual(["image-rotated"])
  })

  it("still mends that image for a trainer, and reads it alone", async () => {
    const { first, turned, out } = await firstExport()
    const { read, reports } = await convert(first, { out, to: "ms-swift", link: "hard" })
    expect([read, reports[0].changes]).toEqual([[turned], { "image-made-upright": 1 }])
  })

  it("is read whole if the work that was kept with it is gone", async () => {
    const { first, out } = await firstExport()
    fs.rmSync(join(first, ".trajmill"), { recursive: true })
    const { read, reports } = await convert(first, { out, to: "ms-swift", link: "hard" })
    expect(read).toEqual(expect.arrayContaining(mediaIn(first)))
    expect(reports[0].changes).toEqual({ "image-made-upright": 1 })
  })

  it("is read whole with --check-media decode", async () => {
    const { first, out } = await firstExport()
    expect((await convert(first, { out, link: "hard" }, { checkMedia: "decode" })).read.length).toBe(3)
  })

  it("rejects the row of a file that was edited after the manifest was written", async () => {
    const { first, one, out } = await firstExport()
    editInPlace(one, numberedPicture(9))
    await convert(first, { out, link: "hard" })
    expect(linesOf(join(out, "rejects.jsonl")).map(({ code }) => code)).toEqual(["media-hash-mismatch"])
  })

  it("is read after a repair, since damage to a link is damage to its original", async () => {
    const { first, one, out } = await firstExport()
    await convert(first, { out, link: "hard" })
    fs.writeFileSync(one, numberedPicture(9), { flag: "r+" })
    fs.utimesSync(one, 1, 1)
    expect((await verified(out, { repair: true })).ok).toBe(false)
    const { reports } = await convert(first, { out, link: "hard" })
    expect([reports[0].rows.rejected, (await verified(out)).ok]).toEqual([1, true])
  })
})

describe("a hard link cannot harm its source", () => {
  /** Two rows with equal images in two files. The output links to one of them. */
  async function twins() {
    const [source, out] = [dirname(pictured(fresh(), 2)), fresh("out")]
    put(join(source, "img/1.jpg"), numberedPicture(0))
    await convert(source, { out, link: "hard" })
    return { source, out, linked: imagesIn(source).find((file) => fs.statSync(file).nlink > 1) }
  }

  it.each([true, false])("when the source is edited and the dataset is mended (repair: %s)", async (repair) => {
    const { source, out, linked } = await twins()
    editInPlace(linked, numberedPicture(9))
    const before = hashesOf(source)
    expect((await verified(out, { repair })).ok).toBe(false)
    await convert(source, { out, link: "hard" })
    expect([mediaIn(out).length, (await verified(out)).ok, hashesOf(source)]).toEqual([2, true, before])
  })

  it("when its rows leave the dataset", async () => {
    const [source, out] = [dirname(pictured(fresh())), fresh("out")]
    const before = hashesOf(source)
    await convert(source, { out, link: "hard" })
    await convert(source, { out, link: "hard", limit: 1 })
    expect([mediaIn(out).length, hashesOf(source)]).toEqual([1, before])
  })
})

describe("embedded media", () => {
  const rows = [0, 1, 2, 1].map((image, at) =>
    chat({ domain: at === 0 ? "Bar Charts" : "Maps", images: [embedded(image)] }),
  )

  /** File times advance in ticks. A file from the tick in which a run began may be older than it, and is read back. */
  function waitForNextFileTime() {
    const probe = join(dirname(fresh()), "clock")
    const fileTime = () => fs.statSync(put(probe, "tick")).ctimeMs
    const first = fileTime()
    while (fileTime() === first);
  }

  async function watched(requests) {
    const [stored, reread] = [[], []]
    const onWrite = (step, path) => {
      if (!/^media\//.test(path)) return
      if (step === "write") waitForNextFileTime()
      if (step === "finish") stored.push(path)
      if (step === "putOnce") reread.push(path)
    }
    const run = convertAll({ sources: [put(join(fresh(), "a.jsonl"), asLines(rows))] }, requests)
    await Effect.runPromise(Effect.provide(run, inline(watchedStorages({ onWrite }))))
    return { stored: stored.sort(), reread }
  }

  it.each([[{ domain: ["bar-charts"] }], [{ exclude: { domain: ["Maps"] } }]])(
    "is not stored for rows that %j drops",
    async (filter) => {
      const out = fresh("out")
      expect((await watched([{ out, ...filter }])).stored).toEqual(mediaIn(out).map((file) => relative(out, file)))
      expect(mediaIn(out).length).toBe(1)
    },
  )

  it("is not read back where this run has written it", async () => {
    const { stored, reread } = await watched([{ out: fresh("out") }])
    expect([stored.length, reread]).toEqual([3, []])
  })
})
