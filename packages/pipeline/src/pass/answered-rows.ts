import type { AnswerStore } from "@trajmill/engine/answer-store"
import { fingerprint } from "@trajmill/engine/digest"
import { fileError } from "@trajmill/io/errors"
import type { StoredAnswer } from "../steps/stored-answer.ts"
import { jsonColumn } from "../table/columns.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

// A step that waits has its answers before its pass begins. They lie in the store, and the table only points to them.

export type AnswerPointer = readonly [key: string, digest: string, bytes: number]

/** For the next step that waits. A row that it was not asked about has none. */
export const ANSWER = jsonColumn<AnswerPointer>("answer")

export const answerBytesOf = (row: Row): number => row.get(ANSWER)?.[2] ?? 0

export const fingerprintAnswers = (rows: Table): string => fingerprint(rows, (row) => row.get(ANSWER)?.[1] ?? null)

const READS_AT_ONCE = 32

/** Each row's whole id, with its answer. */
export async function readAnswers(store: AnswerStore, rows: Table): Promise<[string, StoredAnswer][]> {
  const read = async (row: Row): Promise<[string, StoredAnswer]> => {
    const stored = await store.read<{ answer: StoredAnswer }>((row.get(ANSWER) as AnswerPointer)[0])
    if (!stored) throw fileError(store.address, `has lost the answer for ${row.id} during the run. Run it again.`)
    return [row.id, stored.value.answer]
  }
  const answered = rows.filter((row) => row.get(ANSWER))
  const answers: [string, StoredAnswer][] = []
  for (let start = 0; start < answered.length; start += READS_AT_ONCE)
    answers.push(...(await Promise.all(Array.from(answered.slice(start, start + READS_AT_ONCE), read))))
  return answers
}
