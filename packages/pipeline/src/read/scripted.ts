import type { PlacedRecord } from "@trajmill/dialects/dialect"
import { idOf } from "@trajmill/dialects/fields"
import { readScripted } from "@trajmill/dialects/plain/scripted"
import { problemOf } from "@trajmill/dialects/problems"
import type { RunError } from "@trajmill/engine/errors"
import { elementTexts } from "@trajmill/io/json/text"
import { printJson, printTyped } from "@trajmill/io/json/values"
import { BadRow, type Problem } from "@trajmill/model/finding"
import { READ_FILE, readsFiles } from "@trajmill/scripts/common/readers"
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
  functionName: readsFiles(script, files) ? READ_FILE : "read",
  timeoutSeconds: SCRIPT_SECONDS,
})

const noMedia = () => Promise.reject(forScript("a reading script has no media to read; open the file itself"))

const jsonOf = ({ text, isTyped, value }: PlacedRecord): string => text ?? (isTyped ? printTyped : printJson)(value)

/** What a script is asked about: a record, or all those of a file. */
interface Question {
  readonly json: string
  /** Findings lead here. */
  readonly record: PlacedRecord
  /** The start of the ids of a list's rows. Null numbers them. */
  readonly id: string | null
  /** The id of a row that comes alone, and states none. */
  readonly idIfAlone: string | null
}

async function ask(host: Borrowed["host"], label: string, question: Question): Promise<Decoded[]> {
  const { json, record, id } = question
  if (record.damage) return [{ ...decodeRecord(() => undefined as never, record), id }]
  const answer = await host.call(json, `a record of ${record.file}`, noMedia)
  if ("reason" in answer) return [{ record, id, problems: [], filtered: answer.reason }]
  if ("failure" in answer) {
    const problem: Problem = { code: "step-failed", message: answer.failure, published: answer.published }
    return [{ record, id, problems: [problem, ...(record.problems ?? [])] }]
  }
  const readRow = readScripted(json, host.numbers, answer.blobs)
  const decode = (text: string, usualId: string | null, idIfRejected: string | null): Decoded => {
    const decoded = decodeRecord(() => {
      try {
        return readRow(text)
      } catch (cause) {
        const { code, message, field } = problemOf(cause)
        throw new BadRow(code, `After ${label}: ${message}`, field)
      }
    }, record)
    return { ...decoded, id: decoded.draft ? (decoded.id ?? usualId) : idIfRejected }
  }
  if (!answer.row.startsWith("[")) return [decode(answer.row, question.idIfAlone, id)]
  const rows = elementTexts(answer.row).map((text, place) => {
    const own = id === null ? null : `${id}/${place}`
    return { ...decode(text, own, own), place, parentId: id ?? undefined }
  })
  return rows.length > 0 ? rows : [{ record, id, problems: [], filtered: "no-rows" }]
}

/** Has a script turn each record into plain rows. */
export const readByScript =
  (host: Borrowed["host"], label: string) =>
  <E, R>(records: Batches<PlacedRecord, E, R>): Batches<Decoded, E | RunError, R> => {
    const askAbout = (record: PlacedRecord): Promise<Decoded[]> =>
      ask(host, label, { json: record.damage ? "" : jsonOf(record), record, id: idOf(record), idIfAlone: null })
    return Stream.map(
      Stream.mapEffect(records, (batch) => allAnswered(batch, askAbout)),
      (answers) => answers.flat(),
    )
  }

/** Has a script turn all the records of one file into plain rows. `path` is where the script can open that file. */
export const readFileByScript =
  (host: Borrowed["host"], label: string, path: string) =>
  <E, R>(batches: Batches<PlacedRecord, E, R>): Batches<Decoded, E | RunError, R> => {
    async function askAbout(records: ReadonlyArray<PlacedRecord>): Promise<Decoded[]> {
      // What the other records say could not be trusted without the damaged one.
      const record = records.find(({ damage }) => damage) ?? records[0]
      if (!record) return []
      const json = record.damage ? "" : `[[${records.map(jsonOf)}],${JSON.stringify(path)}]`
      const [first, ...others] = await ask(host, label, { json, record, id: record.file, idIfAlone: record.file })
      return [{ ...(first as Decoded), mergedRecords: records.length - 1 }, ...others]
    }
    return Stream.fromEffect(Stream.runCollect(batches)).pipe(
      Stream.mapEffect((all) => allAnswered([[...all].flat()], askAbout)),
      Stream.map((answers) => answers.flat()),
    )
  }
