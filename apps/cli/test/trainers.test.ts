import * as fs from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { parse } from "yaml"
import { arrowSchemaOf } from "../../../packages/io/test/other-readers.ts"
import {
  convertedOn,
  hashesOf,
  manifestOf,
  ROOT,
  readLines,
  readTable,
  rowsOf,
  scratch,
  sha256,
  snapshot,
  succeed,
  trajmill,
  writeLines,
} from "./helpers.ts"
import { converted } from "./in-process.ts"

const sources = await Promise.all(["openvistool", "vc-tooler", "onesearch"].map((name) => snapshot(name)))
const canonical = await converted(sources)
const rows = new Map((await rowsOf(canonical)).map((row) => [row.id, row]))

const cardOf = (out) => fs.readFileSync(join(out, "README.md"), "utf8")
const frontMatterOf = (out) => parse(cardOf(out).split("---\n")[1])
const idsOf = (test) => [...rows.values()].filter(test).map(({ id }) => id)
const isTrajectory = ({ kind }) => kind === "trajectory"
const imageHashes = (id) => rows.get(id).media.flatMap((item) => (item.kind === "image" ? item.sha256 : []))

describe.each([
  ["ms-swift", () => true, "swift sft"],
  ["llama-factory", isTrajectory, "cutoff_len"],
  ["trl", ({ modality }) => modality !== "video", "max_length=None"],
  ["verl", () => true, "verl.trainer.main_ppo"],
])("--to %s", (target, holds, instruction) => {
  it("writes each row that it can hold with its images", async () => {
    const out = await converted(sources, "--to", target)
    const records = await rowsOf(out)
    const wanted = idsOf(holds)
    expect(records.map(({ id }) => id).sort()).toEqual(wanted.sort())
    expect(manifestOf(out).rows).toEqual({
      read: 116,
      written: wanted.length,
      rejected: 0,
      filtered: 116 - wanted.length,
    })
    for (const { id, images } of records) {
      const files = images.map((image) => join(out, image.image ?? image.path ?? image))
      expect(files.map((file) => sha256(fs.readFileSync(file)))).toEqual(imageHashes(id))
    }
    expect(cardOf(out)).toContain(instruction)
  })
})

it.each([
  [[], true],
  [["--holdout", "test=30%"], false],
])("says on verl's card whether its command validates on the train files: %j", async (flags, isOnTrain) => {
  const card = cardOf(await converted(sources[2], "--to", "verl", ...flags))
  const [train, val] = ["train", "val"].map((key) => new RegExp(`data\\.${key}_files=(\\S+)`).exec(card)[1])
  expect([val === train, card.includes("names the train files")]).toEqual([isOnTrain, isOnTrain])
})

it("embeds images, of which a row may show one twice", async () => {
  const out = await converted(sources.slice(0, 2), "--to", "trl", "--media", "embed")
  const records = await rowsOf(out)
  expect(records).toHaveLength(100)
  for (const { id, images } of records) expect(images.map(({ bytes }) => sha256(bytes))).toEqual(imageHashes(id))
  expect(fs.existsSync(join(out, "media"))).toBe(false)
})

it("gives LLaMA-Factory a dataset_info.json that names folders of shards", async () => {
  const out = await converted(sources, "--to", "llama-factory", "--split-by", "domain", "--shard-size", "100kB")
  const entries = Object.values(JSON.parse(fs.readFileSync(join(out, "dataset_info.json"), "utf8")))
  const files = entries.flatMap(({ file_name }) =>
    fs.readdirSync(join(out, file_name)).map((name) => `${file_name}/${name}`),
  )
  expect(files.sort()).toEqual(
    manifestOf(out)
      .shards.map(({ path }) => path)
      .sort(),
  )
  const [record] = await readTable(join(out, files[0]))
  expect(Object.keys(record)).toEqual(expect.arrayContaining(Object.values(entries[0].columns)))
})

it("has LLaMA-Factory read an image early that comes after row 1,000", async () => {
  const turns = (question) => [
    { role: "user", content: question },
    { role: "assistant", content: "B7" },
  ]
  const texts = Array.from({ length: 1001 }, (_, at) => ({ messages: turns(`Gate ${at}?`) }))
  const file = writeLines(scratch("late.jsonl"), [...texts, { messages: turns("<image>"), images: ["a.png"] }])
  fs.cpSync(join(ROOT, "packages/io/test/fixtures/media/palette.png"), join(file, "../a.png"))
  const out = await converted(file, "--to", "llama-factory")
  expect(JSON.parse(fs.readFileSync(join(out, "dataset_info.json"), "utf8"))).toMatchObject({
    "late.sft": { file_name: manifestOf(out).shards[0].path, split: "train[1001:1002]+train[0:1001]" },
  })
  expect((await rowsOf(out))[1001].images).toHaveLength(1)
})

it("gives pyarrow TRL's calls as JSON, and `datasets` its images as images", async () => {
  const out = await converted(sources[1], "--to", "trl")
  const { types, features } = await arrowSchemaOf(join(out, manifestOf(out).shards[0].path))
  expect(types.messages.list.struct.tool_calls).toEqual({ list: "json" })
  expect(features).toMatchObject({ messages: [{ tool_calls: [{ _type: "Json" }] }], images: [{ _type: "Image" }] })
})

it("declares the types of JSONL, whose first rows may have empty lists", async () => {
  const { dataset_info: info } = frontMatterOf(await converted(sources[0], "--to", "ms-swift", "--format", "jsonl"))
  expect(info[0].features).toContainEqual({ name: "videos", list: "string" })
})

it("exports from our own Arrow output what it does from the source", async () => {
  const arrow = await converted(sources[1], "--format", "arrow")
  const [direct, through] = await Promise.all(
    [sources[1], arrow].map((from) => converted(from, "--to", "trl", "--format", "arrow")),
  )
  expect(manifestOf(through).shards).toEqual(manifestOf(direct).shards)
})

it("writes rllm's two files in the order of train.jsonl, with paths under the prefix", async () => {
  const out = await converted(canonical, "--to", "rllm", "--media-prefix", "/mnt/rl")
  const [tasks, forVerl] = await Promise.all(
    ["train", "train_verl"].map((name) => readTable(join(out, `${name}.parquet`))),
  )
  const published = readLines(join(sources[2], "train.jsonl"))
  const pathsOf = ({ images, video_grid: grid }) => images ?? [grid.video_url, ...grid.frame_urls]
  const identityOf = (task) =>
    pathsOf(task).map((path) =>
      path
        .split("/")
        .slice(path.endsWith(".mp4") ? -1 : -2)
        .join("/"),
    )
  expect(tasks.map((task) => [task.id, task.evgr_media_identity])).toEqual(
    published.map((task) => [task.id, identityOf(task)]),
  )
  expect(forVerl.map(({ extra_info }) => extra_info.id)).toEqual(published.map(({ id }) => id))
  for (const task of tasks) {
    const stored = pathsOf(task).map((path) => sha256(fs.readFileSync(path.replace(/^\/mnt\/rl/, out))))
    expect(stored).toEqual(rows.get(`onesearch/${task.id}`).media.map((item) => item.sha256))
  }
  expect(JSON.parse(fs.readFileSync(join(out, "dataset_registry.json"), "utf8"))).toEqual({
    "OneSearch-VL-RL-10K": { train: "/mnt/rl/train.parquet" },
  })
})

it("writes OpenAI's ids beside its rows, and reads those rows back", async () => {
  const out = await converted(sources, "--to", "openai", "--shard-size", "500kB")
  const ids = readLines(join(out, "ids.jsonl"))
  const files = new Map(manifestOf(out).shards.map(({ path }) => [path, readLines(join(out, path))]))
  expect(files.size).toBeGreaterThan(2)
  expect(ids.map(({ id }) => id).sort()).toEqual(idsOf(isTrajectory).sort())
  for (const { file, line, id } of ids) {
    const parts = files.get(file)[line - 1].messages.flatMap(({ content = [] }) => content)
    const urls = parts.flatMap((part) => part.image_url?.url ?? [])
    expect(urls.map((url) => sha256(Buffer.from(url.split(",")[1], "base64")))).toEqual(imageHashes(id))
  }
  expect(JSON.stringify(frontMatterOf(out))).not.toContain('"json"')

  const [[file, records]] = files
  const again = await converted(writeLines(scratch("chat.jsonl"), records), "--to", "openai")
  expect(manifestOf(again).sources[0].dialect).toBe("openai")
  expect(await rowsOf(again)).toEqual(readLines(join(out, file)))
})

it("writes tar shards whose bytes do not depend on the workers, and declares every field", async () => {
  const [one, two] = await Promise.all([1, 2].map((workers) => convertedOn(workers, sources[2], "--to", "webdataset")))
  expect(hashesOf(one)).toEqual(hashesOf(two))
  const tar = fs.readFileSync(join(one, manifestOf(one).shards[0].path), "latin1")
  const fields = new Set(Array.from(tar.matchAll(/onesearch-[a-z]+-[\w-]+\.([\w.]+)\0/g), (match) => match[1]))
  const declared = frontMatterOf(one).dataset_info[0].features.map(({ name }) => name)
  expect(declared.sort()).toEqual([...fields, "__key__", "__url__"].sort())
  expect(declared).toEqual(expect.arrayContaining(["json", "targets.json", "0.mp4"]))
})

it("writes a record for each assistant turn, and counts source rows", async () => {
  const out = await converted(sources[1], "--to", "trl", "--per-step")
  const turns = idsOf(({ source }) => source === "vc-tooler").flatMap((id) =>
    rows
      .get(id)
      .messages.filter(({ role }) => role === "assistant")
      .map((_, step) => [id, BigInt(step)]),
  )
  expect((await rowsOf(out)).map(({ id, step }) => [id, step])).toEqual(turns)
  expect(manifestOf(out)).toMatchObject({ rows: { written: 40 }, shards: [{ rows: turns.length }] })
})

it.each(["all", "targets", "none"])(
  "--frames %s stores what its rows name, and prompts with the MP4",
  async (frames) => {
    const out = await converted(sources[2], "--to", "verl", "--frames", frames)
    const records = await rowsOf(out)
    const named = new Set(
      JSON.stringify(records, (_, value) => (typeof value === "bigint" ? 0 : value)).match(/media\/[\w/.]+/g),
    )
    expect(Object.keys(hashesOf(out)).filter((path) => path.startsWith("media/"))).toEqual([...named].sort())
    const videos = records.filter(({ extra_info }) => extra_info.modality === "video")
    expect(videos).not.toHaveLength(0)
    for (const { id, images, videos: shown, extra_info: judged } of videos) {
      const { media, targets } = rows.get(id)
      expect([images, shown]).toEqual([[], [{ video: expect.stringContaining(`${media[0].sha256}.mp4`) }]])
      expect(judged.video_frames?.length).toBe(frames === "all" ? media.length - 1 : undefined)
      expect(judged.target_frames.map(({ frame_index, path }) => [frame_index, path?.match(/\w{64}/)[0]])).toEqual(
        targets.frames.map(({ frame_index }) => [
          frame_index,
          frames === "none" ? undefined : media[Number(frame_index) + 1].sha256,
        ]),
      )
    }
  },
)

describe("literal tags", () => {
  const row = (id, answer) => ({
    id,
    messages: [
      { role: "user", content: "A page?" },
      { role: "assistant", content: answer },
    ],
  })
  const pages = () => writeLines(scratch("pages.jsonl"), [row("plain", "<p>"), row("film", "<video></video>")])

  it("are counted by convert, and named by the preflight", async () => {
    expect(manifestOf(await converted(pages(), "--to", "llama-factory")).changes).toEqual({ "tag-respelled": 1 })
    expect(await succeed(["validate", pages(), "--for", "llama-factory"])).toMatchObject({
      changed: [{ id: "pages/film", code: "tag-respelled" }],
      unconverted: [{ id: "pages/film", code: "literal-tag" }],
    })
  })

  it("include control tokens and template slots, which the preflight names", async () => {
    const asked = { id: "slot", messages: [{ role: "user", content: "{{idx}}" }, row("", "0").messages[1]] }
    const file = writeLines(scratch("pages.jsonl"), [row("token", "<|image_pad|>"), asked])
    const naming = (id, code, text) => ({ id: `pages/${id}`, code, detail: expect.stringContaining(text) })
    expect(await succeed(["validate", file, "--for", "llama-factory"])).toMatchObject({
      changed: [naming("token", "tag-respelled", "<|image_pad|>"), naming("slot", "tag-respelled", "{{idx}}")],
      unconverted: [naming("token", "literal-token", "<|image_pad|>"), naming("slot", "literal-slot", "{{idx}}")],
    })
  })

  it("cost their row with --literal-tags reject", async () => {
    const out = await converted(pages(), "--to", "ms-swift", "--literal-tags", "reject", "--max-rejects", "1")
    expect((await rowsOf(out)).map(({ id }) => id)).toEqual(["pages/plain"])
    expect(readLines(join(out, "rejects.jsonl"))).toMatchObject([{ code: "export-impossible", row: 2 }])
  })
})

it.each([
  ["ms-swift --media pack", "use --media files or --media embed"],
  ["trl --media embed --format jsonl", "use --format parquet"],
  ["verl --format jsonl", "use --format parquet"],
  ["rllm --frames targets", "use --frames all"],
  ["openai --media files", "use --media embed"],
  ["webdataset --format parquet", "use --format tar"],
  ["canonical --format tar", "use --format parquet"],
])("--to %s is a usage error that names what works", async (flags, remedy) => {
  const out = scratch()
  const { status, stderr } = await trajmill(["convert", sources[0], "--out", out, "--to", ...flags.split(" ")])
  expect({ status, made: fs.existsSync(out) }).toEqual({ status: 2, made: false })
  expect(stderr).toContain(remedy)
})
