import { sumOf } from "@trajmill/engine/collections"
import { attempt } from "@trajmill/engine/errors"
import { StorageAccess } from "@trajmill/engine/services"
import { fileError } from "@trajmill/io/errors"
import { childUri, type Storages } from "@trajmill/io/open/storages"
import { withSource } from "@trajmill/io/storage/storage"
import { directoryOf } from "@trajmill/media/directory"
import type { Origin } from "@trajmill/media/origins"
import type { MediaTable } from "@trajmill/media/table"
import { counted, isError } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { measureQuestion, QUESTION } from "../measures/question.ts"
import { readMedia } from "../media/deduplicate.ts"
import type { Pictures } from "../media/pictures.ts"
import type { Running } from "../operations/operation.ts"
import { measure } from "../pass/answers.ts"
import { ARCHIVE, type BenchmarkPlan, MEDIA_FILE } from "../prepare/benchmark-plan.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { decode } from "../read/decode.ts"
import { unify } from "../read/unify.ts"
import { Intake, validate } from "../read/validate.ts"
import { CLUTTER } from "../sources/data-files.ts"
import { type MediaRole, queryMediaIds, type ShowsMedia } from "../table/media-roles.ts"

/** A row of a benchmark, or a file of its folder. */
export interface Item extends ShowsMedia {
  readonly id: string
  readonly question?: number
}

export interface Benchmark {
  readonly name: string
  readonly media: MediaTable
  readonly pictures: Pictures
  readonly items: ReadonlyArray<Item>
  /** Of what could not be read, and so matches nothing. */
  readonly warnings: ReadonlyArray<string>
}

const PICTURE: ReadonlyArray<MediaRole> = [{ kind: "image", inQuery: true }]

/** The pictures that lie in a benchmark's folder or in its archives, but for those that its rows show. */
async function picturesOf(
  storages: Storages,
  { uri, files }: BenchmarkPlan,
  media: MediaTable,
  rows: ReadonlyArray<Item>,
) {
  const placeOf = ({ uri: folder, file, entry }: Origin) => `${childUri(folder, file)}\n${entry?.name}`
  const shown = new Set(rows.flatMap(queryMediaIds).map((mediaId) => placeOf(media.originOf(mediaId))))
  const folder = media.addContainer({ type: "folder", uri })
  const items: Item[] = []
  const add = (id: string, mediaId: number) =>
    shown.has(placeOf(media.originOf(mediaId))) || items.push({ id, mediaRoles: PICTURE, mediaIds: [mediaId] })
  for (const file of files) {
    if (!ARCHIVE.test(file.path)) {
      add(file.path, media.addFile(folder, file))
      continue
    }
    const { names, numbers } = await withSource(await storages.open(uri), file.path, directoryOf)
    const archive = media.addContainer({ type: "archive", uri, file })
    for (const [at, name] of names.entries())
      if (MEDIA_FILE.test(name) && !CLUTTER.test(name))
        add(`${file.path}/${name}`, media.addEntry(archive, name, numbers, at * 5))
  }
  return items
}

/** Reads a benchmark's questions and query media. */
export const readBenchmark = (run: ExportRun, plan: BenchmarkPlan, withMedia: boolean): Running<Benchmark> =>
  Effect.gen(function* () {
    const storages = yield* StorageAccess
    // None of a benchmark's media is stored.
    const reading = { ...run.reading, mediaDestination: undefined, quotaSpill: undefined }
    const intake = new Intake(storages, reading)
    const catalog = yield* Stream.fromIterable(plan.sources).pipe(decode(reading), validate(intake), unify(intake))
    const { media, pictures, problems } = catalog
    const asked = yield* measure({ ...run, catalog, reading }, catalog.rows, measureQuestion)
    const rows = Array.from(asked, (row): Item => {
      const { id, mediaIds, mediaRoles } = row
      return { id, mediaIds, mediaRoles, question: row.get(QUESTION) }
    })
    const items = rows.concat(yield* attempt(() => picturesOf(storages, plan, media, rows)))
    if (withMedia) {
      yield* readMedia(media, [{ mediaIds: items.flatMap(queryMediaIds) }], reading)
      yield* pictures.look(reading, items, run.plan.selection.nearDuplicates ?? false)
    }

    const rejected = sumOf(catalog.counts.values(), (count) => count.rejected)
    const lost =
      rejected + items.filter((item) => queryMediaIds(item).some((mediaId) => media.damageOf(mediaId))).length
    const total = items.length + rejected
    const rejection = problems.find(({ problem }) => isError(problem))
    const advice = rejection ? ` In ${rejection.place.file}: ${rejection.problem.message}` : ""
    if (lost === total)
      return yield* Effect.fail(fileError(plan.name, `nothing in this benchmark could be read.${advice}`))
    const warnings = plan.unread.map(
      (path) => `${path} of ${plan.name} was not read, so no row can match its questions.`,
    )
    if (withMedia && problems.some(({ problem }) => problem.code === "media-key"))
      warnings.push(`${plan.name} has media under keys that were not read, which may match unseen.`)
    if (lost > 0)
      warnings.push(
        `${counted(lost, "item")} of the ${total} in ${plan.name} could not be read whole, and may match unseen.${advice}`,
      )
    return { name: plan.name, media, pictures, items, warnings }
  })
