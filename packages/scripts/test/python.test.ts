import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, utimesSync } from "node:fs"
import { dirname, join } from "node:path"
import { afterEach, expect, it, vi } from "vitest"
import { closeHosts } from "../src/host.ts"
import { ask, type Files, hostAt, hostOf, noMedia, OPTIONS, PYTHON, rowAnswer, scriptIn, write } from "./support.ts"

afterEach(() => vi.unstubAllEnvs())

const EVALUATOR = scriptIn({
  "fix.py": "import json, lib.deep\ndef transform(row):\n    return eval(row['code'])",
  "lib/deep.py": "import json\ndef fail():\n    json.loads('')\nloop = {}\nloop['self'] = loop",
})

async function evaluator() {
  const host = await hostAt(EVALUATOR)
  return (code: string) => ask(host, { code })
}

it("takes a row or a reason, and names anything else", async () => {
  const evaluate = await evaluator()
  expect(await evaluate("'📈' * 64")).toEqual({ reason: "📈".repeat(64) })
  expect(await evaluate("{'a': (b'1', bytearray(b'2'), memoryview(b'304')[::2])}")).toEqual({
    row: '{"a":[{"$bytes":0},{"$bytes":1},{"$bytes":2}]}',
    blobs: [Uint8Array.of(49), Uint8Array.of(50), Uint8Array.of(51, 52)],
  })
  for (const [code, failure] of Object.entries({
    None: "fix.py: returned None. Return the row, a list of rows, or a reason of 1 to 64 characters",
    True: "returned True.",
    "''": "returned an empty string.",
    "'x' * 65": "returned a string of 65 characters.",
    "[row, {'a': {1}}]": "a value of type set at [1].a,",
    "{'a': [{'b': float('nan')}]}": "returned a row with NaN at a[0].b,",
    "{'a': {1}}": "a value of type set at a,",
    "{(1,): 1}": "keys must be",
    "lib.deep.loop": "a circular reference at self",
    "row['nope']": "fix.py:3: KeyError: 'nope'",
    "lib.deep.fail()": "lib/deep.py:3: JSONDecodeError: Expecting value",
    "input()": "fix.py:3: EOFError",
  })) {
    expect(await evaluate(code)).toMatchObject({ failure: expect.stringContaining(failure) })
  }
})

it.skipIf(spawnSync(PYTHON, ["-c", "import numpy"]).status !== 0)("converts numpy's values", async () => {
  const evaluate = await evaluator()
  const code = "(lambda np: {'a': [np.int64(1), np.float32(.5), np.bool_(1), np.eye(1), np.longdouble(2)]})"
  expect(await evaluate(`${code}(__import__('numpy'))`)).toEqual({ row: '{"a":[1,0.5,true,[[1.0]],2.0]}', blobs: [] })
})

it("keeps long integers, floats and lone surrogates, whatever the locale", async () => {
  vi.stubEnv("LC_ALL", "C")
  vi.stubEnv("PYTHONCOERCECLOCALE", "0")
  const host = await hostOf({ "é.py": "def transform(row): return row" })
  const json = `{"n":${"9".repeat(5000)},"x":2.0,"text":"é📈\\ud800"}`
  expect(host.numbers).toBe("exact")
  expect(await host.call(json, "a", noMedia)).toEqual({ row: json, blobs: [] })
  expect(await host.call('{"raw":"\udc00"}', "a", noMedia)).toEqual(rowAnswer({ raw: "\udc00" }))
  expect(await host.call(`${"[".repeat(1e6)}`, "a", noMedia)).toHaveProperty("failure")
  expect(await ask(host)).toEqual(rowAnswer({}))
})

const MODULE = `from __future__ import annotations
import dataclasses, multiprocessing, pickle
@dataclasses.dataclass
class Word:
    text: str
def transform(row):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(pickle.loads, [pickle.dumps(Word("é"))]).text
if __name__ == "__main__":
    raise SystemExit`

it.each<[string, Files]>([
  ["a BOM and CRLF", { "my fix.py": "\ufeffdef transform(row):\r\n    return 'é'\r\n" }],
  ["a coding line", { "fix.py": Buffer.from("# coding: latin-1\ndef transform(row): return 'é'", "latin1") }],
  ["dataclasses, pickle and a main guard", { "fix.v2.py": MODULE }],
  ["a standard module's name", { "random.py": "import random\ndef transform(row): return random.choice('é')" }],
  ["a second parameter of its own", { "fix.py": "def transform(row, word='é'): return word" }],
  ["an optional media", { "fix.py": "def transform(row, *, media=None): return media and 'é'" }],
  ["an async function", { "fix.py": "async def transform(row): return 'é'" }],
])("runs a script with %s", async (_, files) => {
  expect(await ask(await hostOf(files))).toEqual({ reason: "é" })
})

it("calls the function that is asked for", async () => {
  const host = await hostAt(scriptIn({ "fix.py": "def read(record): return 'read'" }), {
    ...OPTIONS,
    functionName: "read",
  })
  expect(await ask(host)).toEqual({ reason: "read" })
})

it("neither trusts nor writes a .pyc", async () => {
  const path = scriptIn({ "fix.py": "from a import WORD\ndef transform(row): return WORD", "a.py": "WORD = 'old'" })
  const helper = join(dirname(path), "a.py")
  await hostAt(path)
  await closeHosts()
  expect(existsSync(join(dirname(path), "__pycache__"))).toBe(false)
  utimesSync(helper, 1e9, 1e9)
  execFileSync(PYTHON, ["-m", "py_compile", helper])
  write(dirname(path), { "a.py": "WORD = 'new'" })
  utimesSync(helper, 1e9, 1e9)
  expect(await ask(await hostAt(path))).toEqual({ reason: "new" })
})

it("fixes the hash seed unless one is set", async () => {
  for (const seed of [undefined, "7"]) {
    vi.stubEnv("PYTHONHASHSEED", seed)
    const evaluate = await evaluator()
    expect(await evaluate("str(__import__('sys').flags.hash_randomization)")).toEqual({ reason: seed ? "1" : "0" })
    await closeHosts()
  }
})
