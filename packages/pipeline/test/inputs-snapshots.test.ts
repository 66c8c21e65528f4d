import * as fs from "node:fs"
import { basename, dirname, join } from "node:path"
import { gzipSync } from "node:zlib"
import { smallArchive } from "@trajmill/testkit/files/zip"
import { describe, expect, it } from "vitest"
import { asLines, chat, edit, fresh, linesOf, picture, put, run, snapshot } from "./inputs-support.ts"

const CHART = "data/chart.jsonl"
const FIRST = "data/train-00000-of-00002.parquet"
const ZIP = "media_zips/video/video-00000.zip"

const filesIn = (root, name) =>
  fs
    .readdirSync(root, { recursive: true })
    .map((path) => join(root, path))
    .filter((path) => name.test(path) && fs.statSync(path).isFile())

const eachJsonl = (change) => (root) => {
  for (const file of filesIn(root, /\.jsonl$/)) edit(file, change)
}
const onWindows = eachJsonl((bytes) => `\ufeff${String(bytes).replaceAll("\n", "\r\n")}`)

function gzipped(root) {
  for (const file of filesIn(root, /\.jsonl$/)) fs.renameSync(edit(file, gzipSync), `${file}.gz`)
}

function cluttered(root) {
  for (const file of filesIn(root, /\.(jsonl|parquet|zip)$/)) put(join(dirname(file), `._${basename(file)}`), "\0\x05")
  for (const name of [".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints/a.jsonl", "__MACOSX/a.jsonl"]) {
    put(join(root, "data", name), "x")
  }
}

function inHubCache(root) {
  const commit = join(fresh("datasets--owner--name"), "snapshots", "c".repeat(40))
  for (const [index, file] of filesIn(root, /./).entries()) {
    const link = join(commit, file.slice(root.length))
    fs.mkdirSync(dirname(link), { recursive: true })
    fs.symlinkSync(put(join(commit, "../../blobs", String(index)), fs.readFileSync(file)), link)
  }
  return commit
}

const moved = (from, to) => (root) => fs.renameSync(join(root, from), join(root, to))
const removed = (path) => (root) => fs.rmSync(join(root, path), { recursive: true })
const replaced = (path, change) => (root) => void edit(join(root, path), change)
const half = (bytes) => bytes.subarray(0, bytes.length >> 1)

const clean = new Map()
async function cleanResult(name) {
  if (!clean.has(name)) clean.set(name, await run(await snapshot(name)))
  return clean.get(name)
}

describe("an ordinary variation gives the clean rows, and no new finding", () => {
  it.each([
    ["openvistool", "saved on Windows", onWindows],
    ["openvistool", "with classic Mac line ends", eachJsonl((bytes) => String(bytes).replaceAll("\n", "\r"))],
    ["openvistool", "gzipped", gzipped],
    ["openvistool", "beside a compressed copy", (root) => void put(join(root, `${CHART}.zst`), "(\xb5/\xfd")],
    ["openvistool", "among the files that desktops leave", cluttered],
    ["openvistool", "in the Hub's cache", inHubCache],
    ["openvistool", "named by its data folder", (root) => join(root, "data")],
    ["vc-tooler", "under pandas' name for gzip pages", moved(FIRST, `${FIRST}.gzip`)],
    ["vc-tooler", "among the files that desktops leave", cluttered],
    ["onesearch", "saved on Windows", onWindows],
    ["onesearch", "gzipped", gzipped],
    ["onesearch", "among the files that desktops leave", cluttered],
    ["onesearch", "in the Hub's cache", inHubCache],
  ])("%s %s", async (name, _, alter) => {
    const root = await snapshot(name)
    const [got, expected] = [await run(alter(root) ?? root), await cleanResult(name)]
    expect(got.error).toBeUndefined()
    expect(expected.rows.length).toBeGreaterThan(5)
    expect(got.rows).toEqual(expected.rows)
    expect(got.manifest.findings).toEqual(expected.manifest.findings)
  })
})

describe("a file that is absent or cannot be read stops the run, whatever the reject budget", () => {
  it.each([
    ["openvistool", /chart\.jsonl: is empty/, replaced(CHART, () => "")],
    ["openvistool", /chart\.jsonl: is empty/, replaced(CHART, () => "\r\n")],
    ["openvistool", /chart\.jsonl: holds no rows.*"Entry not found"/, replaced(CHART, () => "Entry not found")],
    ["openvistool", /chart\.jsonl: holds no rows.*"error"/, replaced(CHART, () => '{"error":"Invalid credentials"}')],
    ["openvistool", /chart\.jsonl: has zeros/, replaced(CHART, (bytes) => bytes.fill(0, bytes.length >> 1))],
    ["openvistool", /chart\.jsonl\.part: is an unfinished download/, moved(CHART, `${CHART}.part`)],
    ["vc-tooler", /train-00000-of-00002: is missing, so the snapshot is incomplete/, removed(FIRST)],
    ["vc-tooler", /00000-of-00002\.parquet: .*cut short/, replaced(FIRST, half)],
    ["onesearch", /video-00000\.zip: .*cut short/, replaced(ZIP, half)],
    ["onesearch", /train\.jsonl: is missing, so the snapshot is incomplete/, removed("train.jsonl")],
    ["onesearch", /data\/video\.jsonl: is missing, so the snapshot is incomplete/, removed("data/video.jsonl")],
    ["onesearch", /evgr_gt\/\w+\.jsonl: is missing, so the snapshot is incomplete/, removed("evgr_gt")],
  ])("%s: %s", async (name, cause, alter) => {
    const root = await snapshot(name)
    alter(root)
    const { out, error } = await run(root)
    expect(error).toMatchObject({ _tag: "FileError", message: expect.stringMatching(cause) })
    expect(fs.existsSync(join(out, "manifest.json"))).toBe(false)
  })
})

it.each([
  ["openvistool", "images/chart"],
  ["onesearch", ZIP],
])("%s without %s fails as incomplete before any media is copied", async (name, path) => {
  const root = await snapshot(name)
  removed(path)(root)
  const { out, error } = await run(root, { maxRejects: undefined })
  expect(error).toMatchObject({ _tag: "GateFailed", message: expect.stringMatching(/snapshot looks incomplete/) })
  expect(fs.existsSync(join(out, "media"))).toBe(false)
})

it("warns of a domain that is absent, and of the file that was not read in its place", async () => {
  const root = await snapshot("openvistool")
  moved(CHART, `${CHART}.1`)(root)
  const { warnings } = await run(root)
  expect(warnings.filter(({ row }) => row === null).map(({ code, file }) => [code, file])).toEqual([
    ["file-skipped", `${CHART}.1`],
    ["snapshot-incomplete", CHART],
  ])
})

it("tells of a bad target, and of a second one, at its own line", async () => {
  const root = await snapshot("onesearch")
  const file = "evgr_gt/single_image.jsonl"
  const [first, second, ...others] = linesOf(join(root, file))
  const spoiled = { id: second.id, claim_facts: second.claim_facts, gt_bboxes: [[700, 0, 100, 1400]] }
  put(join(root, file), `\n${asLines([first, spoiled, ...others, first])}`)
  const { rejects } = await run(root)
  expect(rejects).toMatchObject([
    { code: "target-invalid", id: `onesearch/${first.id}`, file, row: others.length + 3 },
    { code: "box-invalid", id: `onesearch/${second.id}`, file, row: 2, line: 3 },
  ])
})

it("rejects the tasks that a file cut between two lines has lost", async () => {
  const root = await snapshot("onesearch")
  const tasks = linesOf(join(root, "data/video.jsonl"))
  put(join(root, "data/video.jsonl"), asLines(tasks.slice(0, -1)))
  const { rejects } = await run(root)
  expect(rejects.map(({ code, id }) => [code, id])).toEqual([["task-unpaired", `onesearch/${tasks.at(-1).id}`]])
})

describe("archives that were made again", () => {
  async function withArchive(nameOf, keepOriginal) {
    const root = await snapshot("onesearch")
    const [{ id, images }] = linesOf(join(root, "data/single_image.jsonl"))
    if (!keepOriginal) removed("media_zips/single_image")(root)
    const archive = smallArchive(join(root, "media_zips/again.zip"), "deflated")
    archive.add(nameOf(images[0]), picture())
    await archive.close()
    return { id: `onesearch/${id}`, ...(await run(root)) }
  }

  it("rejects a path that has other bytes in two of them", async () => {
    const { id, rejects } = await withArchive((path) => path, true)
    expect(rejects).toMatchObject([{ code: "media-conflict", id, message: expect.stringContaining("again.zip") }])
  })

  it("says that one was zipped from a folder too high", async () => {
    const { id, rejects } = await withArchive((path) => `Downloads/${path}`, false)
    expect(rejects[0]).toMatchObject({ code: "media-missing", id, message: expect.stringContaining("too high") })
  })
})

describe("a user's own folder", () => {
  it("names each file that it leaves out", async () => {
    const root = fresh()
    put(join(root, "data/a.jsonl"), asLines([chat()]))
    put(join(root, "data/settings.json"), '{"seed": 1}')
    put(join(root, "more.jsonl"), asLines([chat()]))
    const { rows, warnings } = await run(root)
    expect(rows).toHaveLength(1)
    expect(warnings.map(({ code, file }) => `${code} ${file}`)).toEqual([
      "file-skipped data/settings.json",
      "file-skipped more.jsonl",
    ])
  })

  it("does not take rows in another encoding for settings", async () => {
    const root = fresh()
    put(join(root, "a.jsonl"), asLines([chat()]))
    put(join(root, "b.json"), Buffer.from(JSON.stringify([chat({ id: "café" })]), "latin1"))
    expect((await run(root)).error.message).toMatch(/b\.json: .*Save it as UTF-8/)
  })

  it.each([
    [JSON.stringify({ messages: { 0: chat().messages } }), /orient="records"/],
    ["question,answer\nWhat?,That.\n", /It begins "question,answer"/],
  ])("says what a file in no dialect holds: %#", async (content, cause) => {
    expect((await run(put(fresh("a.json"), content))).error.message).toMatch(cause)
  })
})
