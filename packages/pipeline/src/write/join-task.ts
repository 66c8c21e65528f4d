import type { Table } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { columnsWithAdded } from "@trajmill/dialects/trainer/added-columns"
import { sumOf } from "@trajmill/engine/collections"
import { attempt } from "@trajmill/engine/errors"
import { Address } from "@trajmill/engine/files"
import { defineTask } from "@trajmill/engine/task"
import { widestColumns } from "@trajmill/io/json/inferred"
import { loadFormat } from "@trajmill/io/open/formats"
import * as Schema from "effect/Schema"
import { joinFiles } from "./join-files.ts"
import type { FileLimits } from "./shard-files.ts"
import { Changes, KeyCounts } from "./tallies.ts"
import { filesAt, numbered, type ShardFile, ShardInput, ShardOutput } from "./unit.ts"

const Part = Schema.Struct({ firstRow: Schema.Number, staged: Schema.NullOr(Address), output: ShardOutput })
type Part = typeof Part.Type

type PartFile = ShardFile & { readonly address: Address }

/** Shares the parts' files out to as few files as the limits allow. */
export function packFiles<File extends ShardFile>(
  files: ReadonlyArray<File>,
  { limit, typingBytes = Number.POSITIVE_INFINITY }: FileLimits,
): File[][] {
  const packs: File[][] = []
  let bytes = 0
  let keys = new Set<string>()
  for (const file of files) {
    const own = new Set(file.beside.flatMap(Object.keys))
    const isTyped = bytes + file.bytes <= typingBytes || [...own].every((key) => keys.has(key))
    if (packs.length === 0 || bytes + file.bytes > limit || !isTyped) {
      packs.push([])
      bytes = 0
      keys = new Set()
    }
    packs.at(-1)?.push(file)
    bytes += file.bytes
    for (const key of own) keys.add(key)
  }
  return packs
}

function sumUp(parts: ReadonlyArray<Part>): Omit<ShardOutput, "files"> {
  const changesIn = (list: "changes" | "unconverted"): ShardOutput["changes"] => {
    const changes = new Changes()
    for (const { firstRow, output } of parts)
      for (const { code, detail, rows } of output[list])
        for (const row of rows) changes.add(firstRow + row, code, detail)
    return changes.all
  }
  const keys = new KeyCounts()
  for (const { output } of parts) for (const { code, key, rows } of output.keys) keys.add(code, key, rows)
  return {
    rejected: parts.flatMap(({ firstRow, output }) =>
      output.rejected.map((one) => ({ ...one, row: firstRow + one.row })),
    ),
    changes: changesIn("changes"),
    keys: keys.all,
    unconverted: changesIn("unconverted"),
  }
}

/** Makes a shard of its parts. It copies their row groups as they are, and writes one footer. */
export const joinShardTask = defineTask({
  name: "join-shard",
  version: 1,
  isDiskBound: true,
  input: ShardInput,
  places: Schema.Struct({ parts: Schema.Array(Part), staged: Schema.NullOr(Address) }),
  output: ShardOutput,
  run: ({ settings, limit, parts, staged, ...given }, storages) =>
    attempt(async () => {
      const table = exporterNamed(given.exporter).tables[given.table] as Table
      const format = await loadFormat(settings.format)
      const partFiles = parts.flatMap((part) =>
        filesAt(part.staged, part.output).map(
          (address, at): PartFile => ({ ...(part.output.files[at] as ShardFile), address }),
        ),
      )
      const files: ShardFile[] = []
      for (const pack of packFiles(partFiles, { limit, typingBytes: table.typingBytes?.(settings) })) {
        const { uri, file } = staged as Address
        const target = { uri, file: numbered(file, files.length) }
        const sources = pack.map(({ address }) => address)
        files.push({
          ...(await joinFiles(storages, format, columnsWithAdded(table, settings), sources, target)),
          records: sumOf(pack, ({ records }) => records),
          found: widestColumns(pack.map(({ found }) => found)),
          beside: pack.flatMap(({ beside }) => beside),
        })
      }
      return { files, ...sumUp(parts) }
    }),
  files: ({ staged }, output) => filesAt(staged, output),
})
