import { dialectNamed } from "@trajmill/dialects/registry/dialects"
import { keyOf, sha256 } from "@trajmill/engine/digest"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { Damage } from "@trajmill/io/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { OriginReader } from "@trajmill/media/origins"
import { indexedRows } from "@trajmill/store/indexes"
import { readManifest } from "@trajmill/store/manifest"
import type { Catalog } from "../read/catalog.ts"
import { RememberedRows } from "../read/remembered-rows.ts"
import type { NamedSource, SourcePlan } from "../sources/source-plan.ts"
import { digest } from "../table/digests.ts"
import type { Row } from "../table/row.ts"
import { parseDigest, printDigest, textDigestOf } from "../table/source-digest.ts"
import type { Table } from "../table/table.ts"
import type { DigestedRow } from "./stale-marks.ts"

/** What is known of a SOURCE. */
interface Provenance {
  /** Set for an output of ours, whose rows may have been through steps. */
  readonly recorded?: RememberedRows
  /** The `reading` of its rows' digests, by their file. */
  readonly readings?: ReadonlyMap<string, string>
}

const READING_LENGTH = 8

/** Only a canonical dataset is read with its row index. Any other export has one too. */
async function indexOfExport(storages: Storages, { uri, files }: SourcePlan): Promise<RememberedRows | undefined> {
  const storage = await storages.open(uri)
  const manifest = await unlessUnreadable(() => readManifest(storage))
  const shards = new Set(manifest?.shards.map(({ path }) => path))
  if (!manifest || !files.some(({ path }) => shards.has(path))) return undefined
  const recorded = new RememberedRows()
  await unlessUnreadable(async () => {
    for await (const row of indexedRows(storage, manifest)) recorded.add(row)
  })
  return recorded
}

function readingsOf({ name, files, joined, reader }: SourcePlan): Map<string, string> {
  const beside = joined.map(({ path }) => path)
  const readingIn = (dialect: string): string =>
    keyOf(name, dialect, dialectNamed(dialect).version, beside, reader?.mapping).slice(0, READING_LENGTH)
  return new Map(files.map(({ path, dialect }) => [path, readingIn(dialect)]))
}

async function provenanceOf(storages: Storages, catalog: Catalog, plan: SourcePlan): Promise<Provenance> {
  const recorded = plan.manifest ? catalog.remembered.get(plan) : await indexOfExport(storages, plan)
  if (recorded) return { recorded }
  // A script may read other files, draw at random or look at the clock.
  return plan.reader?.script ? {} : { readings: readingsOf(plan) }
}

const opened = new WeakMap<Catalog, Promise<RowDigests>>()

/** The source digests of a run's rows. No media file is read for them. */
export class RowDigests {
  /** Of embedded items that the run has not read, or has found damaged. */
  private readonly hashes = new Map<number, string>()

  private constructor(
    private readonly storages: Storages,
    private readonly catalog: Catalog,
    private readonly provenances: ReadonlyMap<NamedSource, Provenance>,
  ) {}

  /** All exports of a run share one. */
  static open(storages: Storages, catalog: Catalog): Promise<RowDigests> {
    const digests = opened.get(catalog) ?? RowDigests.load(storages, catalog)
    opened.set(catalog, digests)
    return digests
  }

  private static async load(storages: Storages, catalog: Catalog): Promise<RowDigests> {
    const provenances = new Map<NamedSource, Provenance>()
    for (const plan of catalog.plans) {
      const provenance = await provenanceOf(storages, catalog, plan)
      for (const source of plan.sources) provenances.set(source, provenance)
    }
    return new RowDigests(storages, catalog, provenances)
  }

  private recordedFor({ source, number, records }: Row): string | undefined {
    const recorded = this.provenances.get(source)?.recorded
    if (!recorded) return undefined
    // A mix's copy has another id than its record, and a trainer's export is read under a name of its own.
    const root = records.rootOf(number)
    return recorded.digestOf(records.idOf(root)) ?? recorded.digestOf(records.ownIdOf(root))
  }

  /** Whether the digest of a row, as it was before any step, follows from its text and its `readingOf` alone. */
  followsFromText(original: Row): boolean {
    return !original.hasMedia && !this.provenances.get(original.source)?.recorded
  }

  readingOf({ source, file }: Row): string | undefined {
    return this.provenances.get(source)?.readings?.get(file)
  }

  /** A frame that `--frames` could leave out has no say. */
  private embeddedIn({ mediaIds, mediaRoles }: Row): number[] {
    return mediaIds.filter((mediaId, at) => {
      const kind = mediaRoles[at]?.kind
      if (kind === "file-frame" || kind === "target-frame") return false
      const { type } = this.catalog.media.containerOf(mediaId)
      return type === "rows" || type === "fragment"
    })
  }

  private hashOf(mediaId: number): string | undefined {
    const { media } = this.catalog
    const content = media.contentOf(mediaId)
    return content >= 0 ? media.contents.hashOf(content) : this.hashes.get(mediaId)
  }

  private mediaDigestOf(row: Row): string | undefined {
    const hashes = this.embeddedIn(row).map((mediaId) => this.hashOf(mediaId))
    return hashes.length === 0 || hashes.includes(undefined) ? undefined : digest(hashes.join(""))
  }

  /** For a row whose media has been read. */
  ofRead(given: Row): string {
    const row = given.before ?? given
    return (
      this.recordedFor(row) ??
      printDigest({
        text: textDigestOf(row.digests),
        media: this.mediaDigestOf(row),
        reading: this.readingOf(row),
      })
    )
  }

  /** For any rows. A run that wants few has not hashed what they embed, so that is done here. */
  async of(rows: ReadonlyArray<Row>): Promise<DigestedRow[]> {
    const { media } = this.catalog
    const unhashed = rows
      .filter((row) => this.recordedFor(row) === undefined)
      .flatMap((row) => this.embeddedIn(row.before ?? row))
      .filter((mediaId) => this.hashOf(mediaId) === undefined)
    const reader = new OriginReader(this.storages)
    try {
      for (const mediaId of new Set(unhashed.sort(media.compare))) {
        const bytes = await reader.read(media.originOf(mediaId)).catch(unlessDamaged)
        if (bytes) this.hashes.set(mediaId, sha256(bytes))
      }
    } finally {
      await reader.close()
    }
    return rows.map((row) => ({ id: row.id, digest: this.ofRead(row) }))
  }

  /** The run's rows whose digests have one of these as their `text`. */
  withText(texts: ReadonlySet<string>, among: Table = this.catalog.rows): Promise<DigestedRow[]> {
    return this.of([...among.filter((row) => texts.has(this.textOf(row)))])
  }

  private textOf(row: Row): string {
    const recorded = this.recordedFor(row)
    return recorded === undefined ? textDigestOf(row.digests) : parseDigest(recorded).text
  }
}

function unlessDamaged(cause: unknown): undefined {
  if (!(cause instanceof Damage)) throw cause
}
