import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { ProgressDisplay } from "../src/terminal/progress.ts"

beforeEach(() => vi.useFakeTimers().stubEnv("TERM", "xterm"))
afterEach(() => vi.useRealTimers().unstubAllEnvs())

function showQuarterDone(isTTY) {
  const written = []
  const display = new ProgressDisplay({ isTTY, columns: 100, write: (text) => written.push(text) })
  display.update({ step: "media", done: 0, total: 4e9 })
  display.update({ step: "media", done: 1e9, total: 4e9 })
  vi.advanceTimersByTime(10_000)
  display.close()
  return written
}

it("draws a bar with rate and time left on a terminal, and erases it", () => {
  expect(showQuarterDone(true).slice(-2)).toEqual([
    "\r\x1b[Kmedia █████░░░░░░░░░░░░░░░ 25%, 1 GB of 4 GB, 100 MB/s, 30 s left",
    "\r\x1b[K",
  ])
})

it("gives a log a plain line now and then", () => {
  expect(showQuarterDone(false)).toEqual(["media: 25%, 1 GB of 4 GB, 100 MB/s, 30 s left\n"])
})

it("counts the rows of a step that waits, and takes its pace from those that were not stored", () => {
  const written = []
  const display = new ProgressDisplay({ isTTY: false, write: (text) => written.push(text) })
  display.update({ step: "ask", unit: "rows", done: 0, total: 4000 })
  display.update({ step: "ask", unit: "rows", done: 3500, total: 4000, free: 3000 })
  vi.advanceTimersByTime(10_000)
  display.close()
  expect(written).toEqual(["ask: 87%, 3,500 of 4,000 rows, 50 rows/s, 10 s left\n"])
})
