import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { CLI } from "./contestants.ts"
import { type Measurement, measure, medians } from "./measure.ts"

// Measures what a step adds to each row of 10 kB, on one worker.
// Usage: npm run bench:steps -- [ROWS] [RUNS]

const [rows = 20_000, runs = 3] = process.argv.slice(2).map(Number)

const STEPS: Readonly<Record<string, readonly [file: string, text: string]>> = {
  "Python, unchanged": ["same.py", "def transform(row):\n    return row\n"],
  "Python, changed": ["edit.py", 'def transform(row):\n    row["messages"][0]["content"] = "New."\n    return row\n'],
  "JavaScript, unchanged": ["same.mjs", "export default (row) => row\n"],
  "`system`": ["steps.yaml", "- system: New.\n"],
}

function episode(id: number) {
  const prose = (turn: number) => `Row ${id}, turn ${turn}: the "left" bar of the chart is higher.\n`.repeat(14)
  const call = (turn: number) => JSON.stringify({ name: "zoom", arguments: { box: [turn, id % 500, 640, 880] } })
  const steps = [1, 2, 3, 4, 5].flatMap((turn) => [
    { role: "assistant", content: `<think>${prose(turn)}</think>` },
    { role: "tool_call", content: call(turn) },
    { role: "tool_response", content: prose(-turn) },
  ])
  const opening = [
    { role: "system", content: "Old." },
    { role: "user", content: prose(0) },
  ]
  return { id, messages: [...opening, ...steps, { role: "assistant", content: "The left one." }] }
}

const scratch = mkdtempSync(join(tmpdir(), "trajmill-bench-"))
const [source, out] = [join(scratch, "rows.jsonl"), join(scratch, "out")]

async function timed(...flags: string[]) {
  const taken: Measurement[] = []
  while (taken.length < runs) {
    rmSync(out, { recursive: true, force: true })
    taken.push(await measure([process.execPath, CLI, "convert", source, "--out", out, "--workers", "1", ...flags]))
  }
  return medians(taken)
}

try {
  const lines = Array.from({ length: rows }, (_, id) => `${JSON.stringify(episode(id))}\n`)
  writeFileSync(source, lines.join(""))
  const bare = await timed()
  console.log(`${rows} rows of ${lines.at(-1)?.length} bytes take ${bare.wallSeconds.toFixed(2)} s with no step.\n`)
  console.log("| Step | Added to a row, ms | Of processor time, ms |\n|---|---:|---:|")
  for (const [name, [file, text]] of Object.entries(STEPS)) {
    writeFileSync(join(scratch, file), text)
    const stepped = await timed("--transform", join(scratch, file))
    const added = (key: keyof Measurement) => ((1000 * (stepped[key] - bare[key])) / rows).toFixed(2)
    console.log(`| ${name} | ${added("wallSeconds")} | ${added("cpuSeconds")} |`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
