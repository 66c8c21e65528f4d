import { objectText } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import type { PlacedRecord } from "../dialect.ts"
import { Fields } from "../fields.ts"

// ms-swift's completions.jsonl has a line for each logging step, in which each key holds a list with all its rollouts.

export const isCompletionTable = (value: unknown): value is Record<string, unknown> & { prompt: unknown[] } =>
  isObject(value) && [value.step, value.prompt, value.completion].every(Array.isArray)

/** A column of another length says nothing of any one rollout, and is left out. */
function* rolloutsIn(record: SourceRecord): Generator<SourceRecord> {
  const { value } = record
  if (!isCompletionTable(value)) return yield record
  const table = Fields.of(record)
  const count = value.prompt.length
  if ((value.completion as unknown[]).length !== count) {
    const message = 'The lists "prompt" and "completion" differ in length.'
    const unpaired: Partial<PlacedRecord> = { undecodable: true, problems: [{ code: "turn-lengths-differ", message }] }
    return yield { ...record, ...unpaired }
  }
  const columns = Object.keys(value).flatMap((key) => {
    const column = Array.isArray(value[key]) ? table.inner(key) : undefined
    return column?.values.length === count ? [[key, column] as const] : []
  })
  for (let at = 0; at < count; at++) {
    yield {
      ...record,
      value: Object.fromEntries(columns.map(([key, column]) => [key, column.values[at]])),
      text: objectText(columns.map(([key, column]) => [key, column.json(String(at))])),
    }
  }
}

/** Each rollout as a record of its own, numbered through its file. */
export async function* unfoldCompletions(
  files: ReadonlyArray<string>,
  _joined: ReadonlyArray<string>,
  read: (file: string) => AsyncIterable<SourceRecord>,
): AsyncGenerator<PlacedRecord> {
  for (const file of files) {
    let row = 0
    for await (const record of read(file))
      for (const rollout of rolloutsIn(record)) yield { ...rollout, file, row: ++row }
  }
}
