import type { Mend } from "@trajmill/io/media/plain-picture"
import type { RowChange } from "@trajmill/model/finding"
import { countColumn, labelColumn } from "../table/columns.ts"
import type { Row } from "../table/row.ts"
import type { Table } from "../table/table.ts"

/** How a trainer's export has changed a row's images. */
export const MENDED = labelColumn<ReadonlyArray<Mend>>("mends")
/** The version of such a row that has the images which its steps left it. */
export const UNMENDED = countColumn("unmended version")

/** The row as it is, as its steps left it, and as it was read, as far as those differ. */
export const versionsOf = (row: Row): Row[] =>
  [row, row.inVersion(row.get(UNMENDED)), row.before].filter((version) => version !== undefined)

export const MEND_DETAILS: Readonly<Record<Mend, string>> = {
  "image-made-upright": "An image is turned as its metadata asks, which most trainers would ignore.",
  "image-made-8-bit": "An image has more than 8 bits a channel, which a trainer would show as white or black.",
  "image-made-opaque": "A transparent image is put on white, or on black if what is drawn is light.",
}

/** Each kind of mending once for a row, however many of its images had it. */
export function* eachMend(rows: Table): Generator<{ row: Row; change: Omit<RowChange, "id"> }> {
  for (const row of rows.has(MENDED) ? rows : [])
    for (const code of (!row.isRepeat && row.get(MENDED)) || [])
      yield { row, change: { code, detail: MEND_DETAILS[code] } }
}
