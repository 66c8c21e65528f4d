import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type SampleRecord, type TriedRow, tryReading } from "@trajmill/dialects/advice/trial"
import { readScripted } from "@trajmill/dialects/plain/scripted"
import type { Starter } from "@trajmill/dialects/starter/script"
import { elementTexts } from "@trajmill/io/json/text"
import { printJson, printTyped } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import { bundleScript } from "@trajmill/scripts/bundle"
import { ScriptMistake, ScriptStopped } from "@trajmill/scripts/common/errors"
import { READ_FILE } from "@trajmill/scripts/common/readers"
import { Host } from "@trajmill/scripts/host"

const SECONDS = 20
const MOST_ROWS_OF_RECORD = 20

const jsonOf = ({ text, isTyped, value }: SampleRecord): string => text ?? (isTyped ? printTyped : printJson)(value)

const noMedia = (): Promise<never> => Promise.reject(new Error("a reading script has no media to read"))

async function ask(host: Host, { readsFiles }: Starter, records: ReadonlyArray<SampleRecord>): Promise<TriedRow[]> {
  const made: (SampleRecord & { readonly read: () => ReturnType<ReturnType<typeof readScripted>> })[] = []
  for (const record of readsFiles ? records.slice(0, 1) : records) {
    const json = readsFiles ? `[[${records.map(jsonOf)}],""]` : jsonOf(record)
    const answer = await host.call(json, "a record", noMedia)
    if ("row" in answer) {
      const read = readScripted(json, host.numbers, answer.blobs)
      const rows = answer.row.startsWith("[") ? elementTexts(answer.row).slice(0, MOST_ROWS_OF_RECORD) : [answer.row]
      made.push(...rows.map((row) => ({ ...record, isRepeat: false, read: () => read(row) })))
      continue
    }
    const fail = (): never => {
      throw new BadRow("step-failed", "failure" in answer ? answer.failure : answer.reason)
    }
    made.push({ ...record, read: fail })
  }
  return tryReading(made, ({ read }) => read())
}

/** Runs a script that trajmill wrote on some records. Undefined where it cannot run, as without Python. */
export async function tryStarter(
  starter: Starter,
  records: ReadonlyArray<SampleRecord>,
): Promise<TriedRow[] | undefined> {
  const folder = await mkdtemp(join(tmpdir(), "trajmill-starter-"))
  let host: Host | undefined
  try {
    await writeFile(join(folder, "read.py"), starter.source)
    const { script, files } = await bundleScript(join(folder, "read.py"), [])
    host = await Host.start(script, files, {
      functionName: starter.readsFiles ? READ_FILE : "read",
      timeoutSeconds: SECONDS,
    })
    await host.loaded
    return await ask(host, starter, records)
  } catch (cause) {
    if (cause instanceof ScriptMistake || cause instanceof ScriptStopped) return undefined
    throw cause
  } finally {
    await host?.close()
    await rm(folder, { recursive: true, force: true })
  }
}
