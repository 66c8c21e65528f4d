import { once } from "node:events"
import type { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import type { Collection } from "../common/collection.ts"
import { messageOf, ScriptMistake } from "../common/errors.ts"
import { spawnPython, unusableInterpreter } from "./interpreter.ts"

type Report = { paths: string[] } | { mistake: { path: string; line: number; message: string } }

async function scan(entry: string): Promise<Report> {
  const child = spawnPython("find_imports", [entry], { outputs: ["ignore", "pipe", "pipe"] })
  await once(child, "spawn")
  const [complaint, report, [status, signal]] = await Promise.all([
    text(child.stdio[2] as Readable),
    text(child.stdio[3] as Readable),
    once(child, "exit"),
  ])
  if (report === "")
    throw new Error(complaint.trim().split("\n").at(-1) || `it ended with ${signal ?? `status ${status}`}`)
  return JSON.parse(report)
}

/** Adds the script, and the modules and packages beside it that it imports. */
export async function collectPython(collection: Collection): Promise<void> {
  const { entry } = collection
  collection.add(entry, "python", await collection.read(entry))
  const report = await scan(entry).catch((cause: NodeJS.ErrnoException) => {
    throw unusableInterpreter(collection.nameOf(entry), cause.code === "ENOENT" ? "not found" : messageOf(cause))
  })
  if ("mistake" in report) {
    const { path, line, message } = report.mistake
    throw new ScriptMistake(`${collection.nameOf(path)}:${line}: ${message}`)
  }
  for (const path of report.paths)
    if (!collection.has(path)) collection.add(path, "python", await collection.read(path))
}
