import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { convertAll } from "../src/convert.ts"
import { dryRun } from "../src/dry-run.ts"
import { asLines, chat, fresh, linesOf, link, pictured, put, treeOf } from "./inputs-support.ts"
import { convertWith, hashesOf, watchedStorages } from "./watched-storage.ts"

const FOR_TRAINER = { to: "ms-swift", format: "jsonl" }
const convert = (options) => convertWith(watchedStorages(), options)

/** A folder with a source in `src/` and its export in `out/`. */
async function project(options = FOR_TRAINER) {
  const root = fresh("project")
  const at = (path) => join(root, path)
  const source = pictured(at("src"))
  await convert({ sources: [source], out: at("out"), ...options })
  const [shard, image] = ["data/", "media/"].map((top) =>
    Object.keys(hashesOf(at("out"))).find((path) => path.startsWith(top)),
  )
  const showing = (file, path) => put(at(file), asLines([chat({ images: [path] })]))
  return { at, source, shard, image, showing }
}

it.each([
  ["the output itself", ({ at }) => ({ sources: [at("out")] })],
  ["a link to the output", ({ at }) => ({ sources: [link(at("latest"), "out")] })],
  ["the output, named by a link", ({ at }) => ({ sources: [at("out")], out: link(at("latest"), "out") })],
  ["one of its shards", ({ at, shard }) => ({ sources: [at(`out/${shard}`)] })],
  ["a link to one of its shards", ({ at, shard }) => ({ sources: [link(at("rows.jsonl"), `out/${shard}`)] })],
  [
    "a folder with such a link",
    ({ at, shard }) => ({ sources: [dirname(link(at("src/b.jsonl"), `../out/${shard}`))] }),
  ],
  ["a file that was put there", ({ at }) => ({ sources: [put(at("out/raw/b.jsonl"), asLines([chat()]))] })],
  ["the output as a media root", ({ at }) => ({ mediaRoot: { a: [at("out")] }, media: "reference" })],
  ["its media as a media root", ({ at }) => ({ mediaRoot: { a: [link(at("pictures"), "out/media")] } })],
  ["media that a row names", ({ image, showing }) => ({ sources: [showing("b.jsonl", `out/${image}`)] })],
  ["media by its absolute path", ({ at, image, showing }) => ({ sources: [showing("b.jsonl", at(`out/${image}`))] })],
  [
    "media through a link to a file",
    ({ at, image, showing }) => link(at("b.jpg"), `out/${image}`) && { sources: [showing("b.jsonl", "b.jpg")] },
  ],
  [
    "media through a link to a folder",
    ({ at, image, showing }) => link(at("media"), "out/media") && { sources: [showing("b.jsonl", image)] },
  ],
  ["the output as a benchmark", ({ at }) => ({ decontaminate: [at("out")] })],
  ["its media as a benchmark", ({ at }) => ({ decontaminate: [at("out/media")] })],
  ["media that a benchmark names", ({ image, showing }) => ({ decontaminate: [showing("b.jsonl", `out/${image}`)] })],
  ["a tokenizer", ({ at }) => ({ tokenizer: put(at("out/tokenizer.json"), '{"model": {"vocab": {}}}') })],
])("refuses to read %s, and changes nothing", async (_, arrange) => {
  const scene = await project()
  const options = { sources: [scene.source], out: scene.at("out"), limit: 1, ...arrange(scene) }
  const before = treeOf(scene.at(""))
  expect(await convert(options)).toMatchObject({
    _tag: "UsageError",
    message: expect.stringMatching(/Choose another --out/),
  })
  expect(treeOf(scene.at(""))).toEqual(before)
})

it("refuses an output that holds the media to which a source refers", async () => {
  const { at, image, showing } = await project()
  const sources = [showing("elsewhere/b.jsonl", image)]
  await convert({ sources, mediaRoot: { b: [at("out")] }, media: "reference", out: at("referring") })
  expect((await convert({ sources: [at("referring")], out: at("out") })).message).toMatch(/both a media root/)
})

it("refuses the folder above a source, whose name looks like a shard's, before it makes any file", async () => {
  const out = fresh()
  const source = put(join(out, "sources/crawl-20260115.jsonl"), asLines([chat()]))
  expect((await convert({ sources: [source], out })).message).toMatch(/crawl-20260115.jsonl is a source, and lies in/)
  expect(fs.readdirSync(out, { recursive: true })).toEqual(["sources", "sources/crawl-20260115.jsonl"])
})

it("refuses exports that overlap through a link, an output in the cache, and the same in a dry run", async () => {
  const { at, source } = await project()
  const failure = (effect) => Effect.runPromise(Effect.flip(Effect.provide(effect, inline(watchedStorages()))))
  const nested = [{ out: at("out") }, { out: join(link(at("latest"), "out"), "new") }]
  expect((await failure(convertAll({ sources: [source] }, nested))).message).toMatch(/one lies in the other/)
  const cached = convertAll({ sources: [source], cacheDir: at("") }, [{ out: at("trajmill-cache") }])
  expect((await failure(cached)).message).toMatch(/lies in the cache/)
  expect((await failure(dryRun({ sources: [at("latest")] }, [{ out: at("out") }]))).message).toMatch(/is a source/)
})

it.each(["out", "data", "data/sft"])("leaves an output in %s out of the source above it", async (path) => {
  const source = dirname(pictured(fresh()))
  const options = { sources: [source], out: join(source, path), ...FOR_TRAINER }
  await convert(options)
  const first = hashesOf(options.out)
  expect(await convert(options)).toMatchObject({ rows: { read: 4, written: 4 } })
  expect(hashesOf(options.out)).toEqual(first)
})

it("leaves another run's output out of a source, and says so", async () => {
  const [source, out] = [dirname(pictured(fresh())), fresh("out")]
  await convert({ sources: [source], out: join(source, "data/sft"), ...FOR_TRAINER })
  fs.rmSync(join(source, "data/sft/.trajmill"), { recursive: true })
  expect(await convert({ sources: [source], out })).toMatchObject({ rows: { read: 4 } })
  expect(linesOf(join(out, "warnings.jsonl"))).toMatchObject([{ code: "file-skipped", file: "data/sft/" }])
})
