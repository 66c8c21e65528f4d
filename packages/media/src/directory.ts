import { attempt } from "@trajmill/engine/errors"
import { Address } from "@trajmill/engine/files"
import { openSource } from "@trajmill/engine/resources"
import { defineTask } from "@trajmill/engine/task"
import type { ByteSource } from "@trajmill/io/storage/storage"
import { entriesOf } from "@trajmill/io/zip/directory"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** A ZIP file's entries. Each has five numbers: offset, stored size, size, CRC and method. */
const Directory = Schema.Struct({ names: Schema.Array(Schema.String), numbers: Schema.Array(Schema.Number) })
export type Directory = typeof Directory.Type

export async function directoryOf(archive: ByteSource): Promise<Directory> {
  const directory = { names: [] as string[], numbers: [] as number[] }
  for await (const { name, offset, storedSize, size, crc, method } of entriesOf(archive)) {
    directory.names.push(name)
    directory.numbers.push(offset, storedSize, size, crc, method)
  }
  return directory
}

export const directoryTask = defineTask({
  name: "directory",
  version: 1,
  input: Schema.Struct({ archive: Schema.String }),
  places: Address,
  output: Directory,
  run: (given, storages) =>
    Effect.flatMap(openSource(storages, given), (archive) => attempt(() => directoryOf(archive))),
})
