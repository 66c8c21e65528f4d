import { cpSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { MANY, numbers, Project, using } from "./scripts-support.ts"

const LAZY = "import functools\n@functools.lru_cache()\ndef load(): return open(at('word')).read()"

it.each(["transform", "read"] as const)("reruns %s when a file that it read changes, and only then", async (name) => {
  const project = new Project()
  const options = using(name, project.python("first = open(at('word')).read()", "word = first", name))
  for (const word of ["Old", "New"]) {
    project.write("word", word)
    expect((await project.convert(options)).words).toEqual([word, word, word])
    project.asked()
    await project.convert(options)
    expect(project.asked()).toEqual([])
  }
})

it("knows that a unit depends on what an earlier one read, even when that one is gone", async () => {
  const project = new Project(MANY)
  const transform = [project.python(LAZY, "word = load()")]
  project.write("word", "Old")
  await project.convert({ transform })
  project.rows(numbers(MANY).slice(1))
  project.asked()
  await project.convert({ transform })
  expect(project.asked().length).toBeLessThan(260)
  project.write("word", "New")
  expect(new Set((await project.convert({ transform })).words)).toEqual(new Set(["New"]))
  expect(project.notices).toEqual([])
})

it("lists each row's own file once", async () => {
  const project = new Project(MANY)
  for (const n of numbers(MANY)) project.write(`words/${n}`, "Old")
  const transform = [project.python("", "word = open(at('words/%d' % n)).read()")]
  await project.convert({ transform })
  const receipts = join(project.out, ".trajmill/cache/receipts")
  const sizes = readdirSync(receipts).map((name) => statSync(join(receipts, name)).size)
  expect(Math.max(...sizes)).toBeLessThan(256 * 250)
  project.write(`words/${MANY - 1}`, "New")
  project.asked()
  expect((await project.convert({ transform })).words.at(-1)).toBe("New")
  expect(project.asked().length).toBeLessThan(260)
})

it.each([
  ["in a later unit", "os.path.exists(at('own'))", `if n == ${MANY - 1}: open(at('own'), 'a').write('!')`],
  [
    "as it ends",
    "import atexit\nos.path.exists(at('own'))\nmemo = {}\natexit.register(lambda: open(at('own'), 'a').write('!'))",
    "memo[n] = 1",
  ],
])("does not rerun for a file that the script writes %s", async (_, top, body) => {
  const project = new Project(MANY)
  const transform = [project.python(top, body)]
  await project.convert({ transform })
  project.asked()
  await project.convert({ transform })
  await project.convert({ transform })
  expect(project.asked()).toEqual([])
})

it("reads the files of a project's copy, and not those of the original", async () => {
  const project = new Project()
  const copy = new Project()
  project.write("word", "Old")
  await project.convert({ transform: [project.python(LAZY, "word = load()")] })
  cpSync(project.folder, copy.folder, { recursive: true })
  copy.write("word", "New")
  expect((await copy.convert({ transform: [copy.at("transform.py")] })).words[0]).toBe("New")
})
