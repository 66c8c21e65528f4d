import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { setTimeout as pause } from "node:timers/promises"
import { parseArgs } from "node:util"
import { DATASETS, writeSnapshot } from "@trajmill/testkit/snapshots"
import { type Browser, chromium } from "playwright-core"
import { CLI } from "./contestants.ts"
import { describeMachine } from "./report.ts"

// Times `stats` and the viewer on a dataset with the published row counts, or on the one that is named.

const RUNS = 3
const ROWS = 30
const LOOK_MS = 2000
const PAGE_SIZE = 50

type Timings = Map<string, number[]>

async function timed<A>(timings: Timings, name: string, act: () => A | Promise<A>): Promise<A> {
  const start = performance.now()
  const result = await act()
  timings.set(name, [...(timings.get(name) ?? []), performance.now() - start])
  return result
}

async function countsOutput(scratch: string) {
  console.error("Writing and converting the snapshots, which takes some minutes.")
  for (const name of DATASETS) await writeSnapshot(name, join(scratch, name), { preset: "counts" })
  const out = join(scratch, "out")
  execFileSync(process.execPath, [CLI, "convert", ...DATASETS.map((name) => join(scratch, name)), "--out", out])
  return out
}

async function session(browser: Browser, dataset: string, timings: Timings, run: number) {
  const page = await browser.newPage()
  // Playwright's own waits poll too seldom for this.
  const drawn = (selector: string) =>
    page.evaluate(`new Promise(function look(done) {
      requestAnimationFrame(() => (document.querySelector(${JSON.stringify(selector)}) ? done() : look(done)))
    })`)
  const server = spawn(process.execPath, [CLI, "view", dataset, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] })
  const exited = once(server, "exit")
  try {
    const url = await timed(timings, "First page: from the command's start to the plots (target 2,000)", async () => {
      const [line] = await Promise.race([once(server.stdout, "data"), exited])
      await page.goto(`${line}`.trim(), { waitUntil: "commit" })
      await drawn(".columns")
      return page.url()
    })
    const listOf = async (query: string) =>
      (await (await fetch(`${url}api/rows?${query}`)).json()) as {
        total: number
        rows: { id: string }[]
        searched: unknown
      }

    // A person looks at the plots before anything else.
    await pause(LOOK_MS)
    const { total } = await listOf("")
    for (let row = run; row < ROWS; row += RUNS) {
      const { rows } = await timed(timings, "A page of the list, from the server", () =>
        listOf(`page=${Math.ceil((((row * 17) % ROWS) + 0.5) * (total / ROWS / PAGE_SIZE))}`),
      )
      const href = JSON.stringify(`/row?${new URLSearchParams({ id: rows.at(-1)?.id ?? "" })}`)
      await timed(timings, "A row far from the last: from its link to its conversation (target 200)", async () => {
        await page.evaluate(`history.pushState(null, "", ${href}); dispatchEvent(new PopStateEvent("popstate"))`)
        await drawn("[aria-busy=false] .turn")
      })
      await page.goBack()
      await drawn(".columns")
    }
    if (run > 0) return
    const search = async (text: string) => {
      while ((await listOf(`q=${text}`)).searched !== null) await pause(50)
    }
    await timed(timings, "The first search of all text, which waits for its copy", () => search("zebra"))
    for (const text of ["harbour", "crop_2", "no+row+says+this"]) {
      await timed(timings, "A later search of all text", () => search(text))
    }
  } finally {
    server.kill()
    await Promise.all([exited, page.close()])
  }
}

const [named] = parseArgs({ allowPositionals: true }).positionals
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" })
const scratch = mkdtempSync(join(tmpdir(), "trajmill-bench-"))
try {
  const dataset = named ? resolve(process.env.INIT_CWD ?? ".", named) : await countsOutput(scratch)
  const timings: Timings = new Map()
  for (let run = 0; run < RUNS; run++) {
    await timed(timings, "`stats`, the whole command", () => execFileSync(process.execPath, [CLI, "stats", dataset]))
    await session(browser, dataset, timings, run)
  }
  console.log("| Milliseconds | Median | Slowest | Runs |\n|---|---:|---:|---:|")
  for (const [name, times] of timings) {
    const sorted = times.map(Math.round).sort((a, b) => a - b)
    const figures = [sorted[sorted.length >> 1], sorted.at(-1), sorted.length].map((n) => n?.toLocaleString("en-US"))
    console.log(`| ${[name, ...figures].join(" | ")} |`)
  }
  console.log(`\nMachine: ${describeMachine(scratch)}.`)
} finally {
  await browser.close()
  rmSync(scratch, { recursive: true, force: true })
}
