import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { filesOf, manifestOf, readTable, rowsOf, scratch, snapshot, succeed, trajmill } from "./helpers.ts"
import { converted, refusal, reportOf } from "./in-process.ts"
import { chat, idsOf, many, sidesOf, source } from "./select-helpers.ts"

let sources
beforeAll(async () => {
  const rowsOfLength = (count, words) =>
    many(count, (at) => chat(`r${at}`, [], `Is ${at} of ${count} odd?`, "word ".repeat(words)))
  sources = [
    await source("long", rowsOfLength(100, 200)),
    await source("few", rowsOfLength(30, 10)),
    await source("rest", rowsOfLength(5, 1)),
  ]
})

const countOf = (ids, name) => ids.filter((id) => id.startsWith(`${name}/`)).length

describe("--mix", () => {
  it("takes the most that the weights allow, and repeats nothing", async () => {
    const out = await converted(sources, "--mix", "long=0.7,few=0.3")
    expect([countOf(idsOf(out), "long"), countOf(idsOf(out), "few")]).toEqual([70, 30])
    expect(manifestOf(out).rows).toEqual({ read: 135, written: 100, rejected: 0, filtered: 35 })
    expect(manifestOf(out).filtered).toEqual({ mix: 30, "not-in-mix": 5 })
  })

  it("weighs by tokens", async () => {
    const { selection } = await reportOf([
      "validate",
      ...sources,
      "--mix",
      "long=1,few=1",
      "--mix-by",
      "tokens",
      "--mix-total",
      "1.6k",
    ])
    const [few, long] = selection.mix.parts
    expect(few.rows).toBeGreaterThan(4 * long.rows)
    for (const { amount, rows } of [few, long]) {
      expect(amount).toBeLessThanOrEqual(800)
      expect(amount + amount / rows).toBeGreaterThan(800)
    }
    expect(selection.tokens.text).toBe(selection.mix.total)
  })

  it("says what a total would take", async () => {
    const message = await refusal(sources, "--mix", "long=1,few=1", "--mix-total", "141")
    expect(message).toContain("Ask for at most 60 rows, or use --mix-repeat 3.")
  })

  it("repeats rows evenly when asked, and counts the copies apart", async () => {
    const out = await converted(sources, "--mix", "long=1,few=1", "--mix-total", "141", "--mix-repeat", "3")
    const ids = (await rowsOf(out)).map(({ id }) => id)
    expect(new Set(ids).size).toBe(141)
    expect(["#1", "#2"].map((end) => ids.filter((id) => id.endsWith(end)).length)).toEqual([30, 11])
    expect(manifestOf(out).rows).toEqual({ read: 135, written: 100, rejected: 0, filtered: 35, repeated: 41 })
    await succeed(["verify", out, "--full"])
    const again = idsOf(await converted(out, "--mix", "few=1", "--mix-total", "142", "--mix-repeat", "2"))
    expect(new Set(again).size).toBe(142)
  })

  it("counts the copies in the summary's first line", async () => {
    const flags = ["--mix", "few=1", "--mix-total", "45", "--mix-repeat", "2"]
    const { stdout } = await trajmill(["convert", ...sources, "--out", scratch(), ...flags])
    expect(stdout).toMatch(/^Wrote 30 rows and 15 repeats to /)
  })

  it("touches only the train split", async () => {
    const tests = (out) => Object.entries(sidesOf(out)).filter(([, side]) => side === "test")
    const holdout = ["--holdout", "test=40%"]
    const out = await converted(sources, ...holdout, "--mix", "few=1", "--mix-total", "50", "--mix-repeat", "9")
    expect(tests(out)).toEqual(tests(await converted(sources, ...holdout)))
    expect(idsOf(out).length - tests(out).length).toBe(50)
  })
})

describe("--shuffle", () => {
  it("orders rows across shards by its seed, and a later conversion keeps that order", async () => {
    const layout = ["--split-by", "none", "--shard-size", "30kB"]
    const order = async (...words) => (await rowsOf(await converted(...words, ...layout))).map(({ id }) => id)
    const out = await converted(sources, "--shuffle", ...layout)
    const shuffled = (await rowsOf(out)).map(({ id }) => id)
    expect(manifestOf(out).shards.length).toBeGreaterThan(3)
    expect(shuffled.toSorted()).toEqual((await order(sources)).sort())
    expect(countOf(shuffled.slice(0, 67), "few")).toBeGreaterThan(8)
    expect(await order(sources, "--shuffle", "--seed", "1")).not.toEqual(shuffled)
    expect(await order(out)).toEqual(shuffled)
  })

  it.each(["openvistool", "vc-tooler", "onesearch"])(
    "gives %s back after a holdout, repeats and a shuffle",
    async (name) => {
      const original = await snapshot(name)
      const flags = `--holdout test=30% --mix ${name}=1 --mix-total 70 --mix-repeat 20 --shuffle --split-by domain`
      const mixed = await converted(original, ...flags.split(" "))
      expect(manifestOf(mixed).rows.repeated).toBeGreaterThan(0)
      const back = await converted(mixed, "--to", name)
      const files = filesOf(original).filter((path) => /\.(jsonl|parquet)$/.test(path))
      expect(files.length).toBeGreaterThan(0)
      for (const path of files) expect(await readTable(join(back, path))).toEqual(await readTable(join(original, path)))
    },
  )
})
