import type { Exporter } from "@trajmill/dialects/exporter"
import { keyOf } from "@trajmill/engine/digest"
import { attempt, unlessUnreadable } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { Lookup } from "@trajmill/io/storage/overlap"
import { tidyPath } from "@trajmill/media/paths"
import { quote } from "@trajmill/model/finding"
import { indexedMedia } from "@trajmill/store/indexes"
import { isContentNamed, STAGED } from "@trajmill/store/layout"
import { isInsidePath, MANIFEST } from "@trajmill/store/manifest"
import * as Effect from "effect/Effect"
import type { RowProblems } from "../operations/outcome.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { storedBatches } from "../table/stored-rows.ts"
import type { Table } from "../table/table.ts"
import { type ArchiveSeries, storeArchives } from "./archives.ts"
import { copyFiles } from "./files.ts"
import { indexLine, type MediaSink, type Writing } from "./sink.ts"

/** A media item under the path that its rows use. */
interface NamedItem {
  readonly path: string
  readonly mediaId: number
}

// A media path must not take the place of the dataset's own files.
const TAKEN =
  /^(\.trajmill|\.git|index)(\/|$)|^(data|metadata|media)$|^([^/]+|(data|metadata)\/[^/]+)\.(jsonl?|parquet|md)(\/|$)/i

const LONGEST_NAME_BYTES = 255
const LONGEST_PATH_BYTES = 900
// A colon, a device's name or a last dot would send a write elsewhere on Windows.
const NOT_ON_WINDOWS = /[<>:"|?*]|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)|[. ](\/|$)/i

const isWritable = (path: string) =>
  Buffer.byteLength(path) <= LONGEST_PATH_BYTES &&
  path.split("/").every((name) => Buffer.byteLength(name) <= LONGEST_NAME_BYTES) &&
  !/\p{Cc}/u.test(path) &&
  !(process.platform === "win32" && NOT_ON_WINDOWS.test(path))

/**
 * The paths of each row's media. A row is rejected if one of them would leave the
 * output, or would name other bytes than it does for an earlier row.
 */
async function nameMedia({ catalog: { media }, plan }: ExportRun, rows: Table, storages: Storages) {
  const reserved = plan.exporter.layout?.reserved ?? []
  const named = new Map<number, NamedItem[]>()
  const contents = new Map<string, number>()
  const folders = new Set<string>()
  const foldersOf = (path: string) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
  const objectionTo = ({ path, mediaId }: NamedItem) => {
    if (!isInsidePath(path) || /^[a-z]:/i.test(path)) return "is not a relative path inside the snapshot"
    if (
      TAKEN.test(path) ||
      reserved.includes(path.split("/")[0]?.toLowerCase() ?? "") ||
      path === MANIFEST ||
      isContentNamed(path)
    )
      return "is a name that the dataset needs for itself"
    if (!isWritable(path)) return "is too long for a file's name, or has characters that one cannot hold"
    // Some disks ignore case. Going by way of capitals also folds ς into σ.
    const folded = path.normalize().toUpperCase().toLowerCase()
    const clashes = folders.has(folded) || foldersOf(folded).some((folder) => contents.has(folder))
    if (clashes || (contents.get(folded) ?? media.contentOf(mediaId)) !== media.contentOf(mediaId)) {
      return "would take the place of another item, at least where case is ignored"
    }
    contents.set(folded, media.contentOf(mediaId))
    for (const folder of foldersOf(folded)) folders.add(folder)
    return undefined
  }
  const findings: RowProblems[] = []
  let index = 0
  for await (const batch of storedBatches(
    storages,
    Array.from(rows, (row) => row.pointer),
  )) {
    for (const stored of batch) {
      const row = rows.at(index++)
      const items = row.mediaIds.map((mediaId, at) => ({ mediaId, path: tidyPath(stored.media[at]?.path ?? "") }))
      const problems = items.flatMap((item) => {
        const objection = objectionTo(item)
        const message = `The media path ${quote(item.path)} ${objection}, so this layout cannot hold the row.`
        return objection ? [{ code: "export-impossible", message } as const] : []
      })
      if (problems.length > 0) findings.push({ row, problems })
      else named.set(row.number, items)
    }
  }
  return { items: named, outcome: { table: rows.filter((row) => named.has(row.number)), findings } }
}

const storeLoose = (writing: Writing, items: ReadonlyArray<NamedItem>) =>
  Effect.gen(function* () {
    const { storage, previous, untrustedFiles } = writing.output
    const index = items.map(({ mediaId, path }) => ({ ...indexLine(writing.catalog.media, mediaId), path }))
    const inPlace = new Set<string>()
    const lookup = new Lookup(storage)
    const findInPlace = async () => {
      for await (const { path, sha256, bytes, archive } of previous ? indexedMedia(storage, previous) : []) {
        const trusted = path && !archive && !untrustedFiles.has(path)
        if (trusted && (await lookup.stat(path))?.size === bytes) inPlace.add(`${sha256}${path}`)
      }
    }
    yield* attempt(() => unlessUnreadable(findInPlace))
    const due = index.flatMap(({ path, bytes, sha256 }, at) =>
      inPlace.has(`${sha256}${path}`)
        ? []
        : [{ path, bytes, sha256, staged: `${STAGED}/${keyOf(path, sha256)}`, mediaId: items[at]?.mediaId as number }],
    )
    yield* copyFiles(
      writing,
      due,
      ({ mediaId }) => mediaId,
      ({ staged }) => staged,
    )
    return { index, loose: { all: index, arrivals: due } }
  })

/** A dataset's own layout keeps media under the paths that its rows use, loose or in archives. */
export function layoutSink({ archiveOf }: NonNullable<Exporter["layout"]>): MediaSink {
  let named: ReadonlyMap<number, NamedItem[]> = new Map<number, NamedItem[]>()
  return {
    async admit(run, rows, storages) {
      const { items, outcome } = await nameMedia(run, rows, storages)
      named = items
      return outcome
    },
    store(writing, rows) {
      const seen = new Set<string>()
      const itemsOf = (some: Table) =>
        [...some].flatMap((row) => named.get(row.number) ?? []).filter(({ path }) => seen.size < seen.add(path).size)
      if (!archiveOf) return storeLoose(writing, itemsOf(rows))
      const series = Array.from(rows.groupBy(archiveOf), ([stem, some]): ArchiveSeries => {
        const items = itemsOf(some)
        const pathOf = (_: string, number: number) => `${stem}-${String(number).padStart(5, "0")}.zip`
        return { mediaIds: items.map(({ mediaId }) => mediaId), paths: items.map(({ path }) => path), pathOf }
      })
      return storeArchives(writing, series)
    },
  }
}
