import { existsSync, rmSync, symlinkSync, truncateSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Schema from "effect/Schema"
import { afterEach, expect, it, vi } from "vitest"
import { BUNDLE_LIMITS, bundleScript, ScriptFiles, ScriptMistake } from "../src/bundle.ts"
import { hostFor } from "../src/host.ts"
import { ask, type Files, folderWith, hostOf, OPTIONS, scriptIn, write } from "./support.ts"

afterEach(() => vi.unstubAllEnvs())

const pathsOf = async (files: Files) => (await bundleScript(scriptIn(files), [])).files.contents.map(({ path }) => path)

it("finds Python's local imports without running anything", async () => {
  const imported = {
    "a.py": "from pack import one\nimport fix",
    "late.py": "raise SystemExit",
    "named.py": "",
    "pack/__init__.py": "",
    "pack/one.py": "from .inner.two import x",
    "pack/inner/two.py": "from .. import three",
    "pack/three.py": "",
    "star/any.py": "",
  }
  const source = `import a, json, absent, importlib
from star import *
open(__file__ + ".ran", "w")
def transform(row):
    import late
    importlib.import_module("named")`
  const path = scriptIn({ "fix.py": source, ...imported, "json.py": "(", "unused.py": "(", "pack/unused.py": "" })
  const { files } = await bundleScript(path, [])
  expect(files.contents.map(({ path }) => path)).toEqual(["fix.py", ...Object.keys(imported)].sort())
  expect(existsSync(`${path}.ran`)).toBe(false)
})

it("finds JavaScript's local imports", async () => {
  expect(
    await pathsOf({
      "in/fix.mjs": `import "../a%20b.js"; import "node:fs"; import "absent"; export * from "./c.mjs" // import "./no.js"
        export default () => [import(\`./d.json\`), import("./optional.js")]`,
      "a b.js": `require("./e"); require("./f"); require("./g"); return`,
      "e.json": "1",
      "f/index.js": "",
      "g/package.json": '{"main": "lib"}',
      "g/lib.js": "",
      "in/c.mjs": 'import "./fix.mjs"',
      "in/d.json": "1",
      "in/no.js": "",
    }),
  ).toEqual([
    "../a b.js",
    "../e.json",
    "../f/index.js",
    "../g/lib.js",
    "../g/package.json",
    "c.mjs",
    "d.json",
    "fix.mjs",
  ])
})

it("gives a digest of content, not of place", async () => {
  const FILES = { "fix.mjs": 'import "./a.mjs"', "a.mjs": "", "prompts/one.txt": "", "other.txt": "" }
  const scriptWith = async (changes: Files) => {
    const folder = folderWith({ ...FILES, ...changes })
    return (await bundleScript(join(folder, "fix.mjs"), [join(folder, "prompts")])).script
  }
  const script = await scriptWith({})
  expect(script).toEqual({ language: "javascript", name: "fix.mjs", digest: expect.stringMatching(/^[0-9a-f]{64}$/) })
  expect(await scriptWith({ "other.txt": "1" })).toEqual(script)
  for (const name of ["fix.mjs", "a.mjs", "prompts/one.txt", "prompts/new.txt"]) {
    expect(await scriptWith({ [name]: "1" })).not.toEqual(script)
  }
})

it("follows a linked module to its real neighbours, in a copy too", async () => {
  const folder = folderWith({
    "in/fix.mjs": 'import word from "./lib/a.mjs"; export default () => word',
    "real/a.mjs": 'export { default } from "../b.mjs"',
    "b.mjs": 'export default "linked"',
  })
  symlinkSync(join(folder, "real"), join(folder, "in/lib"))
  const { script, files } = await bundleScript(join(folder, "in/fix.mjs"), [])
  rmSync(folder, { recursive: true })
  const host = await hostFor(
    script,
    Schema.decodeUnknownSync(Schema.parseJson(ScriptFiles))(JSON.stringify(files)),
    OPTIONS,
  )
  expect(await ask(host)).toEqual({ reason: "linked" })
  await host.requireUnchanged()
})

it.each<[Files, string]>([
  [{ "fix.ts": "" }, "fix.ts: a script's name ends in .py"],
  [{ "fix.py": "\ndef transform(row)\n  pass" }, "fix.py:2: SyntaxError"],
  [{ "fix.py": "import a", "a.py": "\n\nreturn 1" }, "a.py:3: SyntaxError"],
  [{ "fix.py": Buffer.from("\ufeffx = 1", "utf16le") }, "fix.py:1: "],
  [{ "fix.py": "transform = 1" }, "fix.py: defines no function named transform"],
  [{ "fix.py": "\ndef transform(): pass" }, "fix.py:2: transform must take (row) or (row, media)"],
  [{ "fix.py": "\nimport absent" }, "fix.py:2: ModuleNotFoundError: No module named 'absent'"],
  [{ "fix.py": "import os\nos._exit(4)" }, "fix.py: exited with status 4 while it was loading"],
  [{ "fix.js": "export default 1\nlet a b" }, "fix.js:2: SyntaxError: Unexpected token"],
  [{ "fix.mjs": '\nimport "./a"', "a.js": "" }, "fix.mjs:2: there is no file ./a to import"],
  [{ "fix.mjs": "export const transform = (row) => row" }, "fix.mjs: has no default export"],
  [{ "fix.mjs": 'import "./a.cjs"', "a.cjs": "\nnull.x" }, "a.cjs:2: TypeError"],
  [{ "fix.mjs": 'import "absent"' }, "fix.mjs: Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'absent'"],
  [{ "fix.mjs": "await new Promise(() => {})" }, "while it was loading"],
])("names mistake %#", async (files, message) => {
  const error = await hostOf(files).catch((cause) => cause)
  expect(error).toBeInstanceOf(ScriptMistake)
  expect(error.message).toContain(message)
})

it("refuses missing files, and too much", async () => {
  const path = scriptIn({ "fix.mjs": "" })
  const big = join(dirname(path), "big.bin")
  await expect(bundleScript(`${path}.py`, [])).rejects.toThrow("fix.mjs.py: this script does not exist")
  await expect(bundleScript(path, [big])).rejects.toThrow("big.bin: this file in `depends` does not exist")
  write(dirname(path), { "big.bin": "" })
  truncateSync(big, BUNDLE_LIMITS.bytes + 1)
  await expect(bundleScript(path, [big])).rejects.toThrow("16 MiB, and big.bin goes past that")
})

it.each(["no-such-python", "false"])("names TRAJMILL_PYTHON when it is %s", async (python) => {
  const path = scriptIn({ "fix.py": "" })
  const { script, files } = await bundleScript(path, [])
  vi.stubEnv("TRAJMILL_PYTHON", python)
  await expect(bundleScript(path, [])).rejects.toThrow(/fix.py: cannot be run with .* Set TRAJMILL_PYTHON/)
  await expect(hostFor(script, files, OPTIONS)).rejects.toThrow(ScriptMistake)
})
