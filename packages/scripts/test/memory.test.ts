import { spawnSync } from "node:child_process"
import { describe, expect, it } from "vitest"
import { ask, type Files, hostAt, OPTIONS, PYTHON, scriptIn } from "./support.ts"

const watched = (files: Files) => hostAt(scriptIn(files), { ...OPTIONS, watchesMemory: true })

async function signsAfterRows(files: Files) {
  const host = await watched(files)
  for (const key of ["a", "b"]) expect(await ask(host, { key })).not.toHaveProperty("failure")
  return host.review()
}

const python = (top: string, body: string, more: Files = {}): Files => ({
  "fix.py": `${top}\ndef transform(row):\n${body.replace(/^/gm, "    ")}\n    return row\n`,
  ...more,
})
const javaScript = (top: string, body: string, more: Files = {}): Files => ({
  "fix.mjs": `${top}\nexport default async (row) => {\n${body}\nreturn row }`,
  ...more,
})

const TABLE = "table = {n: {'n': n} for n in range(30000)}"

describe("what a script remembers is found", () => {
  it.each<[string, Files]>([
    ["seen", python("seen = set()", "seen.add(row['key'])")],
    ["count", python("count = 0", "global count\ncount += 1")],
    ["left", python("left = {'a': 100, 'b': 100}", "left[row['key']] -= 1")],
    ["first", python("first = None", "global first\nfirst = first or row['key']")],
    ["flag", python("flag = False", "global flag\nflag = not flag")],
    ["state", python(`${TABLE}\nstate = {'by': {'key': []}}`, "state['by']['key'].append(1)")],
    ["transform.n", python("", "transform.n = row['key']")],
    ["note", python("def note(key, seen=[]): seen.append(key)", "note(row['key'])")],
    ["add.n", python("def make():\n n = 0\n def add():\n  nonlocal n\n  n += 1\n return add\nadd = make()", "add()")],
    ["cap.n", python("class Cap:\n __slots__ = ['n']\ncap = Cap()\ncap.n = 0", "cap.n += 1")],
    ["Cap.n", python("class Cap:\n n = 0", "Cap.n += 1")],
    ["ids", python("import itertools\nids = itertools.count()", "next(ids)")],
    ["rng", python("import random\nrng = random.Random(1)", "rng.random()")],
    ["the state of random", python("import random\nrandom.seed(1)", "random.random()")],
    ["lib.seen", python("from lib import add", "add(1)", { "lib.py": "seen = []\ndef add(n): seen.append(n)" })],
    ["seen", javaScript("const seen = new Set()", "seen.add(row.key)")],
    ["globalThis.n", javaScript("", "globalThis.n = (globalThis.n ?? 0) + 1")],
    ["count", javaScript("let count = 0", "count++")],
    ["left", javaScript("const left = { a: 100, b: 100 }", "left[row.key]--")],
    ["by", javaScript("const by = new Map([['a', []]])", "by.get(row.key)?.push(1)")],
    ["cap.#n", javaScript("class Cap { #n = 0; add() { this.#n++ } }\nconst cap = new Cap()", "cap.add()")],
    [
      "n",
      javaScript('import { add } from "./lib.mjs"', "add()", { "lib.mjs": "let n = 0\nexport const add = () => n++" }),
    ],
    ["seen", { "fix.cjs": "const seen = {}\nmodule.exports = (row) => { seen[row.key] = true; return row }" }],
  ])("in %s (%#)", async (changed, files) => {
    expect(await signsAfterRows(files)).toMatchObject({ changed })
  })

  it.skipIf(spawnSync(PYTHON, ["-c", "import numpy"]).status !== 0).each([
    ["np.random.seed(0)", "np.random.rand()", "the state of numpy.random"],
    ["rng = np.random.default_rng(0)", "rng.random()", "rng"],
    ["", "np.random.rand()", null],
  ])("in numpy's generators: %s", async (top, body, changed) => {
    expect(await signsAfterRows(python(`import numpy as np\n${top}`, body))).toMatchObject({ changed })
  })
})

it.each<[string, Files]>([
  ["a table", python(TABLE, "row['n'] = table[1]['n']")],
  ["functools' cache", python("import functools\n@functools.lru_cache()\ndef f(key): return key", "f(row['key'])")],
  ["a model that is loaded late", python("import re\nmodel = None", "global model\nmodel = model or re.compile('a')")],
  [
    "a file that is read late",
    python("words = None", "global words\nwords = words or open(__file__[:-6] + 'w').read().split()", { w: "a" }),
  ],
  ["a log", python("import logging\nlog = logging.getLogger('a')", "log.debug('row')")],
  ["a seed for each row", python("from random import random, seed", "seed(row['key'])\nrandom()")],
  ["a table in JavaScript", javaScript("const table = [{ n: 1 }]\nconst f = () => table[0].n", "row.n = f()")],
  ["a module of Node's", javaScript('import fs from "node:fs"', "await fs.promises.stat('.'); fs.ReadStream")],
  ["a promise that is made late", javaScript("let model", "model ??= Promise.resolve(1)")],
])("takes %s for no memory", async (_, files) => {
  expect(await signsAfterRows(files)).toMatchObject({ changed: null, declared: null })
})

it.each([python("import random", "random.random()"), javaScript("", "Math.random()")])(
  "tells drawing at random from remembering (%#)",
  async (files) => {
    expect(await signsAfterRows(files)).toEqual({ changed: null, declared: null, hasDrawn: true })
  },
)

it.each([
  python("remembers_rows = False\nseen = []", "seen.append(1)"),
  javaScript("export const remembersRows = false\nconst seen = []", "seen.push(1)"),
])("believes a script that says that it does not remember (%#)", async (files) => {
  expect(await signsAfterRows(files)).toMatchObject({ changed: null, declared: false })
})

it.each([python("seen = []", "seen.append(1)"), javaScript("const seen = []", "seen.push(1)")])(
  "calls a script no more once it is known to remember (%#)",
  async (files) => {
    const host = await watched(files)
    const answers = await Promise.all([ask(host), ask(host), ask(host)])
    expect(answers.map((answer) => "row" in answer)).toEqual([true, false, false])
  },
)
