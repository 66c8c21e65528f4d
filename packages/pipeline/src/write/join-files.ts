import type { Address, FileDigest } from "@trajmill/engine/files"
import type { Storages } from "@trajmill/io/open/storages"
import { withSource } from "@trajmill/io/storage/storage"
import { writeMeasured } from "@trajmill/io/storage/writing"
import type { Columns } from "@trajmill/io/tables/columns"
import type { TableFormat } from "@trajmill/io/tables/format"

export async function joinFiles(
  storages: Storages,
  format: TableFormat,
  columns: Columns,
  parts: ReadonlyArray<Address>,
  target: Address,
): Promise<FileDigest> {
  return writeMeasured(await storages.open(target.uri), target.file, async (sink) => {
    const joiner = await format.join(sink, columns)
    for (const { uri, file } of parts) await withSource(await storages.open(uri), file, (part) => joiner.add(part))
    await joiner.end()
  })
}
