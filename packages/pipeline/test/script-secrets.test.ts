import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { linesOf, treeOf } from "./inputs-support.ts"
import { Project, using } from "./scripts-support.ts"

const picture = (path: string) => `row['messages'][0]['content'] = [{'type': 'image', 'path': ${path}}]`

const MISTAKES = `if n == 0: raise RuntimeError('401 for ?key=hunter2 in ' + at(''))
if n == 1: ${picture("at('hunter2.png')")}
if n == 2: ${picture("'https://example.invalid/a.png?key=hunter2'")}
if n == 3: row['messages'][0]['role'] = 'hunter2'
if n == 4: return {'hunter2': float('nan')}`

async function expectWithheld(project: Project, options: object, rejected: number) {
  const { report } = await project.convert(options)
  const published = Object.values(treeOf(project.out)).map((file) => Buffer.from(file, "base64").toString())
  expect(published.filter((text) => text.includes("hunter2") || text.includes(project.folder))).toEqual([])
  expect(report.withheld.filter(({ message }) => message.includes("hunter2"))).toHaveLength(rejected)
  expect(readFileSync(join(project.out, ".trajmill/withheld.jsonl"), "utf8")).toContain("hunter2")
  return linesOf(join(project.out, "rejects.jsonl")).map(({ message }) => message)
}

it.each(["transform", "read"] as const)("keeps what %s raised or returned out of the dataset", async (name) => {
  const project = new Project(6)
  const [first] = await expectWithheld(project, using(name, project.python("", MISTAKES, name)), 5)
  expect(first).toBe(`${name}.py:7: RuntimeError`)
  await project.convert({})
  expect(existsSync(join(project.out, ".trajmill/withheld.jsonl"))).toBe(false)
})

it("does the same for JavaScript, in a file or in a function", async () => {
  function fail(row) {
    if (row.extra.n === 0) throw new TypeError("hunter2")
    if (row.extra.n === 1) throw Object.assign(new Error("no"), { name: "hunter2" })
    if (row.extra.n === 2) throw "hunter2"
    return row
  }
  const project = new Project(4)
  for (const step of [fail, project.write("fix.mjs", `export default ${fail}`)]) {
    const [first] = await expectWithheld(project, { transform: [step] }, 3)
    expect(first).toMatch(/^[\w.-]+:\d+: TypeError$/)
  }
})
