import { dirname } from "node:path"
import { describe, expect, it } from "vitest"
import { callFunction, type Media } from "../src/answer.ts"
import { bundleScript } from "../src/bundle.ts"
import { hostFor } from "../src/host.ts"
import { ask, type Files, hostOf, noMedia, OPTIONS, scriptIn, write } from "./support.ts"

describe("a function", () => {
  const returning = (value: unknown) => callFunction(() => value, "{}", noMedia)
  const loop: Record<string, unknown> = {}
  loop.self = loop

  it("may return bytes, bigints, and what JSON.stringify takes", async () => {
    const bytes = [Buffer.from("abc").subarray(1), Uint8Array.of(1), Uint8Array.of(2).buffer]
    expect(await returning({ bytes, n: 10n ** 20n, no: undefined, at: new Date(0), f: Float32Array.of(0.5) })).toEqual({
      row: '{"bytes":[{"$bytes":0},{"$bytes":1},{"$bytes":2}],"n":100000000000000000000,"at":"1970-01-01T00:00:00.000Z","f":[0.5]}',
      blobs: [Uint8Array.of(98, 99), Uint8Array.of(1), Uint8Array.of(2)],
    })
    expect(await returning("📈".repeat(64))).toEqual({ reason: "📈".repeat(64) })
  })

  it.each([
    [undefined, "returned undefined. Return the row"],
    [false, "returned false."],
    [1, "returned a number."],
    ["", "returned an empty string."],
    ["x".repeat(65), "returned a string of 65 characters."],
    [{ a: [{ b: Number.NaN }] }, "returned a row with NaN at a[0].b,"],
    [{ a: new Map() }, "a value of type Map at a,"],
    [{ a: Promise.resolve() }, "a value of type Promise at a,"],
    [{ a: () => 1 }, "a function at a,"],
    [loop, "a circular reference at self"],
  ])("is told of mistaken result %#", async (value, failure) => {
    expect(await returning(value)).toMatchObject({ failure: expect.stringContaining(failure) })
  })

  it("reads media, and sees only the errors that are for it", async () => {
    const read = async (row: object, media: Media) => String(await media.read(row))
    expect(await callFunction(read, '{"a":1}', async (part) => Buffer.from(JSON.stringify(part)))).toEqual({
      reason: '{"a":1}',
    })
    const forScript = Object.assign(new Error("not an image"), { forScript: true })
    expect(await callFunction(read, "{}", () => Promise.reject(forScript))).toMatchObject({
      failure: expect.stringMatching(/^javascript\.test\.ts:\d+: MediaError: not an image$/),
    })
    await expect(callFunction(read, "{}", noMedia)).rejects.toThrow("No media was to be read")
  })
})

const PACKAGE = {
  "node_modules/words/index.js": 'exports.word = "é"; exports.fail = () => null.x',
  "node_modules/words/package.json": "{}",
}

it("names the deepest line of the user's own", async () => {
  const host = await hostOf({
    "fix.mjs": 'import { f } from "./lib/a.mjs"\nexport default (row) => { if (row.text) throw row.text; f() }',
    "lib/a.mjs": 'import { fail } from "words"\n\nexport const f = () => fail()',
    ...PACKAGE,
  })
  expect(host.numbers).toBe("doubles")
  expect(await ask(host)).toMatchObject({ failure: expect.stringMatching(/^lib\/a.mjs:3: TypeError: Cannot read/) })
  expect(await ask(host, { text: "no" })).toMatchObject({ failure: 'fix.mjs: threw "no"' })
})

it.each<[string, Files]>([
  ["a BOM, a #! line and CRLF", { "my #1.mjs": '\ufeff#!/usr/bin/env node\r\nexport default () => "é"\r\n' }],
  [
    "a module in a CommonJS package",
    {
      "fix.js": 'import a from "./a.js"; import b from "./b.json"; export default () => a + b',
      "a.js": 'export { word as default } from "words"',
      "b.json": '\ufeff""',
      "package.json": '{"type": "commonjs"}',
    },
  ],
  [
    "CommonJS in a module package",
    {
      "fix.js": 'module.exports = () => require("./a")',
      "a.js": 'module.exports = require("words").word',
      "package.json": '{"type": "module"}',
    },
  ],
  ["compiled CommonJS", { "fix.cjs": 'exports.default = () => require("words").word' }],
])("runs %s, in place and from a copy", async (_, contents) => {
  const path = scriptIn({ ...contents, ...PACKAGE })
  const { script, files } = await bundleScript(path, [])
  expect(await ask(await hostFor(script, files, OPTIONS))).toEqual({ reason: "é" })
  write(dirname(path), { [files.entry]: "" })
  expect(await ask(await hostFor(script, files, OPTIONS))).toEqual({ reason: "é" })
})
