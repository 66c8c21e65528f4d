import { createHash } from "node:crypto"
import { once } from "node:events"
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { callsOf } from "@trajmill/model/views"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { sectionsOf } from "../src/stats/sections.ts"
import {
  BROKEN_LINE,
  HOSTILE_ID,
  scratch,
  startViewer,
  succeed,
  trajmill,
  writeHostile,
  writeSnapshots,
} from "./helpers.ts"

const at = scratch()
const VIDEO = { id: "onesearch/video-000000", slot: 0 }
let snapshots, hostile, raw

beforeAll(async () => {
  snapshots = await writeSnapshots(at("snapshots"))
  hostile = await writeHostile(at("hostile"))
  raw = await startViewer([...snapshots, hostile])
})
afterAll(() => raw.stop())

async function viewerOf(words, env) {
  const viewer = await startViewer(words, env)
  onTestFinished(viewer.stop)
  return viewer
}
const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer())
const idsOf = async (viewer, query) => (await viewer.api("rows", query)).rows.map(({ id }) => id)

describe("our own output", () => {
  it.each([
    ["files", "parquet"],
    ["embed", "arrow"],
    ["pack", "jsonl"],
    ["reference", "parquet"],
  ])("shows the rows and media of its sources with --media %s --format %s", async (media, format) => {
    const flags = ["--media", media, "--format", format, "--shard-size", "400kB", "--split-by", "modality"]
    succeed("convert", ...snapshots, "--out", at(media), ...flags)
    const own = await viewerOf([at(media)])
    const ids = (await Promise.all([1, 2, 3].map((page) => idsOf(own, { page })))).flat()
    expect(new Set(ids).size).toBe(116)
    for (const id of ids.filter((_, place) => place % 5 === 0).reverse()) {
      const [row, original] = await Promise.all([own.api("row", { id }), raw.api("row", { id })])
      expect({ ...row, media: [] }).toEqual({ ...original, media: [] })
      const slot = row.media.length - 1
      const bytes = await bytesOf(own.get("/media", { id, slot }))
      expect(createHash("sha256").update(bytes).digest("hex")).toBe(row.media[slot].sha256)
    }
    expect(await idsOf(own, { q: "FACT-video-000003" })).toEqual(["onesearch/video-000003"])
    const [{ path }] = (await raw.api("row", VIDEO)).media
    for (const q of [path, 'show "/mnt/data/crop_1.jpg"', "CC-BY-NC", "Cut out a region", "a closer look"]) {
      const [found, expected] = await Promise.all([
        own.api("rows", { q, schemas: "yes" }),
        raw.api("rows", { q, schemas: "yes" }),
      ])
      expect([q, found.total, found.total > 0]).toEqual([q, expected.total, true])
    }
  })

  it("shows a row of an export with a record for each step, and embedded media, as one conversation", async () => {
    succeed("convert", snapshots[1], "--to", "trl", "--per-step", "--media", "embed", "--out", at("steps"))
    const own = await viewerOf([at("steps")])
    const { rows } = await own.api("rows", { calls: "2-" })
    expect(rows.map(({ id }) => id)).toEqual(await idsOf(raw, { source: "vc-tooler", calls: "2-" }))
    const [{ id, calls }] = rows
    const [row, { records }] = await Promise.all([own.api("row", { id }), own.api("export", { id })])
    expect(callsOf(row.messages).map(({ name }) => name)).toEqual(calls)
    expect(records.map(({ json }) => JSON.parse(json).step)).toEqual([0, 1, 2])
    for (const slot of row.media.keys())
      expect(await bytesOf(own.get("/media", { id, slot }))).toEqual(await bytesOf(raw.get("/media", { id, slot })))
  })

  it("shows a reject's source row for as long as the source is unchanged", async () => {
    const source = await writeHostile(at("changing"))
    succeed("convert", source, "--out", at("rejects"), "--max-rejects", "3")
    const own = await viewerOf([at("rejects")])
    const [{ number, code }] = (await own.api("findings")).findings
    expect([code, (await own.api("source-row", { finding: number })).text]).toEqual(["json-invalid", BROKEN_LINE])
    appendFileSync(at("changing", "rows.jsonl"), "\n")
    expect((await own.api("source-row", { finding: number })).unavailable).toContain("has changed")
  })

  it("does not follow a link that leads out of the dataset", async () => {
    succeed("convert", hostile, "--out", at("linked"), "--max-rejects", "3")
    const own = await viewerOf([at("linked")])
    const [{ sha256 }] = (await own.api("row", { id: "hostile/twin" })).media
    const file = at("linked", "media", sha256.slice(0, 2), `${sha256}.png`)
    rmSync(file)
    symlinkSync(at("hostile", "private.png"), file)
    const response = await own.get("/media", { id: "hostile/twin", slot: 0 })
    expect([response.status, await response.text()]).toEqual([422, expect.stringContaining("outside")])
  })
})

it("leads from each bar to the rows that it counts", async () => {
  const plots = sectionsOf((await raw.api("stats")).stats).flatMap((section) => section.plots)
  const ofRows = plots.filter(({ title }) => /^Rows by|per row|sequences/.test(title))
  expect(ofRows).toHaveLength(9)
  expect(ofRows.filter(({ bars }) => bars.length === 0)).toEqual([])
  for (const { value, rows } of ofRows.flatMap((plot) => plot.bars)) {
    expect((await raw.api("rows", rows)).total, `${rows}`).toBe(value)
  }
  const shared = await raw.api("rows", plots.find(({ title }) => title.includes("shared")).bars[0].rows)
  expect(shared.facets.source.shares.map(({ name }) => name).sort()).toEqual(["openvistool", "vc-tooler"])
})

it("counts a label's other values as if it were not chosen", async () => {
  const { total, facets } = await raw.api("rows", "source=onesearch&modality=video&modality=multi_image")
  expect(total).toBe(10)
  expect(facets.modality.shares).toContainEqual({ name: "single_image", rows: 6 })
  expect(facets.source.shares).toContainEqual({ name: "vc-tooler", rows: 4 })
})

it("searches all of a row's text, in any case and with no pattern language", async () => {
  for (const q of ["über σοφια", "(A+B)*", "</style>  über", '"angle": 90.0, "seed"']) {
    expect(await idsOf(raw, { q })).toEqual([`hostile/${HOSTILE_ID}`])
  }
  expect((await raw.api("rows", { q: "über" })).rows[0].preview).toMatch(/^….* Über ΣΟΦΙΑ/)
  expect(await idsOf(raw, { q: "hostile/TWIN" })).toEqual(["hostile/twin"])
  expect(await idsOf(raw, { q: "Üb.r" })).toEqual([])
})

it("renders a row for each target as convert writes it", async () => {
  const id = "openvistool/web_to_html-00000004"
  const outcomes = await Promise.all(EXPORTERS.map(({ name }) => raw.api("export", { id, to: name })))
  const unable = EXPORTERS.filter((_, place) => outcomes[place].absent)
  expect(unable.map(({ name }) => name)).toEqual(["vc-tooler", "onesearch", "rllm"])
  for (const { records, absent } of outcomes)
    expect(records.map(({ json }) => JSON.parse(json))).toHaveLength(absent ? 0 : 1)

  const { changes } = JSON.parse(succeed("convert", snapshots[0], "--to", "openai", "--out", at("openai"), "--json"))
  const { shards } = JSON.parse(readFileSync(at("openai", "manifest.json"), "utf8"))
  const shown = await raw.api("export", { id, to: "openai" })
  const written = shards.flatMap(({ path }) => readFileSync(at("openai", path), "utf8").split("\n"))
  expect(written).toContain(shown.records[0].json)
  expect(shown.changes).not.toEqual([])
  for (const { code } of shown.changes) expect(changes).toHaveProperty([code])
})

it("renders a row for a trainer with its images mended", async () => {
  const turned = readFileSync(new URL("../../../packages/io/test/fixtures/media/turned.jpg", import.meta.url))
  const messages = [
    { role: "user", content: [{ type: "image", bytes: turned.toString("base64") }] },
    { role: "assistant", content: "A circle." },
  ]
  writeFileSync(at("turned.jsonl"), `${JSON.stringify({ plain: 1, id: "a", messages })}\n`)
  succeed("convert", at("turned.jsonl"), "--to", "openai", "--out", at("upright"))
  const [{ path }] = JSON.parse(readFileSync(at("upright", "manifest.json"), "utf8")).shards
  const viewer = await viewerOf([at("turned.jsonl")])
  const { records, changes } = await viewer.api("export", { id: "turned/a", to: "openai" })
  expect(`${records[0].json}\n`).toBe(readFileSync(at("upright", path), "utf8"))
  expect(changes.map(({ code }) => code)).toContain("image-made-upright")
})

describe("the server", () => {
  async function statusOf(path, options = {}) {
    const [response] = await once(request(raw.url, { path, ...options }).end(), "response")
    return response.resume().statusCode
  }

  it("answers only reads, from this machine's names and its own pages", async () => {
    expect(new URL(raw.url).hostname).toBe("127.0.0.1")
    expect(await statusOf("/api/rows", { headers: { host: "localhost:9" } })).toBe(200)
    for (const host of ["site.invalid", "localhost.site.invalid", "127.0.0.1@site.invalid"]) {
      expect(await statusOf("/api/rows", { headers: { host } })).toBe(403)
    }
    expect(
      await statusOf("/api/rows", { headers: { "sec-fetch-site": "cross-site", "sec-fetch-dest": "image" } }),
    ).toBe(403)
    for (const method of ["POST", "PUT", "DELETE"]) expect(await statusOf("/api/rows", { method })).toBe(405)
  })

  it("sends its policy with pages, data and errors", async () => {
    for (const path of ["/", "/api/rows", "/nothing"]) {
      const { headers } = await raw.get(path)
      expect(headers.get("content-security-policy")).toMatch(
        /^default-src 'none'; script-src 'self'; style-src 'self';/,
      )
      expect(headers.get("x-content-type-options")).toBe("nosniff")
    }
  })

  it("serves no file but a row's media", async () => {
    const slots = ["1", "-1", "0.5", "length", "", "../private.png"].map(
      (slot) => `/media?id=hostile/twin&slot=${slot}`,
    )
    for (const path of [
      "/../cli.js",
      "/%2e%2e/cli.js",
      "/private.png",
      "/api/constructor",
      "/media?id=hostile/page&slot=0",
      ...slots,
    ]) {
      expect(await statusOf(path), path).toBe(404)
    }
  })

  it("serves ranges of a video that lies in a ZIP file", async () => {
    const whole = await bytesOf(raw.get("/media", VIDEO))
    const ranged = (range) => raw.get("/media", VIDEO, { headers: { range } })
    const part = await ranged("bytes=10-99")
    expect([part.status, part.headers.get("content-type"), part.headers.get("content-range")]).toEqual([
      206,
      "video/mp4",
      `bytes 10-99/${whole.length}`,
    ])
    expect(await bytesOf(part)).toEqual(whole.subarray(10, 100))
    expect(await bytesOf(ranged("bytes=-7"))).toEqual(whole.subarray(-7))
    expect((await ranged(`bytes=${whole.length}-`)).status).toBe(416)
  })

  it("says that a port is in use", () => {
    const { port } = new URL(raw.url)
    const { status, stderr } = trajmill("view", hostile, "--port", port)
    expect([status, stderr]).toEqual([2, expect.stringContaining(`Port ${port} is already in use`)])
  })

  it("ends quietly on Ctrl+C, and leaves no file behind", async () => {
    mkdirSync(at("temporary"))
    const viewer = await viewerOf([hostile], { TMPDIR: at("temporary") })
    await viewer.api("rows", { q: "picture" })
    expect(readdirSync(at("temporary"))).not.toEqual([])
    expect(await viewer.stop()).toEqual({ status: 0, said: expect.not.stringContaining("trajmill:") })
    expect(readdirSync(at("temporary"))).toEqual([])
  })
})
