import { spawn } from "node:child_process"
import { createHash } from "node:crypto"
import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { copySnapshot } from "@trajmill/testkit/shared-snapshots"
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet"
import { expect } from "vitest"

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url))
export const CLI = join(ROOT, "dist/cli.js")

/** A path that does not exist yet, and is removed after the file's tests. */
export const scratch = (name = "out") => join(fs.mkdtempSync(join(tmpdir(), "t")), name)

/** Starts a program. `done` gives its status and what it printed. */
export function start(program, words, options = {}) {
  const child = spawn(program, words, { ...options, env: { ...process.env, ...options.env } })
  const printed = { stdout: "", stderr: "" }
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text))
  const done = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => resolve({ status, signal, ...printed }))
  })
  return { child, done }
}

/** Runs the built executable. No outcome may show a stack trace. */
export async function trajmill(words, options = {}) {
  const result = await start(process.execPath, [CLI, ...words], options).done
  expect(result.stderr).not.toMatch(/\n\s+at /)
  return result
}

/** Runs a command that must succeed, and gives its JSON result. */
export async function succeed(words, options = {}) {
  const result = await trajmill([...words, "--json"], options)
  expect(result.status, result.stderr).toBe(0)
  return JSON.parse(result.stdout)
}

/** Has the executable convert into a new folder on so many threads, and gives the folder. */
export async function convertedOn(workers, sources, ...flags) {
  const out = scratch()
  await succeed(["convert", ...[sources].flat(), "--out", out, "--workers", String(workers), ...flags])
  return out
}

/** For a snapshot whose size shows nothing. */
export const FEW = { scale: 0.3 }

/** A copy of an invented snapshot, which the test may alter. */
export async function snapshot(name, options = {}) {
  const copy = scratch(name)
  await copySnapshot(name, copy, options)
  return copy
}

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex")

export const manifestOf = (out) => JSON.parse(fs.readFileSync(join(out, "manifest.json"), "utf8"))

export const readLines = (file) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))

export function writeFile(file, content) {
  fs.mkdirSync(dirname(file), { recursive: true })
  fs.writeFileSync(file, content)
  return file
}

export const writeLines = (file, rows) => writeFile(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""))

/** `change` alters the list of rows in place. */
export function editLines(file, change) {
  const rows = readLines(file)
  change(rows)
  writeLines(file, rows)
}

export const readTable = async (file) =>
  file.endsWith(".jsonl") ? readLines(file) : parquetReadObjects({ file: await asyncBufferFromFile(file), utf8: false })

/** Every record of a Parquet or JSONL dataset. */
export const rowsOf = async (out) =>
  (await Promise.all(manifestOf(out).shards.map(({ path }) => readTable(join(out, path))))).flat()

/** The files outside `.trajmill`, by relative path. */
export const filesOf = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => !path.startsWith(".trajmill") && fs.statSync(join(folder, path)).isFile())
    .sort()

export const hashesOf = (folder) =>
  Object.fromEntries(filesOf(folder).map((path) => [path, sha256(fs.readFileSync(join(folder, path)))]))

/** Changes whenever a file is written again, even with the same bytes. */
export const stampsOf = (folder) =>
  Object.fromEntries(
    filesOf(folder).map((path) => {
      const { ino, mtimeNs } = fs.statSync(join(folder, path), { bigint: true })
      return [path, `${ino} ${mtimeNs}`]
    }),
  )

/** The files that are new or were written again since `stampsOf`. */
export const writtenSince = (stamps, folder) =>
  Object.entries(stampsOf(folder)).flatMap(([path, stamp]) => (stamps[path] === stamp ? [] : [path]))
