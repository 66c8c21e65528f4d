import { setTimeout } from "node:timers/promises"
import { describe, expect, it } from "vitest"
import { MANY, numbers, Project, using } from "./scripts-support.ts"

const COUNTING = ["count = 0", "global count\ncount += 1\nword = count"] as const
/** No variable shows what this one remembers. */
const HIDDEN = "import io\nlog = io.StringIO()"
const counts = (count: number) => numbers(count).map((n) => `${n + 1}`)

describe("a step that remembers rows", () => {
  it("gives what a loop gives, after an edit too, and is not started when all is cached", async () => {
    const project = new Project(MANY)
    const transform = [project.python(...COUNTING)]
    expect((await project.convert({ transform })).words).toEqual(counts(MANY))
    expect(project.notices).toEqual([expect.stringMatching(/transform.py remembers rows \(it changes count\)/)])
    expect(project.asked().length).toBeLessThan(MANY + 6)
    await project.convert({ transform })
    expect(project.asked()).toEqual([])
    project.rows(numbers(MANY), (n) => (n === 400 ? { edited: true } : {}))
    expect((await project.convert({ transform })).words).toEqual(counts(MANY))
    expect(project.asked()).toEqual(numbers(MANY))
  })

  it("is found when only a late row changes its state", async () => {
    const project = new Project(MANY)
    const transform = [project.python("marks = []", "if n == 300: marks.append(n)\nif marks: return 'after'")]
    await project.convert({ transform })
    project.rows(numbers(MANY), (n) => (n === MANY - 1 ? { edited: true } : {}))
    expect((await project.convert({ transform })).kept).toEqual(numbers(300))
  })

  it("is found by asking twice, which leaves no mark", async () => {
    const project = new Project()
    const transform = [project.python(HIDDEN, "log.write('x')\nword = log.tell()")]
    expect((await project.convert({ transform })).words).toEqual(counts(3))
    expect(project.notices).toEqual([expect.stringContaining("differently the second time")])
  })

  it.each([
    ["a cycle", "import itertools\nturns = itertools.cycle([1, 1, 2])", "word = next(turns)", ["1", "1", "2"]],
    [
      "a database in memory",
      "import sqlite3\ndb = sqlite3.connect(':memory:')\ndb.execute('create table t (n)')",
      "word = db.execute('insert into t values (1)').lastrowid",
      counts(3),
    ],
  ])("is found by %s among its variables", async (_, top, body, expected) => {
    const project = new Project()
    expect((await project.convert({ transform: [project.python(top, body)] })).words).toEqual(expected)
    expect(project.notices).toEqual([expect.not.stringContaining("the second time")])
  })

  it("may say so, and is then never tested", async () => {
    const project = new Project()
    await project.convert({ transform: [project.python("remembers_rows = True", "")] })
    expect([project.asked(), project.notices]).toEqual([[0, 1, 2], []])
  })

  it("stops the run if the test has changed a file in which it remembers", async () => {
    const project = new Project()
    const body = "if os.path.exists(at('seen%d' % n)): return 'seen'\nopen(at('seen%d' % n), 'w').close()"
    await expect(project.convert({ transform: [project.python("", body)] })).rejects.toThrow("remembers_rows = True")
  })

  it("starts afresh for each export, and once for those with the same rows", async () => {
    const project = new Project()
    const transform = [project.python(`remembers_rows = True\n${COUNTING[0]}`, COUNTING[1])]
    const exports = [{}, { out: project.at("two") }, { out: project.at("three"), limit: 2 }]
    const done = await project.exportAll({ transform }, exports)
    expect(done.map(({ words }) => words)).toEqual([counts(3), counts(3), counts(2)])
    expect(project.asked()).toEqual([0, 1, 2, 0, 1])
  })

  it("goes on from batch to batch of --limit, whichever of them are cached", async () => {
    const project = new Project(60)
    const transform = [project.python(COUNTING[0], `${COUNTING[1]}\nif count % 5: return 'between'`)]
    expect((await project.convert({ transform, limit: 4 })).kept).toEqual([4, 9, 14, 19])
    project.asked()
    await project.convert({ transform, limit: 4 })
    expect(project.asked()).toEqual([])
    project.rows(numbers(60), (n) => (n === 10 ? { edited: true } : {}))
    expect((await project.convert({ transform, limit: 4 })).kept).toEqual([4, 9, 14, 19])
  })

  it("gives a sample's rows what the whole run gives them, behind a step that leaves rows out", async () => {
    const project = new Project(60)
    const odd = project.write("odd.mjs", 'export default (row) => (row.extra.n % 2 ? row : "even")')
    const { kept, words, report } = await project.convert({
      transform: [odd, project.python(...COUNTING)],
      sample: { rows: 6 },
    })
    expect(words).toEqual(kept.map((n) => `${(n + 1) / 2}`))
    expect(report.rows).toMatchObject({ written: 6, filtered: 54 })
  })

  it("is asked about all rows again after an exception", async () => {
    const project = new Project()
    const transform = [project.python(COUNTING[0], `${COUNTING[1]}\nif n == 1: os.environ['TRAJMILL_TEST_MENDED']`)]
    expect((await project.convert({ transform })).words).toEqual(["1", "3"])
    process.env.TRAJMILL_TEST_MENDED = "1"
    expect((await project.convert({ transform })).words).toEqual(counts(3))
  })
})

it("gives a reading script the records of all files in order", async () => {
  const project = new Project()
  const record = (n: number) =>
    JSON.stringify({
      id: `${n}`,
      n,
      messages: [
        { role: "user", content: "?" },
        { role: "assistant", content: "!" },
      ],
    })
  const options = { ...using("read", project.python(...COUNTING, "read")), sources: [`set=${project.at("parts")}`] }
  for (const last of [2, 3]) {
    project.write("parts/b.jsonl", record(last))
    if (last === 2) project.write("parts/a.jsonl", record(1))
    expect((await project.convert(options)).words).toEqual(counts(2))
  }
})

it.each([
  ["nothing", "", "", 4],
  ["the random module", "import random", "word = random.random()", 3],
  ["the clock", "import time", "word = time.time_ns()", 5],
])("takes a script whose answers depend on %s for one that does not remember", async (_, top, body, calls) => {
  const project = new Project()
  const transform = [project.python(top, body)]
  const { words } = await project.convert({ transform })
  expect([project.asked().length, project.notices]).toEqual([calls, []])
  expect([(await project.convert({ transform })).words, project.asked()]).toEqual([words, []])
})

it("does not stop a script that wavers, and that reads its own temporary files", async () => {
  const project = new Project(1)
  const body = `with tempfile.NamedTemporaryFile() as file: open(file.name).read()
if subprocess.getoutput('cat ' + at('asked')).count('0') > 1: return 'wavered'`
  expect((await project.convert({ transform: [project.python("import subprocess, tempfile", body)] })).kept).toEqual([
    0,
  ])
})

describe("a function", () => {
  const counting = () => {
    let count = 0
    return async (row) => {
      if (row.extra.n % 100 === 0) await setTimeout(5)
      return { ...row, domain: `${++count}` }
    }
  }

  it("gets the rows of all units in order", async () => {
    expect((await new Project(MANY).convert({ transform: [counting()] })).words).toEqual(counts(MANY))
  })

  it("gets the rows before those of a sample, if it says that it remembers", async () => {
    const project = new Project(60)
    const sample = { rows: 3 }
    const remembering = Object.assign(counting(), { remembersRows: true })
    const { kept, words } = await project.convert({ transform: [remembering], sample })
    expect(words).toEqual(kept.map((n) => `${n + 1}`))
    expect((await project.convert({ transform: [counting()], sample })).words).toEqual(counts(3))
  })
})
