import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { gzipSync } from "node:zlib"
import { LIMITS } from "@trajmill/io/limits"
import { expect, it } from "vitest"
import { CLI, readLines, scratch, start, writeFile } from "./helpers.ts"

const MEMORY_BOUND_KB = 600_000
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))"

const line = (more = {}, question = "Why?") => {
  const turns = [
    { role: "user", content: question },
    { role: "assistant", content: "Because." },
  ]
  return `${JSON.stringify({ messages: turns, ...more })}\n`
}

it("refuses what is past each limit within 600 MB, and keeps the rows around it", async () => {
  const source = scratch("rows.jsonl.gz")
  fs.truncateSync(writeFile(join(dirname(source), "huge.png"), ""), LIMITS.mediaBytes + 1)
  const gif = Buffer.from("47494638396100400040000000" + "2c000000000100010000" + "02024401003b", "hex")
  writeFile(join(dirname(source), "wide.gif"), gif)
  const many = LIMITS.mediaPerRow + 1
  const rows = [
    `{"a":${"[".repeat(1_000_000)}\n`,
    `{"a":[${"{},".repeat(LIMITS.recordValues)}{}]}\n`,
    line({ images: ["huge.png"] }, "<image>"),
    line({ images: ["wide.gif"] }, "<image>"),
    line({ images: Array(many).fill("wide.gif") }, "<image>".repeat(many)),
    line({ id: "x".repeat(LIMITS.labelCharacters + 1) }),
  ]
  // One line of 700 MB, after enough rows to tell the dialect from.
  const longLine = Array(70).fill(gzipSync(Buffer.alloc(10_000_000, "x")))
  writeFile(source, Buffer.concat([gzipSync(line().repeat(20)), ...longLine, gzipSync(`\n${rows.join("")}${line()}`)]))

  const out = scratch()
  const words = ["convert", source, "--out", out, "--max-rejects", "100%", "--workers", "2", "--json"]
  const { status, stdout, stderr } = await start(process.execPath, ["--import", REPORT_PEAK, CLI, ...words]).done
  expect(status, stderr).toBe(0)
  expect(JSON.parse(stdout).rows).toMatchObject({ written: 21, rejected: 7 })
  expect(readLines(join(out, "rejects.jsonl")).map(({ code }) => code)).toEqual(Array(7).fill("limit-exceeded"))
  expect(Number(/peak (\d+)/.exec(stderr)[1])).toBeLessThan(MEMORY_BOUND_KB)
})
