import { expect, it } from "vitest"
import { createProgram } from "../src/program.ts"
import { codesTable } from "../src/terminal/codes.ts"

const accounts = (counts) => ({ filtered: {}, changes: {}, ...counts })

it("gives each code of a summary its count and a few words, the commonest first", () => {
  const counts = accounts({
    filtered: { "rl-task": 2, "too-long": 1200 },
    changes: { "keys-dropped": 3 },
    changedKeys: { "keys-dropped": { score: 3, task: 1 } },
  })
  expect(codesTable(counts, { "turn-empty": 4, "media-missing": 5 })).toEqual([
    "",
    "  filtered  too-long       1,200  the row is longer than allowed",
    "            rl-task            2  an RL task has no reply to learn from",
    "  changed   keys-dropped       3  the source's unknown keys are left out: score, task (1 row)",
    "  rejected  media-missing      5  a media file was not found",
    "  warnings  turn-empty         4  a turn is empty",
    "  The rows are listed in filtered.jsonl, rejects.jsonl, warnings.jsonl.",
  ])
  expect(codesTable(accounts({}), {})).toEqual([])
})

it("prints a script's own reasons as they are, on one line each, and names no file where none was written", () => {
  expect(codesTable(accounts({ filtered: { constructor: 2, "two\nlines": 1 } }))).toEqual([
    "",
    "  filtered  constructor  2",
    "            two\\nlines   1",
  ])
})

it("sums up the rarer of very many reasons", () => {
  const filtered = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`reason-${at}`, at === 999 ? 9 : 2]))
  const lines = codesTable(accounts({ filtered }))
  expect(lines).toHaveLength(27)
  expect(lines[1]).toMatch(/reason-999 +9$/)
  expect(lines.at(-1)).toMatch(/975 more +1,950 {2}--json lists all$/)
})

const program = createProgram({ hasShortHelp: true })

it.each([program, ...program.commands].map((command) => [command.name(), command]))(
  "-h of %s has examples, with flags that exist",
  (_, command) => {
    let help = ""
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
    const examples = Array.from(help.matchAll(/^ {2}trajmill (\S+)(.*)/gm))
    expect(examples).not.toEqual([])
    for (const [, name, words] of examples) {
      const shown = program.commands.find((one) => one.name() === name)
      expect([program, shown]).toContain(command)
      expect(shown.options.map(({ long }) => long)).toEqual(expect.arrayContaining(words.match(/--[a-z-]+/g) ?? []))
    }
  },
)
