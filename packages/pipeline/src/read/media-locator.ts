import { posix } from "node:path"
import { getOrAdd } from "@trajmill/engine/collections"
import type { Address } from "@trajmill/engine/files"
import type { Storages } from "@trajmill/io/open/storages"
import { MediaFinder, type MediaSpace } from "@trajmill/media/finder"
import { factsOf, isProbed, type Probed } from "@trajmill/media/inspect"
import { MediaTable } from "@trajmill/media/table"
import type { Problem } from "@trajmill/model/finding"
import { splitOfFolders } from "../sources/file-splits.ts"
import type { DataFile, NamedSource, SourcePlan } from "../sources/source-plan.ts"
import type { Place } from "../table/row.ts"
import type { MediaKey } from "./path-runs.ts"
import { canBeLinked } from "./remembered-cautions.ts"
import type { Trust } from "./trusted-records.ts"
import { trustIn } from "./trusted-records.ts"

const besideFile = (file: string, path: string): string => posix.join(posix.dirname(file), path)

/** Gives the media that rows name its ids in the run's table. */
export class MediaLocator {
  readonly table = new MediaTable()
  private readonly finders = new Map<MediaSpace, MediaFinder>()
  private readonly containers = new Map<DataFile | Address, number>()

  private readonly trusted = new Map<SourcePlan, Trust | undefined>()

  constructor(private readonly storages: Storages) {}

  /** From now on, this source's loose media counts as read wherever its rows record all that reading would show. */
  async trustRecords(plan: SourcePlan): Promise<void> {
    const { manifest, uri } = plan
    if (manifest && canBeLinked(uri, manifest))
      this.trusted.set(plan, await trustIn(await this.storages.open(uri), manifest))
  }

  finderOf(space: MediaSpace): MediaFinder {
    return getOrAdd(this.finders, space, () => new MediaFinder(this.storages, this.table, space))
  }

  readonly find = (path: string, source: NamedSource) => this.finderOf(source.media).find(path, source)

  /** Adds a problem for each item that is not there. */
  async locate(
    plan: SourcePlan,
    source: NamedSource,
    place: Place,
    keys: ReadonlyArray<MediaKey>,
    fragment: Address,
    problems: Problem[],
  ): Promise<number[]> {
    const { table } = this
    // Messages name the source as `--media-root` does, which knows nothing of the names in plain rows.
    const owner = plan.manifest ? source : (plan.sources[0] as NamedSource)
    const finder = this.finderOf(owner.media)
    const trust = this.trusted.get(plan)
    const mediaIds = new Array<number>(keys.length)
    for (const [index, key] of keys.entries()) {
      if (typeof key !== "string" && "embedded" in key) {
        const { embedded, sha256 } = key
        const size = typeof embedded === "number" ? embedded : isProbed(embedded) ? factsOf(embedded).bytes : 0
        const mediaId =
          key.offset === undefined
            ? table.addCell(this.containerOf(plan, place.file), place.row ?? 0, key.index ?? index, size)
            : table.addRange(this.containerAt(fragment), key.offset, size)
        if (sha256) table.promise(mediaId, sha256)
        if (typeof embedded !== "number") table.record(mediaId, embedded)
        mediaIds[index] = mediaId
        continue
      }
      const at = typeof key === "string" ? key : key.storedAt
      const inOwnFolder =
        plan.hasMediaInOwnFolder && typeof key === "string"
          ? await finder.findIfThere(besideFile(place.file, key))
          : undefined
      const sought = inOwnFolder ?? (typeof at === "string" ? finder.find(at, owner) : finder.findAt(at, owner))
      let found = typeof sought === "number" ? sought : await sought
      if (typeof found !== "number" && typeof key === "string" && splitOfFolders(place.file)) {
        // Each split's folder may be a dataset of its own, whose paths start there.
        const inFolder = await finder.find(besideFile(place.file, key), owner)
        if (typeof inFolder === "number") found = inFolder
      }
      if (typeof found !== "number") problems.push({ ...found, field: `media[${index}]` })
      else
        mediaIds[index] =
          typeof key === "string"
            ? found
            : this.expect(found, key.recorded, trust?.(key.recorded, table.versionOf(found)))
    }
    return mediaIds
  }

  private expect(found: number, recorded: Probed, trusted: Probed | undefined): number {
    const { table } = this
    const [sha256, mime, bytes] = recorded
    const mediaId = table.promise(found, sha256)
    if (trusted && mime >= 0 && table.sizeOf(mediaId) === bytes) table.record(mediaId, trusted)
    return mediaId
  }

  private containerAt(fragment: Address) {
    return getOrAdd(this.containers, fragment, () =>
      this.table.addContainer({ type: "fragment", uri: fragment.uri, path: fragment.file }),
    )
  }

  private containerOf({ uri, files, reader }: SourcePlan, path: string) {
    const file = files.find((candidate) => candidate.path === path) as DataFile
    return getOrAdd(this.containers, file, () =>
      this.table.addContainer({
        type: "rows",
        uri,
        file,
        container: file.container,
        dialect: file.dialect,
        mapping: reader?.mapping,
      }),
    )
  }
}
