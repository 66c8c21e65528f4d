import { PackedTexts } from "@trajmill/engine/packed-texts"
import { type Mark, parseMarks } from "@trajmill/model/marks"
import { type OpenFile, textOf } from "./keyed-file.ts"
import { readIfTable } from "./tables.ts"

async function wholeText({ source }: OpenFile) {
  let text = ""
  for await (const piece of textOf(source)) text += piece
  return text
}

/** Reads an id on each line, a table's `id` column, or those of the viewer's marks that are `mark`. */
export async function readIdList(file: OpenFile, mark: Mark["mark"]): Promise<{ ids: PackedTexts }> {
  const ids = new PackedTexts()
  const table = await readIfTable(file, ["mark"])
  if (table && !table.columns.includes("mark")) return table
  if (file.hasRecords) {
    for (const marked of parseMarks(await wholeText(file)).values()) if (marked.mark === mark) ids.add(marked.id)
  } else if (table)
    throw new Error('has a column "mark", and only the viewer\'s own file is read as marks. Keep only the ids')
  else {
    // A spreadsheet may quote a cell, or end a line with its separator.
    for (const [line] of (await wholeText(file)).matchAll(/[^\r\n]+/g)) {
      const id = line
        .trim()
        .replace(/[,;]+$/, "")
        .replace(/^"(.*)"$/, "$1")
      if (id !== "") ids.add(id)
    }
  }
  return { ids }
}
