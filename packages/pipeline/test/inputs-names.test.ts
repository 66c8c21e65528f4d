import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { asLines, chat, fresh, linesOf, picture, put, run, snapshot } from "./inputs-support.ts"

const NAMES = [
  ...["../../up", "/absolute", "..", "a\\b", "C:x", "Plot", "plot", "PLOT", "\u00e9", "e\u0301", "con", "nul.txt"],
  ...["__proto__", "constructor", "no", "1_000", "a: b\n---\nx: [", "| <script> [a](b) `", "\x1b[2J\u202e", "\0"],
  ...["*", "图表", "x".repeat(900)],
]

function hostileRow(name) {
  const call = JSON.stringify({ name, arguments: { [name]: 1 } })
  const { messages, ...row } = chat({ id: name, domain: name, images: ["a.jpg"], [name]: { [name]: 1 } })
  const calling = [
    { role: "tool_call", content: call },
    { role: "tool_response", content: "Done." },
  ]
  const tools = JSON.stringify([{ name, parameters: { type: "object", properties: { [name]: { type: "number" } } } }])
  const solution = name.length % 2 === 0
  return {
    ...row,
    tools,
    ...(solution ? { solution: name } : {}),
    messages: solution ? [messages[0]] : [messages[0], ...calling, messages[1]],
  }
}

function hostileSource(stem) {
  const root = fresh()
  put(join(root, "a.jpg"), picture())
  return put(join(root, `${stem}.jsonl`), asLines(NAMES.map(hostileRow)))
}

const general = Object.values(EXPORTERS).filter((target) => !target.layout)

it.each(general.map(({ name }) => name))("names from the data stay text in %s", async (to) => {
  const sources = ["__proto__", "<img src=x> `a`: #"].map(hostileSource)
  const { out, manifest, rejects, error } = await run(sources, { to, splitBy: ["source", "domain"] })
  expect(error).toBeUndefined()
  expect(rejects.filter(({ code }) => code !== "export-impossible")).toEqual([])
  expect(manifest.rows.read).toBe(2 * NAMES.length)
  expect(manifest.rows.written).toBeGreaterThan(10)
  expect(fs.readdirSync(dirname(out))).toEqual(["out"])

  const paths = fs.readdirSync(out, { recursive: true }).filter((path) => !path.startsWith(".trajmill"))
  for (const path of paths) expect(path).toMatch(/^[\w./\\-]{1,200}$/)
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length)

  const [, matter, body] = fs.readFileSync(join(out, "README.md"), "utf8").split(/^---$/m)
  const { configs } = parse(matter, { version: "1.1" })
  for (const { config_name } of configs) expect(config_name).toMatch(/^[\w.-]+$/)
  expect([...new Set(configs.flatMap(({ data_files }) => data_files.flatMap(({ path }) => path)))].sort()).toEqual(
    manifest.shards.map(({ path }) => path).sort(),
  )
  expect(body).not.toMatch(/<img|<script|\[a\]\(b\)|(?!\n)\p{Cc}/u)
})

it("keeps each such name, in a folder of its own", async () => {
  const { rows, manifest } = await run(hostileSource("__proto__"), { splitBy: ["domain"] })
  expect(new Set(manifest.shards.map(({ path }) => dirname(path))).size).toBe(NAMES.length)
  expect(rows.map(({ id, domain }) => [id, domain]).sort()).toEqual(
    NAMES.map((name) => [`__proto__/${name}`, name]).sort(),
  )
  const row = rows.find(({ domain }) => domain === "__proto__")
  expect(JSON.stringify(row)).toMatch(/__proto__\\?":\{\\?"__proto__\\?":1\}/)
})

it.skipIf(process.platform !== "linux")("rejects a media path that its dataset's own layout cannot hold", async () => {
  const root = await snapshot("openvistool")
  const file = join(root, "data/chart.jsonl")
  const [model] = linesOf(file)
  const taken = ["README.md/a.jpg", ".git/a.jpg", "data/table.md/a.jpg", "a\nb.jpg"]
  const paths = ["images/A.jpg", "images/a.jpg", "IMAGES/a.JPG/b.jpg", ...taken]
  for (const [index, path] of paths.entries()) put(join(root, path), picture(index === 0 ? "plain.jpg" : "cmyk.jpg"))
  put(file, asLines(paths.map((path, index) => ({ ...model, id: `r${index}`, images: model.images.map(() => path) }))))

  const { out, rejects } = await run(root, { to: "openvistool" })
  expect([...new Set(rejects.map(({ code, row }) => `${code} ${row}`))]).toEqual(
    paths.slice(1).map((_, index) => `export-impossible ${index + 2}`),
  )
  expect(fs.readFileSync(join(out, "images/A.jpg"))).toEqual(picture())
})
