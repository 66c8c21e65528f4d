import { execFileSync } from "node:child_process"
import { rmSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { expect, it } from "vitest"
import { bundleScript } from "../src/bundle.ts"
import { hasChanged } from "../src/files/reads.ts"
import { hostFor } from "../src/host.ts"
import { ask, type Files, hostAt, OPTIONS, PYTHON, scriptIn, write } from "./support.ts"

// No name here has an extension, so that none is found merely for standing in quotes.
const DATA: Files = { words: "old", "notes/deep/one": "1", "site-packages/a": "", "node_modules/a": "" }

const python = (body: string): Files => ({
  "fix.py": `import glob, os, pathlib, shutil, sqlite3, subprocess, tempfile
at = lambda name: os.path.join(os.path.dirname(__file__), name)
def transform(row):\n${body.replace(/^/gm, "    ")}\n    return row\n`,
})
const javaScript = (body: string): Files => ({
  "fix.mjs": `import fs, { existsSync, readFileSync } from "node:fs"
import { readFile, readdir } from "node:fs/promises"
const at = (name) => import.meta.dirname + "/" + name
export default async (row) => {\n${body}\nreturn row }`,
})

async function afterOneRow(files: Files, prepare?: (folder: string) => void) {
  const path = scriptIn({ ...files, ...DATA })
  const folder = dirname(path)
  prepare?.(folder)
  const host = await hostAt(path)
  expect(await ask(host)).toHaveProperty("row")
  await host.review()
  const { reads } = host.fileUse.take()
  return { folder, host, reads, changed: () => reads.filter(hasChanged).map(({ path }) => relative(folder, path)) }
}

it.each<[string, Files, Files]>([
  ["words", python("open(at('words')).read()"), { words: "new" }],
  ["words", python("pathlib.Path(at('words')).read_bytes()"), { words: "new" }],
  ["words", python("open(at('words'), 'r+').read()"), { words: "new" }],
  ["later", python("os.path.exists(at('later'))"), { later: "" }],
  ["later", python("pathlib.Path(at('later')).is_file()"), { later: "" }],
  ["notes", python("glob.glob(at('notes/*'))"), { "notes/two": "" }],
  ["notes/deep", python("list(os.walk(at('notes')))"), { "notes/deep/two": "" }],
  ["a.txt", { ...python("subprocess.run(['cat', at('a.txt')])"), "a.txt": "" }, { "a.txt": "new" }],
  ["words", javaScript("readFileSync(at('words'))"), { words: "new" }],
  ["words", javaScript("await readFile(new URL('words', import.meta.url))"), { words: "new" }],
  ["words", javaScript("await fs.createReadStream(at('words')).toArray()"), { words: "new" }],
  ["later", javaScript("existsSync(at('later'))"), { later: "" }],
  ["notes/deep", javaScript("await readdir(at('notes'), { recursive: true })"), { "notes/deep/two": "" }],
  ["a.mjs", { ...javaScript("await import('./a' + '.m' + 'js')"), "a.mjs": "" }, { "a.mjs": "1" }],
])("sees %s change (%#)", async (name, files, edit) => {
  const { folder, changed } = await afterOneRow(files)
  expect(changed()).toEqual([])
  write(folder, edit)
  expect(changed()).toEqual([name])
})

const sql = (folder: string, statement: string) =>
  execFileSync(
    PYTHON,
    ["-c", `import sqlite3; sqlite3.connect("db", isolation_level=None).executescript("${statement}")`],
    {
      cwd: folder,
    },
  )

it.each(["delete", "wal"])("sees a database change, in journal mode %s", async (mode) => {
  const { folder, host, changed } = await afterOneRow(
    python("sqlite3.connect(at('db')).execute('select * from t').fetchall()"),
    (folder) => sql(folder, `pragma journal_mode = ${mode}; create table t (n)`),
  )
  await host.close()
  expect(changed()).toEqual([])
  sql(folder, "insert into t values (1)")
  expect(changed()).toEqual(["db"])
})

it.each<[string, Files]>([
  ["a cache", python("old = open(at('words')).read()\nopen(at('words'), 'w').write(old + '!')")],
  [
    "a replaced file",
    python("open(at('words')).read()\nopen(at('new'), 'w').close()\nos.replace(at('new'), at('words'))"),
  ],
  ["a database of its own", python("sqlite3.connect(at('db')).execute('create table t (n)')")],
  ["a temporary folder", python("with tempfile.TemporaryDirectory(dir=at('')) as t:\n os.path.exists(t + '/a')")],
  ["imports", python("import decimal, importlib.metadata as m\nlist(m.distributions())\nopen(at('site-packages/a'))")],
  ["the system's own files", python("os.path.exists('/proc/self/status')\nopen('/dev/null').read()")],
  ["a cache in JavaScript", javaScript("fs.writeFileSync(at('words'), readFileSync(at('words')) + '!')")],
  ["a package's file", javaScript("readFileSync(at('node_modules/a'))")],
])("does not depend on %s", async (_, files) => {
  const { folder, reads } = await afterOneRow(files)
  expect(reads.filter(({ path }) => path.startsWith(folder) || /^.(proc|dev)/.test(path))).toEqual([])
})

it("does not take its own log for news in a folder that it lists", async () => {
  const { changed } = await afterOneRow(python("os.listdir(at(''))\nopen(at('log'), 'a').close()"))
  expect(changed()).toEqual([])
})

it.each([
  python("import atexit\natexit.register(lambda: open(at('words'), 'w').close())"),
  javaScript("process.on('exit', () => fs.writeFileSync(at('words'), ''))"),
])("tells of what is written as the script ends (%#)", async (files) => {
  const { folder, host } = await afterOneRow(files)
  await host.close()
  expect(host.fileUse.take().written).toEqual([join(folder, "words")])
})

it("leaves Python's own functions working", async () => {
  await afterOneRow(
    python(`import pickle
assert pickle.loads(pickle.dumps(os.stat)) is os.stat and shutil.rmtree.avoids_symlink_attacks
assert os.stat(path=at('words')).st_size == 3 and os.stat(1) and not os.path.exists('\\0')
shutil.copytree(at('notes'), at('copy'))
shutil.rmtree(at('copy'))`),
  )
})

it("names the original of a file that a copy of the script did not find", async () => {
  const path = scriptIn(python("os.path.exists(at('words'))"))
  const { script, files } = await bundleScript(path, [])
  rmSync(path)
  const host = await hostFor(script, files, OPTIONS)
  await ask(host)
  await host.review()
  expect(host.fileUse.take().uncopied).toEqual([join(dirname(path), "words")])
})
