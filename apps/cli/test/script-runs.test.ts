import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { expect, it } from "vitest"
import * as stages from "../../../packages/library/src/stages.ts"
import { rowsOf, scratch, trajmill, writeFile } from "./helpers.ts"
import { chat, many, source } from "./select-helpers.ts"

const counting = () =>
  writeFile(
    scratch("count.mjs"),
    `let count = 0
export default (row) => {
  if (++count === 2) throw new Error("401 for hunter2")
  return { ...row, domain: "n" + count }
}`,
  )

it("gives a script that remembers all rows in order on several threads, and prints its exception", async () => {
  const file = await source(
    "set",
    many(600, (at) => chat(`${at}`)),
  )
  const out = scratch()
  const { stdout, stderr } = await trajmill([
    "convert",
    file,
    "--out",
    out,
    "--transform",
    counting(),
    "--workers",
    "2",
  ])
  expect((await rowsOf(out)).map(({ domain }) => domain)).toEqual(many(600, (at) => `n${at + 1}`).toSpliced(1, 1))
  expect(stderr).toContain("count.mjs remembers rows")
  expect(stdout).toContain("count.mjs:3: Error: 401 for hunter2")
})

it("starts a script afresh for each stream of the library", async () => {
  const rows = Stream.make(chat("a")).pipe(stages.decode("openai"), stages.transform(counting()), Stream.runCollect)
  for (const _ of [1, 2]) expect([...(await Effect.runPromise(rows))]).toMatchObject([{ row: { domain: "n1" } }])
})
