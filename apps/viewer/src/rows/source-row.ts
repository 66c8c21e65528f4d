import type { Finding } from "@trajmill/model/finding"
import type { SourceFile } from "@trajmill/store/source-files"
import type { SourceRow } from "../api.ts"
import { type RecordFiles, textOfRecord } from "../data/readers.ts"

const MOST_CHARACTERS = 1_000_000

/** The record that a finding is about, as its file has it. */
export async function sourceRowOf(
  { source, file, row }: Finding,
  files: ReadonlyArray<SourceFile>,
  records: RecordFiles,
): Promise<SourceRow> {
  const known = files.find((one) => one.source === source && one.file === file)
  const remedy = "To see the row, run trajmill view on the source."
  const now = known && (await (await records.storages.open(known.uri)).stat(file))
  if (!known || !now || row === null) return { unavailable: `The source is not at hand here. ${remedy}` }
  if (now.version !== known.version) return { unavailable: `${file} has changed since it was read. ${remedy}` }
  return records.read(known, row, (record) => {
    const text = textOfRecord(record)
    if (text === undefined) return { unavailable: "The row cannot be shown." }
    return { text: text.slice(0, MOST_CHARACTERS), cut: text.length > MOST_CHARACTERS }
  })
}
