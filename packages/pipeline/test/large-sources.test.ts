import * as fs from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { inline } from "@trajmill/engine/inline"
import { Progress } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { convert } from "../src/convert.ts"
import { MOST_ROWS, requireRoomForRows } from "../src/read/row-limit.ts"
import { asLines, chat, fresh, linesOf, put } from "./inputs-support.ts"
import { hashesOf, watchedStorages } from "./watched-storage.ts"

// About 14 MB. Row 1,200 has no turns.
const ROWS = Array.from({ length: 1400 }, (_, at) =>
  at === 1199 ? { id: at } : chat({ id: at, note: `${at} `.repeat(2400) }),
)

async function watched(file, out) {
  const [shares, read] = [[], { bytes: 0 }]
  const onRead = (name, length) => {
    if (name === file) read.bytes += length
  }
  const report = await convert({ sources: [`set=${file}`], out }).pipe(
    Effect.provideService(Progress, ({ step, done, total }) => step === "rows" && shares.push(done / total)),
    Effect.provide(inline(watchedStorages({ onRead }), 2)),
    Effect.runPromise,
  )
  return { rows: report.work[0], shares, bytes: read.bytes }
}

describe.each([
  ["rows.json", () => JSON.stringify(ROWS), null],
  ["rows.json.gz", () => gzipSync(JSON.stringify(ROWS), { level: 0 }), null],
  ["rows.jsonl.gz", () => gzipSync(asLines(ROWS), { level: 0 }), 1200],
])("%s", (name, contentOf, line) => {
  it("is read once, in several units, and gives the shards that plain lines give", async () => {
    const [file, out, fromLines] = [put(join(fresh(), name), contentOf()), fresh("out"), fresh("out")]
    const { rows, shares, bytes } = await watched(file, out)
    expect(rows.units).toBeGreaterThan(2)
    expect(shares.filter((share) => share > 0 && share < 1).length).toBe(rows.units - 1)
    expect(bytes).toBeLessThan(1.1 * fs.statSync(file).size)
    expect(linesOf(join(out, "rejects.jsonl"))).toMatchObject([{ id: "set/1199", row: 1200, line }])
    await watched(put(join(fresh(), "rows.jsonl"), asLines(ROWS)), fromLines)
    expect(hashesOf(join(out, "data"))).toEqual(hashesOf(join(fromLines, "data")))
  })

  it("is not read when all its units are cached, and gives a unit its own piece when only some are", async () => {
    const [file, out] = [put(join(fresh(), name), contentOf()), fresh("out")]
    await watched(file, out)
    const before = hashesOf(out)
    expect((await watched(file, out)).bytes).toBe(0)
    const fragments = join(out, ".trajmill/cache/fragments")
    for (const lost of fs.readdirSync(fragments).slice(0, 3)) {
      fs.rmSync(join(fragments, lost))
      const { rows } = await watched(file, out)
      expect([rows.units - rows.cached, hashesOf(out)]).toEqual([1, before])
    }
  })
})

it("refuses more rows than one run takes, and names the remedy", () => {
  expect(() => requireRoomForRows(MOST_ROWS, 10 * MOST_ROWS, 4 * 2 ** 30)).not.toThrow()
  expect(() => requireRoomForRows(MOST_ROWS + 1, 0, 64 * 2 ** 30)).toThrow(/more than 16,000,000 rows.*in parts/)
  expect(() => requireRoomForRows(1e6, 36e6, 512 * 2 ** 20)).not.toThrow()
  expect(() => requireRoomForRows(3e6, 0, 512 * 2 ** 20)).toThrow(/heap of 512 MB.*--max-old-space-size=4096/)
})
