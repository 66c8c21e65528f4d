import { constants } from "node:buffer"
import { spawn } from "node:child_process"
import { once } from "node:events"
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
  // On Linux a program's peak starts at the size of the process that started it, so a small shell stands between.
  const shell = ["-c", '"$@"; exit $?', "sh"]
  const { status, stdout, stderr } = await start("sh", [
    ...shell,
    process.execPath,
    "--import",
    REPORT_PEAK,
    CLI,
    ...words,
  ]).done
  expect(status, stderr).toBe(0)
  expect(JSON.parse(stdout).rows).toMatchObject({ written: 21, rejected: 7 })
  expect(readLines(join(out, "rejects.jsonl")).map(({ code }) => code)).toEqual(Array(7).fill("limit-exceeded"))
  expect(Number(/peak (\d+)/.exec(stderr)[1])).toBeLessThan(MEMORY_BOUND_KB)
})

it.each(["2", "8"])("reads 300 files in any order with 256 descriptors and %s threads", async (workers) => {
  const source = scratch("source")
  for (let file = 0; file < 300; file++) writeFile(join(source, `${file}.jsonl`), line().repeat(5))
  const words = [CLI, "convert", source, "--out", scratch(), "--shuffle", "--dedup-rows", "--workers", workers]
  const { status, stderr } = await start("sh", ["-c", 'ulimit -n 256 && exec "$@"', "sh", process.execPath, ...words])
    .done
  expect(status, stderr).toBe(0)
})

it("writes and prints more findings than one string can hold", async () => {
  // Each finding has the source's name twice, so few rows make many bytes.
  const rejects = Math.ceil(constants.MAX_STRING_LENGTH / 100_000)
  const source = `${"n".repeat(50_000)}=${writeFile(scratch("rows.jsonl"), line({ id: "same" }).repeat(rejects + 1))}`
  const [out, printed] = [scratch(), scratch("report.json")]
  const sizeAfter = async (words, status, file) => {
    const stdout = fs.openSync(printed, "w")
    const child = spawn(process.execPath, [CLI, ...words], { stdio: ["ignore", stdout, "ignore"] })
    expect((await once(child, "close"))[0]).toBe(status)
    fs.closeSync(stdout)
    const { size } = fs.statSync(file)
    fs.rmSync(file)
    return size
  }
  for (const run of [
    [["convert", source, "--out", out], 1, join(out, ".trajmill/rejects.jsonl")],
    [["convert", source, "--out", out, "--max-rejects", "100%"], 0, join(out, "rejects.jsonl")],
    [["validate", source, "--json"], 1, printed],
  ]) {
    expect(await sizeAfter(...run)).toBeGreaterThan(constants.MAX_STRING_LENGTH)
  }
})
