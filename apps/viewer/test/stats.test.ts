import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { requireDistinctNames } from "@trajmill/pipeline/sources/source-plan"
import { beforeAll, expect, it } from "vitest"
import { HOSTILE, scratch, succeed, trajmill, writeHostile, writeSnapshots } from "./helpers.ts"

const at = scratch()
const statsOf = (...words) => JSON.parse(succeed("stats", ...words, "--json"))
let snapshots, hostile, raw

beforeAll(async () => {
  snapshots = await writeSnapshots(at("snapshots"))
  hostile = await writeHostile(at("hostile"))
  succeed("convert", ...snapshots, "--out", at("out"))
  raw = statsOf(...snapshots)
})

it("counts what the source's own files hold", () => {
  const data = join(snapshots[0], "data")
  const rows = readdirSync(data).flatMap((name) =>
    readFileSync(join(data, name), "utf8").trim().split("\n").map(JSON.parse),
  )
  const callsOf = (row) =>
    row.messages.filter(({ role }) => role === "tool_call").map(({ content }) => JSON.parse(content).name)
  const files = rows.flatMap((row) => row.images.map((path) => readFileSync(join(snapshots[0], path), "latin1")))
  const stats = statsOf(snapshots[0])

  expect(stats.rows).toBe(rows.length)
  expect(stats.domains.map(({ name }) => name).sort()).toEqual([...new Set(rows.map((row) => row.domain))].sort())
  for (const { name, rows: count } of stats.domains)
    expect(count).toBe(rows.filter((row) => row.domain === name).length)
  expect(stats.tools[0]).toEqual({
    name: "crop",
    calls: rows.flatMap(callsOf).filter((name) => name === "crop").length,
    rows: rows.filter((row) => callsOf(row).includes("crop")).length,
  })
  expect(stats.sequences.length).toBeGreaterThan(1)
  for (const { calls, rows: count } of stats.sequences) {
    expect(count).toBe(rows.filter((row) => `${callsOf(row)}` === `${calls}`).length)
  }
  expect(stats.histograms.images.sum).toBe(files.length)
  expect(stats.media).toEqual({
    references: files.length,
    referencedBytes: files.join("").length,
    distinct: new Set(files).size,
    distinctBytes: [...new Set(files)].join("").length,
    overlap: [],
  })
})

it("says the same of our own output, without its media or its shards", () => {
  cpSync(at("out"), at("bare"), { recursive: true })
  for (const name of ["media", "data"]) rmSync(at("bare", name), { recursive: true })
  expect(statsOf(at("bare"))).toEqual({ ...raw, needs: [] })
  expect(raw.media.overlap.map(({ sources }) => sources)).toEqual([["openvistool", "vc-tooler"]])
})

it("finds what an export for a trainer shares with raw sources", () => {
  succeed("convert", snapshots[1], "--to", "trl", "--out", at("trl"))
  expect(statsOf(snapshots[0], at("trl"), snapshots[2])).toEqual({ ...raw, needs: [raw.needs[0], raw.needs[2]] })
})

it("shows what each source needs, and names the step", () => {
  const turns = (result) => [
    { role: "tool_call", content: '{"name": "tap", "arguments": {"point": [1, 2]}}' },
    { role: "tool_response", content: result },
  ]
  const row = (prompt, results, answer) => ({
    messages: [
      { role: "system", content: prompt },
      { role: "user", content: "Go." },
      ...results.flatMap(turns),
      { role: "assistant", content: answer },
    ],
  })
  const rows = [
    row("One.", ["Error", "ok"], "4"),
    row("Two.", ["ok", "ok", "ok"], "<answer>4</answer>"),
    row("Two.", [], "5"),
  ]
  writeFileSync(at("own.jsonl"), rows.map((one) => JSON.stringify(one)).join("\n"))
  expect(statsOf(at("own.jsonl")).needs).toMatchObject([
    {
      source: "own",
      systemPrompts: 2,
      endings: { tags: 1, text: 2 },
      failedCalls: 1,
      loops: 1,
      toolTokens: 0,
      conventions: { unknown: 2 },
    },
  ])
  expect(succeed("stats", at("own.jsonl"))).toMatch(/failed call.* 1 row +mask-calls/)
  expect(raw.needs[1].conventions["0-1000"]).toBeGreaterThan(0)
  expect(statsOf(at("out"), "--read-rows").needs).toEqual(raw.needs)
})

it("leaves out what only media can tell, when asked to read none", () => {
  const { rows, media, histograms } = statsOf(...snapshots, "--skip-media")
  expect([rows, media, histograms.imageSizes]).toEqual([raw.rows, null, null])
  expect(histograms.tokens.sum).toBeLessThan(raw.histograms.tokens.sum)
})

it("counts rejects by code, and keeps the data's text from being markup or a terminal code", () => {
  const { rows, rejected, findings, domains } = statsOf(hostile)
  expect([rows, rejected, domains[0]]).toEqual([3, 3, { name: "__proto__", rows: 2 }])
  expect(findings.map(({ code }) => code)).toEqual(["json-invalid", "media-missing", "media-unsupported"])

  const text = succeed("stats", hostile, "--html", at("new", "page.html"))
  expect(text).toMatch(/^ {2}\\u001b\[2J"><script>/m)
  const page = readFileSync(at("new", "page.html"), "utf8")
  expect(page).toContain("&lt;script&gt;")
  expect(page).not.toContain(HOSTILE)
  expect(page).not.toMatch(/<script|<link|<img|href=|url\(/)
  expect(succeed("stats", hostile, "--html")).toMatch(/^<!doctype html>/)
})

it("does not write its page over a source", () => {
  const file = at("hostile", "rows.jsonl")
  const before = readFileSync(file, "utf8")
  const { status, stderr } = trajmill("stats", "--html", file, at("out"))
  expect([status, stderr]).toEqual([2, expect.stringContaining("would write over")])
  expect(readFileSync(file, "utf8")).toBe(before)
})

it("names a damaged summary", () => {
  cpSync(at("out"), at("damaged"), { recursive: true })
  const { path } = JSON.parse(readFileSync(at("out", "manifest.json"), "utf8")).index.summary
  writeFileSync(at("damaged", path), readFileSync(at("out", path), "utf8").replace("Chart", "Chant"))
  const { status, stderr } = trajmill("stats", at("damaged"))
  expect([status, stderr]).toEqual([3, expect.stringContaining(`${path}: does not match its checksum`)])
})

it("advises for two sources of one name only what it then takes", () => {
  cpSync(at("out"), at("twin"), { recursive: true })
  const converted = trajmill("view", at("out"), at("twin"))
  expect([converted.status, converted.stderr]).toEqual([
    2,
    expect.stringMatching(/out and twin are trajmill .* Use one at a time/),
  ])
  expect(converted.stderr).not.toContain("NAME=PATH")

  const naming = (name, isConverted) => ({ name, isConverted, sources: [{ name: "same" }] })
  expect(() => requireDistinctNames([naming("out", true), naming("raw", false)])).toThrow(
    "give the other another name, as NAME=PATH",
  )
})
