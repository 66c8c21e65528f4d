import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs"
import { join } from "node:path"
import { CLI, obstacleTo, type PeerName, product } from "./contestants.ts"
import { heatsOf } from "./heats.ts"
import { type Command, type Measurement, measure, medians } from "./measure.ts"
import { type Options, parseOptions, USAGE, UsageError } from "./options.ts"
import { race } from "./race.ts"
import { describeMachine, tableHeader, tableRows } from "./report.ts"

const START_UP_RUNS = 9

async function startUpMilliseconds(command: Command): Promise<number> {
  const runs: Measurement[] = []
  while (runs.length < START_UP_RUNS) runs.push(await measure(command))
  return Math.round(medians(runs).wallSeconds * 1000)
}

async function describeStartUp(): Promise<string> {
  if (!existsSync(CLI)) return "`trajmill --version` was not timed: dist/cli.js is not built."
  const version = await startUpMilliseconds([process.execPath, CLI, "--version"])
  const bare = await startUpMilliseconds([process.execPath, "--eval", ""])
  return `\`trajmill --version\` takes ${version} ms; Node alone starts in ${bare} ms.`
}

const availablePeers = ({ peers, python }: Options): PeerName[] =>
  peers.filter((name) => {
    const obstacle = obstacleTo(name, python)
    if (obstacle) console.log(`The ${name} peer is skipped: ${obstacle}.\n`)
    return !obstacle
  })

async function benchmark(options: Options, scratch: string, signal: AbortSignal): Promise<void> {
  const { preset, scale, runs } = options
  const heats = heatsOf({ ...options, peers: availablePeers(options) })
  process.env.TRAJMILL_PYTHON = options.python
  const table = [tableHeader(product(options.product).name)]
  for (const { name: dataset, prepare } of heats) {
    console.error(`${dataset}: writing the source`)
    const folder = join(scratch, "sources")
    const { rows, source, contestants } = await prepare(folder)
    const onRun = (name: string, run: number, { wallSeconds }: Measurement) =>
      console.error(`${dataset}: ${name}, run ${run} of ${runs}, ${wallSeconds.toFixed(2)} s`)
    table.push(tableRows(dataset, rows, await race({ source, scratch, contestants, runs, signal, onRun })))
    rmSync(folder, { recursive: true })
  }
  console.log(`${table.join("\n")}\n`)
  console.log(`Preset ${preset} at scale ${scale}, medians of ${runs}, warm cache, timed until the output is on disk.`)
  console.log(`Machine: ${describeMachine(scratch)}.`)
  console.log(await describeStartUp())
}

async function main(signal: AbortSignal): Promise<void> {
  const options = parseOptions(process.argv.slice(2))
  if (options.help) return console.log(USAGE)
  if (options.product === undefined && !existsSync(CLI)) throw new Error("dist/cli.js is missing; run `npm run build`")
  mkdirSync(options.dir, { recursive: true })
  const scratch = mkdtempSync(join(options.dir, "trajmill-bench-"))
  try {
    await benchmark(options, scratch, signal)
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}

// The first interrupt stops the contestant and removes the gigabytes of scratch; a second ends the process at once.
const interruption = new AbortController()
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort())

try {
  await main(interruption.signal)
} catch (error) {
  console.error(interruption.signal.aborted ? "Interrupted." : (error as Error).message)
  if (error instanceof UsageError) console.error(`\n${USAGE}`)
  process.exitCode = error instanceof UsageError ? 2 : 1
}
