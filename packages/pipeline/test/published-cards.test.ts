import { execFile } from "node:child_process"
import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { inline } from "@trajmill/engine/inline"
import { Notice } from "@trajmill/engine/services"
import { Storages } from "@trajmill/io/open/storages"
import { publish } from "@trajmill/store/publish/publish"
import { hubPython } from "@trajmill/testkit/servers/external"
import * as Effect from "effect/Effect"
import { beforeEach, describe, expect, it } from "vitest"
import { parse } from "yaml"
import { useHub } from "./hub-support.ts"
import { asLines, chat, edit, fresh, pictured, put, run, snapshot } from "./inputs-support.ts"

const python = hubPython("published cards")
let hub
beforeEach(async () => {
  hub = await useHub()
})

const twoSources = () => [`a=${pictured(fresh(), 2)}`, `b=${pictured(fresh(), 3, 2)}`]

/** A source with one row, beside the image `img/0.jpg`. */
const withRow = (row) => put(pictured(fresh(), 1), asLines([row]))
const IMAGE = { type: "image", path: "img/0.jpg" }
const says = (content) => ({ role: "assistant", content })
const FRAMES = {
  messages: [{ role: "user", content: "<video>What is it?" }, says("A circle.")],
  videos: [["img/0.jpg", "img/0.jpg"]],
}
const PAIR_WITH_LATE_IMAGE = {
  plain: 1,
  kind: "pair",
  messages: [{ role: "user", content: "What is it?" }],
  chosen: [says("A circle.")],
  rejected: [
    says([{ type: "tool_call", name: "look", arguments: {} }]),
    { role: "tool", content: [IMAGE] },
    says("No."),
  ],
}

async function converted(options, sources = twoSources()) {
  const { out, error } = await run(sources, { to: "canonical", ...options })
  expect(error).toBeUndefined()
  return out
}

/** Gives the card on the Hub, and each notice with the number of writes that came before it. */
async function published(folder, name = "set", more = {}) {
  const notices = []
  const writes = () => hub.requests.filter(({ method }) => method === "POST" || method === "PUT").length
  const before = writes()
  const report = await publish({ folder, to: `hf://datasets/lab/${name}`, public: true, ...more }).pipe(
    Effect.provide(inline(new Storages())),
    Effect.provideService(Notice, (message) => notices.push([writes() - before, message])),
    Effect.runPromise,
  )
  const files = report.commit && hub.repository(`lab/${name.split("@")[0]}`).at(report.commit).files
  return { card: files?.get("README.md").content.toString(), notices, report }
}

const blocksOf = (card, language) =>
  Array.from(card.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, "gms")), ([, code]) => code)
const configsIn = (folder) => parse(fs.readFileSync(join(folder, "README.md"), "utf8").split(/^---$/m)[1]).configs

it.skipIf(!python)("has code with which Hugging Face's client gets every row once, and decoded images", async () => {
  const pictures = { rows: 5, sizes: [[24, 16]] }
  const [tasks, episodes] = [await snapshot("onesearch"), await snapshot("openvistool")]
  const ownLayout = (to, source) => [{ to }, source]
  const cases = [
    [{}],
    [{ media: "embed" }],
    [{ media: "pack", format: "jsonl" }],
    [{ to: "plain" }],
    [{ to: "trl" }],
    [{ to: "trl", mediaPrefix: '/mnt/my "data"' }],
    [{ to: "ms-swift" }],
    [{ to: "llama-factory", media: "embed" }],
    [{ to: "verl" }],
    [{ to: "verl", media: "embed", maxPixels: 1_000_000 }],
    [{ to: "openai" }],
    [{ to: "webdataset" }],
    [{ to: "trl", media: "embed" }, [`a=${withRow(chat())}`, `b=${pictured(fresh(), 1)}`]],
    [{ to: "ms-swift", format: "jsonl" }, withRow(FRAMES)],
    [{ to: "ms-swift", media: "embed" }, withRow(PAIR_WITH_LATE_IMAGE)],
    [{ to: "plain" }, withRow(PAIR_WITH_LATE_IMAGE)],
    ownLayout("rllm", tasks),
    ownLayout("onesearch", tasks),
    ownLayout("openvistool", episodes),
    ownLayout("vc-tooler", await snapshot("vc-tooler")),
  ]
  expect(new Set(cases.map(([{ to = "canonical" }]) => to))).toEqual(new Set(EXPORTERS.map(({ name }) => name)))
  const code = {}
  const expected = {}
  for (const [at, [options, source]] of cases.entries()) {
    const folder = await converted(options, source)
    const { card } = await published(folder, `set${at}`)
    expect(card).not.toContain("this/folder")
    const name = `${at} ${JSON.stringify(options)}`
    const [first, second] = blocksOf(card, "python")
    const rows = JSON.parse(fs.readFileSync(join(folder, "manifest.json"), "utf8")).rows.written
    code[name] = first
    expected[name] = source ? { rows, sizes: expect.arrayContaining([expect.anything()]) } : pictures
    if ((options.to === "plain" && !source) || at === 0) {
      code[`${name}, as in the folder`] = `${second}\nrows = rows["train"] if isinstance(rows, dict) else rows`
      expected[`${name}, as in the folder`] = { rows: 2, sizes: [] }
    }
  }
  // Online, but with our own server as the only one to ask.
  const quiet = { HF_HUB_DISABLE_XET: "1", HF_HUB_DISABLE_TELEMETRY: "1", HF_UPDATE_DOWNLOAD_COUNTS: "0" }
  // The client takes a variable that `useHub` has emptied for one that is set.
  const variables = Object.entries(process.env).filter(([, value]) => value)
  const running = promisify(execFile)(python, [fileURLToPath(new URL("run_cards.py", import.meta.url))], {
    env: { ...Object.fromEntries(variables), ...quiet, HF_HUB_OFFLINE: "0" },
    cwd: dirname(fresh()),
  })
  running.child.stdin.end(JSON.stringify(code))
  expect(JSON.parse((await running).stdout)).toEqual(expected)
})

describe("the default config", () => {
  it("joins the sources, and keeps their splits apart", async () => {
    const folder = await converted({}, [
      ...twoSources(),
      `c=${dirname(put(join(fresh(), "test.jsonl"), asLines([chat()])))}`,
    ])
    const [joined, ...others] = configsIn(folder)
    const filesOf = (names) =>
      others.filter(({ config_name }) => names.includes(config_name)).flatMap(({ data_files }) => data_files[0].path)
    expect(joined).toEqual({
      config_name: "default",
      default: true,
      data_files: [
        { split: "train", path: filesOf(["a", "b"]) },
        { split: "test", path: filesOf(["c"]) },
      ],
    })
    expect(others.filter((config) => config.default)).toEqual([])
  })

  it("has only the kind of row that a trainer's export has most of", async () => {
    const task = { prompt: [{ role: "user", content: "Two and two?" }], solution: "4" }
    const folder = await converted({ to: "trl" }, [
      `a=${pictured(fresh(), 1)}`,
      `b=${put(join(fresh(), "b.jsonl"), asLines([task, task]))}`,
    ])
    expect(configsIn(folder).map((config) => [config.config_name, config.default])).toEqual([
      ["a.sft", undefined],
      ["b.grpo", true],
    ])
  })
})

describe("the code", () => {
  it("loads embedded images by name, from the branch", async () => {
    hub.repository("lab/set").commit({ ".gitattributes": "" })
    hub.repository("lab/set").commit({ ".gitattributes": "" }, "team/$&next")
    const { card } = await published(await converted({ media: "embed" }), "set@team%2F$&next")
    const [first] = blocksOf(card, "python")
    expect(first).toContain('rows = load_dataset("lab/set", split="train", revision="team/$&next")')
    expect(first).not.toContain("snapshot_download")
  })

  it.each(["trl", "ms-swift", "llama-factory"])("of %s follows the dataset to another repository", async (to) => {
    const folder = await converted({ to })
    const { card } = await published(folder)
    expect(card).toMatch(/## Use.*(snapshot_download\("lab\/set"|hf download lab\/set )/s)
    expect((await published(folder)).report.commits).toBe(0)
    const moved = await published("hf://datasets/lab/set", "set2")
    expect(moved.card).toBe(card.replace(/lab(\/|--)set/g, "lab$1set2"))
  })

  it("names a config if an edited card has no default, and keeps the edits", async () => {
    const folder = await converted({ media: "embed" })
    edit(join(folder, "README.md"), (text) =>
      `${text}Thanks.\n`
        .replace("config_name: default\n    default: true", "config_name: all")
        .replaceAll("\n", "\r\n"),
    )
    const { card, notices } = await published(folder)
    expect(card).toMatch(/load_dataset\("lab\/set", "all", split="train"\).*Thanks\./s)
    expect(notices.at(-1)).toEqual([0, expect.stringContaining("no default config")])
  })
})

describe("before any write, publish says", () => {
  it.each([
    [{ media: "embed" }, /^The rows hold their images, so the Hub will show them\.$/],
    [{ to: "webdataset" }, /^The rows hold their images, so the Hub will show them\.$/],
    [{}, /^warning: the Hub will not show the images.*convert with --media embed\.$/],
    [{ media: "pack", format: "jsonl" }, /will not show.*convert with --media embed --format parquet\.$/],
    [{ to: "trl" }, /will not show.*convert with --media embed\.$/],
    [{ to: "verl", maxPixels: 1_000_000 }, /will not show.*No --media changes that/],
    [{ to: "plain" }, /will not show.*No --media changes that.*--to canonical --media embed/],
    [{ to: "openai" }, /will not show.*in no column of images/],
  ])("whether the Hub will show the images of %o", async (options, message) => {
    expect((await published(await converted(options))).notices).toEqual([[0, expect.stringMatching(message)]])
  })

  it.each([
    ["ms-swift", /convert with --media embed --exclude modality=video, or/],
    ["verl", /convert with --media embed\.$/],
  ])("what embedding would cost the videos of %s", async (to, message) => {
    const folder = await converted({ to }, await snapshot("onesearch"))
    const { notices } = await published(folder, "set", { dryRun: true })
    expect(notices).toEqual([[0, expect.stringMatching(message)]])
  })

  it.each([
    ["a new private", undefined, false, 101e9, 1],
    ["a new public", undefined, true, 101e9, 0],
    ["an existing private", "private", true, 101e9, 1],
    ["an existing public", "public", false, 101e9, 0],
    ["a small private", undefined, false, 99e9, 0],
  ])("whether a free account takes %s repository", async (_, existing, isPublic, bytes, warnings) => {
    const folder = await converted({}, put(join(fresh(), "a.jsonl"), asLines([chat()])))
    edit(join(folder, "manifest.json"), (text) => {
      const manifest = JSON.parse(text)
      manifest.shards[0].bytes = bytes
      // The file is sparse, and a dry run does not read it.
      fs.truncateSync(join(folder, manifest.shards[0].path), bytes)
      return JSON.stringify(manifest)
    })
    if (existing) hub.repository("lab/set").commit({ ".gitattributes": "" })
    if (existing === "private") hub.repository("lab/set").access = { kind: "private", tokens: [...hub.tokens] }
    const { notices } = await published(folder, "set", { public: isPublic, dryRun: true })
    const warning = [0, expect.stringMatching(/will store 101 GB. A free account refuses more than 100 GB/)]
    expect(notices).toEqual(Array(warnings).fill(warning))
  })
})
