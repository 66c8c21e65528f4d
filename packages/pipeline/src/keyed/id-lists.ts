import { PackedTexts } from "@trajmill/engine/packed-texts"
import { type Mark, parseMarks } from "@trajmill/model/marks"
import { type OpenFile, textOf } from "./keyed-file.ts"
import { readIfTable } from "./tables.ts"

export interface IdList {
  readonly ids: PackedTexts
  /** Set for the viewer's file: the marks that gave the ids. */
  readonly marks?: ReadonlyArray<Mark>
}

async function wholeText({ source }: OpenFile) {
  let text = ""
  for await (const piece of textOf(source)) text += piece
  return text
}

/** Reads an id on each line, a table's `id` column, or those of the viewer's marks that are `mark`. */
export async function readIdList(file: OpenFile, mark: Mark["mark"]): Promise<IdList> {
  const ids = new PackedTexts()
  const table = await readIfTable(file, ["mark"])
  if (table && !table.columns.includes("mark")) return table
  if (file.hasRecords) {
    const marks = [...parseMarks(await wholeText(file)).values()].filter((marked) => marked.mark === mark)
    for (const { id } of marks) ids.add(id)
    return { ids, marks }
  }
  if (table) throw new Error('has a column "mark", and only the viewer\'s own file is read as marks. Keep only the ids')
  // A spreadsheet may quote a cell, or end a line with its separator.
  for (const [line] of (await wholeText(file)).matchAll(/[^\r\n]+/g)) {
    const id = line
      .trim()
      .replace(/[,;]+$/, "")
      .replace(/^"(.*)"$/, "$1")
    if (id !== "") ids.add(id)
  }
  return { ids }
}
