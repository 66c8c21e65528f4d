import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { chatServer } from "@trajmill/testkit/servers/chat"
import { CLI } from "./contestants.ts"
import { measure } from "./measure.ts"
import { describeMachine } from "./report.ts"
import { writeSmallRows } from "./small-rows.ts"

// Times the steps that wait, against answers that each take the same time.

const IN_FLIGHT = 64
const ANSWER_MILLISECONDS = 200

const SCRIPTS = {
  "wait.py": `import time\ndef transform(row):\n    time.sleep(${ANSWER_MILLISECONDS / 1000})\n    return row\n`,
  "wait.mjs": `export default (row) => new Promise((resolve) => setTimeout(resolve, ${ANSWER_MILLISECONDS}, row))\n`,
}

const rows = Number(parseArgs({ options: { rows: { type: "string", default: "20000" } } }).values.rows)
const scratch = mkdtempSync(join(tmpdir(), "trajmill-bench-"))
const arrivals: number[] = []
const server = await chatServer(() => {
  arrivals.push(performance.now())
  return '{"right": true}'
}, ANSWER_MILLISECONDS)

/** The rate is over the whole command, from its start to the finished dataset. */
async function timeStep(name: string, step: object): Promise<string> {
  const recipe = join(scratch, "trajmill.yaml")
  const exports = [{ out: `out-${name}`, transform: [step] }]
  writeFileSync(recipe, JSON.stringify({ sources: { rows: "rows.jsonl" }, exports }))
  const first = await measure([process.execPath, CLI, "run", recipe])
  const again = await measure([process.execPath, CLI, "run", recipe])
  const figures = [rows / first.wallSeconds, first.peakBytes / 1e6, rows / again.wallSeconds].map(Math.round)
  return `| ${[name, ...figures].join(" | ")} |`
}

try {
  writeSmallRows(join(scratch, "rows.jsonl"), rows, "lines")
  const schema = { type: "object", properties: { right: { type: "boolean" } } }
  const ask = { as: "judge", model: "m", endpoint: server.endpoint, prompt: `\${transcript}`, schema }
  console.log("| Step | Rows a second | Peak MB | Rows a second when stored |\n|---|--:|--:|--:|")
  console.log(await timeStep("ask", { ask: { ...ask, concurrency: IN_FLIGHT } }))
  for (const [script, code] of Object.entries(SCRIPTS)) {
    writeFileSync(join(scratch, script), code)
    console.log(await timeStep(script, { script, concurrency: IN_FLIGHT }))
  }
  const most = (1000 * IN_FLIGHT) / ANSWER_MILLISECONDS
  console.log(`\n${rows} rows, ${IN_FLIGHT} in flight, ${ANSWER_MILLISECONDS} ms each, so at most ${most} a second.`)
  const asking = (arrivals.at(-1) as number) + ANSWER_MILLISECONDS - (arrivals[0] as number)
  console.log(`From its first request to its last answer, ask did ${Math.round((1000 * rows) / asking)} a second.`)
  console.log(`Machine: ${describeMachine(scratch)}.`)
} finally {
  await server.close()
  rmSync(scratch, { recursive: true, force: true })
}
