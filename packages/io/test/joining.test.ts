import { describe, expect, it } from "vitest"
import { loadFormat } from "../src/open/formats.ts"
import { MeasuredSink } from "../src/storage/writing.ts"
import { sourceOf, valuesIn } from "./support.ts"

async function collected(write) {
  const chunks = []
  const sink = { write: async (chunk) => void chunks.push(Buffer.from(chunk)), finish: async () => {} }
  const measured = new MeasuredSink(sink)
  await write(measured)
  await measured.finish()
  return Buffer.concat(chunks)
}

const fileOf = (format, columns, records) =>
  collected(async (sink) => {
    const writer = await format.open(sink, columns)
    for (const record of records) await writer.add(record, format.weigh(record, columns))
    await writer.end()
  })

const joined = (format, columns, parts) =>
  collected(async (sink) => {
    const joiner = await format.join(sink, columns)
    for (const part of parts) await joiner.add(sourceOf(part))
    await joiner.end()
  })

describe.each(["parquet", "jsonl", "arrow"])("%s", (name) => {
  const columns = { id: "string", turns: { list: { struct: { role: "string" } } } }
  const records = Array.from({ length: 30 }, (_, at) => ({
    id: `图${at}`,
    turns: Array.from({ length: at % 3 }, () => ({ role: "user" })),
  }))

  it.each([[[0, 30]], [[0, 1, 17, 30]]])("holds the records of its parts, cut at %j", async (cuts) => {
    const format = await loadFormat(name)
    const parts = await Promise.all(
      cuts.slice(1).map((end, at) => fileOf(format, columns, records.slice(cuts[at], end))),
    )
    const whole = await joined(format, columns, parts)
    expect(await valuesIn(whole)).toEqual(records)
    expect(whole.length).toBeLessThanOrEqual(Buffer.concat(parts).length)
  })
})
