import * as fs from "node:fs"
import { dirname, join, relative } from "node:path"
import { sha256 } from "@trajmill/engine/digest"
import { inline } from "@trajmill/engine/inline"
import { fileError } from "@trajmill/io/errors"
import { verify } from "@trajmill/store/verify"
import { Random } from "@trajmill/testkit/random/random"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { asLines, chat, embedded, fresh, link, numberedPicture, pictured, put, treeOf } from "./inputs-support.ts"
import { sourceVersions } from "./versions.ts"
import { convertWith, watchedStorages } from "./watched-storage.ts"

const hashNamed = (number) => sha256(numberedPicture(number)).replace(/^(..).*/, "media/$1/$&.jpg")
const FILES = [
  ...["README.md", "manifest.json", "rejects.jsonl", "duplicates.jsonl", "notes.txt", "data/version1.jsonl"],
  ...["sources/crawl-20260115.jsonl", "data/a/0-20260115.parquet", "data/x/01-20260115.jsonl", "metadata/tools.json"],
  ...["packs/0-20260115.zip", "index/media-20260115.jsonl", hashNamed(90), hashNamed(91)],
]
const FOLDERS = ["media", dirname(hashNamed(1)), "data", "data/a", "index", "packs", "images", "sources", "latest"]
const EXPORTS = [{}, { media: "pack" }, { media: "embed" }, { media: "reference" }, { to: "ms-swift", format: "jsonl" }]

const exists = (path) => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined

/** A user who runs trajmill in one project folder, and between the runs puts things of their own anywhere in it. */
class User {
  root = fresh("project")
  out = join(this.root, "out")
  neighbour = join(this.root, "neighbour")
  sources = [pictured(join(this.root, "src"))]
  /** All that the user made, and all outside the output. */
  belongings = {}

  constructor(readonly random) {}

  /** Takes whatever `make` adds for the user's own. Where a file is in the way, it adds nothing. */
  own(make) {
    const before = treeOf(this.root)
    try {
      make()
    } catch (cause) {
      if (!["ENOTDIR", "EEXIST", "ENOENT", "ELOOP"].includes(cause.code)) throw cause
    }
    for (const [path, content] of Object.entries(treeOf(this.root)))
      if (!(path in before)) this.belongings[path] = content
  }

  addFile() {
    const path = join(this.random.pick([this.out, this.out, this.root]), this.random.pick(FILES))
    this.own(() => exists(path) || put(path, asLines([chat({ id: path })])))
  }

  addLink() {
    const name = this.random.pick([...FOLDERS, ...FILES.slice(0, 6)])
    const [from, to] = this.random.pick([
      [this.out, this.neighbour],
      [this.out, this.root],
      [this.root, this.out],
    ])
    const path = join(from, name)
    const holdsOwn = Object.keys(this.belongings).some((own) => `${own}/`.startsWith(`${path}/`))
    const isReal = exists(path) && fs.realpathSync(dirname(path)) === dirname(path)
    if (from === this.out && FOLDERS.includes(name) && isReal && !holdsOwn) fs.rmSync(path, { recursive: true })
    this.own(() => link(path, name === "latest" ? to : join(to, name)))
    if (name === "latest") this.sources.push(path)
  }

  addSource() {
    const folder = join(this.random.pick([this.out, this.root]), this.random.pick(["raw", "sources", "data/b"]))
    const first = this.random.between(0, 8)
    this.own(() => exists(join(folder, "a.jsonl")) || this.sources.push(pictured(folder, 3, first), folder))
  }

  /** Rows beside the output, which show what it holds or have an image of their own. */
  addRows() {
    const stored = Object.keys(treeOf(join(this.out, "media"))).filter((path) => path.endsWith(".jpg"))
    const image = this.random.pick([embedded(20), ...stored.slice(0, 1).map((path) => relative(this.root, path))])
    const file = join(this.root, `rows-${this.sources.length}.jsonl`)
    this.own(() => this.sources.push(put(file, asLines([chat({ images: [image] })]))))
  }
}

it("changes nothing of a user's files, links and sources, wherever they lie and however a run ends", async () => {
  const layouts = Object.values(await sourceVersions())
  const ends = { published: 0, UsageError: 0, GateFailed: 0, FileError: 0 }
  for (let seed = 0; seed < 40; seed++) {
    const random = new Random(`bystanders ${seed}`)
    const user = new User(random)
    const { root, out, neighbour } = user
    for (const folder of random.pick([[neighbour], [neighbour, out], [neighbour, out], [neighbour, out]]))
      await convertWith(watchedStorages(), { sources: user.sources, out: folder })
    user.belongings = { ...treeOf(neighbour), ...treeOf(join(root, "src")) }

    for (let round = 0; round < 5; round++) {
      for (let left = random.between(0, 2); left > 0; left--)
        user[random.pick(["addFile", "addFile", "addLink", "addSource", "addRows"])]()
      const options = {
        out: random.pick([out, out, out, out, out, out, root]),
        ...random.pick([
          ...EXPORTS.map((how) => ({
            sources: [random.pick([user.sources[0], user.sources.at(-1), random.pick(user.sources)])],
            ...how,
          })),
          { sources: [random.pick(layouts)], to: "openvistool" },
        ]),
        ...random.pick([{}, {}, { limit: 1 }, { dedupRows: true }, { maxRejects: { percent: -1 } }]),
      }
      let writesLeft = random.pick([Infinity, Infinity, Infinity, random.between(0, 70)])
      const onWrite = (_, path) => {
        if (!String(path).includes("/locks/") && writesLeft-- <= 0) throw fileError(out, "the disk is gone.")
      }
      const result = await convertWith(watchedStorages({ onWrite }), options)
      ends[result._tag ?? "published"]++
      const label = `seed ${seed}, round ${round}: ${JSON.stringify(options)}`
      expect(treeOf(root), label).toMatchObject(user.belongings)
      if (result._tag) continue
      const checking = Effect.provide(verify({ folder: options.out, full: true }), inline(watchedStorages()))
      const { faults } = await Effect.runPromise(checking)
      expect(
        faults.filter(({ problem }) => !problem.includes("not in the manifest")),
        label,
      ).toEqual([])
    }
  }
  for (const [end, count] of Object.entries(ends)) expect(count, end).toBeGreaterThan(10)
})
