import type { PlacedRecord } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { readScripted } from "@trajmill/dialects/plain/scripted"
import { problemOf } from "@trajmill/dialects/problems"
import type { RunError } from "@trajmill/engine/errors"
import { printJson, printTyped } from "@trajmill/io/json/values"
import { BadRow, type Problem } from "@trajmill/model/finding"
import type { Script, ScriptFiles } from "@trajmill/scripts/common/schemas"
import * as Stream from "effect/Stream"
import type { Borrowed } from "../scripting/borrow.ts"
import type { UsersScript } from "../scripting/unit-fields.ts"
import { allAnswered, forScript, SCRIPT_SECONDS } from "../values/script-errors.ts"
import type { Batches, Decoded } from "./stages.ts"
import { decodeRecord } from "./stages.ts"

export const readingScript = (script: Script, files: ScriptFiles): UsersScript => ({
  script,
  files,
  functionName: "read",
  timeoutSeconds: SCRIPT_SECONDS,
})

const noMedia = () => Promise.reject(forScript("a reading script has no media to read; open the file itself"))

async function askScript(host: Borrowed["host"], label: string, record: PlacedRecord): Promise<Decoded> {
  if (record.damage) return decodeRecord(() => undefined as never, record)
  const json = record.text ?? (record.isTyped ? printTyped : printJson)(record.value)
  const answer = await host.call(json, `a record of ${record.file}`, noMedia)
  if ("reason" in answer) return { record, id: idOf(record), problems: [], filtered: answer.reason }
  if ("failure" in answer) {
    const problem: Problem = { code: "step-failed", message: answer.failure, published: answer.published }
    return { record, id: idOf(record), problems: [problem, ...(record.problems ?? [])] }
  }
  return decodeRecord(() => {
    try {
      return readScripted(json, answer.row, host.numbers, answer.blobs)
    } catch (cause) {
      const { code, message, field } = problemOf(cause)
      throw new BadRow(code, `After ${label}: ${message}`, field)
    }
  }, record)
}

/** Has a script turn each record into a plain row. */
export const readByScript =
  (host: Borrowed["host"], label: string) =>
  <E, R>(records: Batches<PlacedRecord, E, R>): Batches<Decoded, E | RunError, R> =>
    Stream.mapEffect(records, (batch) => allAnswered(batch, (record) => askScript(host, label, record)))
