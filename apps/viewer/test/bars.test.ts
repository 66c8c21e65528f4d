import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { Dataset } from "../src/data/dataset.ts"
import { narrowed } from "../src/filter.ts"
import { listAnswers } from "../src/server/list-answers.ts"
import { Lister } from "../src/server/lister.ts"
import { sectionsOf } from "../src/stats/sections.ts"

const SOURCES = ["a", "b", "c"]
const TOOLS = ["crop", "rotate", "crop → crop", ""]
const CODES = ["turn-empty", "tool-unknown"]
const SIDES = [0, 10, 40, 41, 300, 9000]

const one = (values) => fc.constantFrom(...values)
const upTo = (max) => fc.integer({ min: 0, max })
const anyRow = fc.record({
  ...{ source: one(SOURCES), domain: one(["x", "y"]), modality: one(["text", "video"]) },
  ...{ kind: one(["task", "trajectory", "pair"]), split: one([null, "test"]), turns: upTo(5), images: upTo(3) },
  tokens: fc.oneof(upTo(30), upTo(5000)),
  calls: fc.array(one(TOOLS), { maxLength: 3 }),
  items: fc.array(upTo(11), { maxLength: 3 }),
  warnings: fc.array(one(CODES), { maxLength: 2 }),
  mark: one([null, "good", "bad"]),
})
const anyRange = (max) =>
  fc.tuple(upTo(max), fc.option(upTo(max))).map(([from, more]) => `${from}-${more === null ? "" : from + more}`)
const condition = (key, values) => values.map((value) => [[key, value]])
const anyFilter = fc
  .array(
    fc.oneof(
      ...Object.entries({ source: SOURCES, tool: TOOLS, "with-tool": TOOLS, finding: CODES, domain: ["x", "y"] }).map(
        ([key, values]) => condition(key, one(values)),
      ),
      ...Object.entries({
        mark: ["bad", "unmarked"],
        sharing: ["rows", "sources"],
        sequence: ["crop", "crop → crop"],
      }).map(([key, values]) => condition(key, one(values))),
      ...Object.entries({ size: 300, tokens: 2000, turns: 3, calls: 2 }).map(([key, max]) =>
        condition(key, anyRange(max)),
      ),
      fc
        .shuffledSubarray(SOURCES, { minLength: 2, maxLength: 2 })
        .map((pair) => pair.map((source) => ["shared", source])),
    ),
    { maxLength: 3 },
  )
  .map((parts) => parts.flat())

const sideOf = (item) => SIDES[item % SIDES.length]

/** What a row adds to a bar, going by the words on the page alone. Equal things count once. */
function countedIn(title, label, row, all) {
  const [from, to = label.endsWith("+") ? Number.POSITIVE_INFINITY : from] = label
    .replace(/[,+]/g, "")
    .split("–")
    .map(Number)
  const within = (value) => value >= from && value <= to
  const itself = (counts) => (counts ? [row.id] : [])
  if (title.startsWith("Rows by")) return itself(row[title.slice("Rows by ".length)] === label)
  if (title === "Calls by tool") return row.calls.flatMap((name, at) => (name === label ? `${row.id} ${at}` : []))
  if (title.includes("sequences"))
    return itself(row.kind !== "pair" && row.calls.length > 0 && row.calls.join(" → ") === label)
  if (title === "Calls per row") return itself(within(row.calls.length))
  if (title.includes("per row")) return itself(within(row[title.split(" ")[0].toLowerCase()]))
  if (title.includes("longer side")) return row.items.filter((item) => sideOf(item) > 0 && within(sideOf(item)))
  if (title.includes("Findings")) return row.warnings.flatMap((code, at) => (code === label ? `${row.id} ${at}` : []))
  const pair = label.split(" + ")
  const isInBoth = (item) =>
    pair.every((name) => all.some(({ source, items }) => source === name && items.includes(item)))
  return pair.includes(row.source) ? row.items.filter(isInBoth) : []
}

it("lists from each bar, under any filter, exactly the rows that it counted", async () => {
  const titles = new Set()
  const property = fc.asyncProperty(
    fc.array(anyRow, { minLength: 8, maxLength: 20 }),
    anyFilter,
    async (given, filter) => {
      const rows = given.map((row, at) => ({ ...row, id: `${row.source}/${at}`, preview: "", cover: null }))
      const sides = Array.from({ length: 12 }, (_, item) => sideOf(item))
      const findings = rows.flatMap(({ id, source, warnings }) =>
        warnings.map((code) => ({ id, source, code, severity: "warning" })),
      )
      const part = { summary: { rows, items: { bytes: sides, sides } }, findings, rejected: new Map(), mediaRead: true }
      const marks = { of: (id) => ({ mark: rows.find((row) => row.id === id).mark }), staleOf: () => null }
      const answers = listAnswers(new Lister(new Dataset([part]), undefined, marks))
      const ask = (name, conditions) => answers[name](new URLSearchParams(conditions))

      const passing = (await ask("rows", filter)).rows.map(({ id }) => rows.find((row) => row.id === id))
      for (const { title, bars } of sectionsOf((await ask("stats", filter)).stats).flatMap(({ plots }) => plots)) {
        for (const bar of bars.filter((bar) => bar.value > 0 && (bar.rows || bar.findings))) {
          const listed = bar.rows
            ? (await ask("rows", narrowed(filter, bar.rows))).rows
            : (await ask("findings", [...filter, ["severity", "warning"], ["code", bar.findings]])).findings
          const counted = (row) => countedIn(title, bar.label, row, rows)
          expect([title, bar.label, bar.value, [...new Set(listed.map(({ id }) => id))]]).toEqual([
            title,
            bar.label,
            new Set(passing.flatMap(counted)).size,
            passing.filter((row) => counted(row).length > 0).map(({ id }) => id),
          ])
          const [, statedRows = listed.length] = /, in (\d+) rows?$/.exec(bar.note) ?? []
          expect([title, Number(statedRows)]).toEqual([title, listed.length])
          titles.add(title)
        }
      }
    },
  )
  await fc.assert(property, { seed: 17, numRuns: 200 })
  expect(titles.size).toBe(14)
})
