import { pack } from "tar-stream"
import { printValue } from "../json/write.ts"
import { EXTENSIONS } from "../media/types.ts"
import { copyRange } from "../storage/writing.ts"
import type { Columns, ColumnType } from "../tables/columns.ts"
import type { TableFormat, TableRecord } from "../tables/format.ts"
import { KEY } from "./keys.ts"

const BLOCK = 512
// A long name takes a header and a block of its own.
const HEADER_BYTES = 3 * BLOCK
const END_BYTES = 2 * BLOCK
const NAME_BYTES = 100

const IMAGE_EXTENSIONS = Object.entries(EXTENSIONS).flatMap(([mime, name]) => (mime.startsWith("image/") ? name : []))

/** A record's files: each declared column as JSON, and then all the bytes that it holds, under their own keys. */
function fieldsOf(record: TableRecord, columns: Columns): [string, Uint8Array][] {
  const declared = Object.entries(columns).filter(([name]) => name !== KEY)
  return [
    ...declared.map(([name, type]): [string, Uint8Array] => [name, Buffer.from(printValue(record[name], type))]),
    ...Object.entries(record).filter((entry): entry is [string, Uint8Array] => entry[1] instanceof Uint8Array),
  ]
}

/** WebDataset's convention: a record is a run of files named `<key>.<field>`. */
export const tarFormat: TableFormat = {
  extension: "tar",
  weigh: (record, columns) =>
    fieldsOf(record, columns).reduce((sum, [field, bytes]) => {
      const header = Buffer.byteLength(`${record[KEY]}.${field}`) > NAME_BYTES ? HEADER_BYTES : BLOCK
      return sum + header + Math.ceil(bytes.length / BLOCK) * BLOCK
    }, 0),
  overhead: () => END_BYTES,

  async open(sink, columns) {
    const archive = pack()
    const written = (async () => {
      for await (const chunk of archive) await sink.write(chunk as Uint8Array)
    })()
    // A failed write destroys the archive, and its cause is thrown from `add` or `end`.
    written.catch(() => {})
    // `datasets` adds the URL to every record.
    const found: Record<string, ColumnType> = { __url__: "string" }
    return {
      async add(record) {
        for (const [field, bytes] of fieldsOf(record, columns)) {
          if (!(field in columns))
            found[field] = IMAGE_EXTENSIONS.some((name) => field.endsWith(`.${name}`)) ? "image" : "binary"
          const header = { name: `${record[KEY]}.${field}`, mtime: new Date(0) }
          if (archive.destroying) await written
          await new Promise((resolve) => archive.entry(header, bytes, resolve))
        }
      },
      async end() {
        archive.finalize()
        await written
        return found
      },
    }
  },
  join: async (sink) => ({
    add: (part) => copyRange(part, sink, 0, part.size - END_BYTES),
    end: () => sink.write(new Uint8Array(END_BYTES)),
  }),
}
