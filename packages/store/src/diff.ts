import { isDeepStrictEqual } from "node:util"
import type { Storage } from "@trajmill/io/storage/storage"
import type { ColumnType } from "@trajmill/io/tables/columns"
import { type IndexedRow, indexedMedia, indexedRows } from "./indexes.ts"
import type { Manifest } from "./manifest.ts"

/** A dataset, or a saved copy of its manifest and indexes. */
export interface Side {
  readonly storage: Storage
  readonly manifest: Manifest
}

/** Null stands for "absent". */
export interface Drift {
  readonly name: string
  readonly old: unknown
  readonly new: unknown
}

export interface Difference {
  readonly different: boolean
  readonly rows: {
    readonly added: ReadonlyArray<string>
    readonly removed: ReadonlyArray<string>
    readonly changed: ReadonlyArray<{ readonly id: string; readonly fields: ReadonlyArray<string> }>
    readonly unchanged: number
    readonly reordered: boolean
  }
  /** Hashes. Null when a saved copy has no media index. */
  readonly media: Readonly<
    Record<"added" | "removed", { readonly items: ReadonlyArray<string>; readonly bytes: number }>
  > | null
  readonly shards: Readonly<Record<"added" | "removed", ReadonlyArray<string>>>
  readonly counts: ReadonlyArray<Drift>
  readonly schema: ReadonlyArray<Drift>
  readonly options: ReadonlyArray<Drift>
}

async function diffRows(old: Side | undefined, now: Side): Promise<Difference["rows"]> {
  const before = new Map<string, { rank: number; fields: IndexedRow["fields"] }>()
  for await (const { id, fields } of old ? indexedRows(old.storage, old.manifest) : [])
    before.set(id, { rank: before.size, fields })
  const rows = {
    added: [] as string[],
    changed: [] as { id: string; fields: string[] }[],
    unchanged: 0,
    reordered: false,
  }
  let lastRank = -1
  for await (const { id, fields } of indexedRows(now.storage, now.manifest)) {
    const earlier = before.get(id)
    if (!earlier) {
      rows.added.push(id)
      continue
    }
    before.delete(id)
    rows.reordered ||= earlier.rank < lastRank
    lastRank = earlier.rank
    const differing = Object.keys(fields).filter(
      (field) => field in earlier.fields && fields[field] !== earlier.fields[field],
    )
    if (differing.length > 0) rows.changed.push({ id, fields: differing })
    else rows.unchanged++
  }
  return { ...rows, removed: [...before.keys()] }
}

async function diffMedia(old: Side | undefined, now: Side): Promise<Difference["media"]> {
  const none = { items: [], bytes: 0 }
  if (old?.manifest.index.media.sha256 === now.manifest.index.media.sha256) return { added: none, removed: none }
  const sizesIn = async (side: Side | undefined) => {
    const sizes = new Map<string, number>()
    if (side && !(await side.storage.stat(side.manifest.index.media.path))) return undefined
    for await (const { sha256, bytes } of side ? indexedMedia(side.storage, side.manifest) : [])
      sizes.set(sha256, bytes)
    return sizes
  }
  const before = await sizesIn(old)
  const after = await sizesIn(now)
  if (!before || !after) return null
  const onlyIn = (one: Map<string, number>, other: Map<string, number>) => {
    const items = [...one.keys()].filter((sha256) => !other.has(sha256))
    return { items, bytes: items.reduce((sum, sha256) => sum + (one.get(sha256) ?? 0), 0) }
  }
  return { added: onlyIn(after, before), removed: onlyIn(before, after) }
}

type Facts = Iterable<readonly [string, unknown]>

function driftOf(old: Manifest | undefined, now: Manifest, factsOf: (manifest: Manifest) => Facts): Drift[] {
  const before = new Map(old ? factsOf(old) : [])
  const after = new Map(factsOf(now))
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => ({ name, old: before.get(name) ?? null, new: after.get(name) ?? null }))
    .filter((drift) => !isDeepStrictEqual(drift.old, drift.new))
}

const under = (prefix: string, facts: object) =>
  Object.entries(facts).map(([name, value]) => [`${prefix}.${name}`, value] as const)

const countsOf = ({ rows, sources, findings, filtered, changes, steps = [], media }: Manifest) => [
  ...under("rows", rows),
  ...(sources.length > 1 ? sources.flatMap((source) => under(source.name, source.rows)) : []),
  ...under("findings", findings),
  ...under("filtered", filtered),
  ...under("changes", changes),
  ...steps.flatMap(({ step: _, ...totals }, at) => under(`steps[${at}]`, totals)),
  ...under("media", { distinct: media.distinct, references: media.references }),
]

function leavesOf(name: string, type: ColumnType): (readonly [string, string])[] {
  if (typeof type === "string") return [[name, type]]
  if ("list" in type) return leavesOf(`${name}[]`, type.list)
  return Object.entries(type.struct).flatMap(([member, inner]) => leavesOf(`${name}.${member}`, inner))
}

const schemaOf = ({ tables }: Manifest) =>
  Object.entries(tables).flatMap(([name, struct]) => leavesOf(name, { struct }))

/** What changed from one export to the next. Without `old`, everything is new. */
export async function diff(old: Side | undefined, now: Side): Promise<Difference> {
  const onlyIn = (one: Side | undefined, other: Side | undefined) => {
    const known = new Set(other?.manifest.shards.map(({ path, sha256 }) => path + sha256))
    return (one?.manifest.shards ?? []).filter(({ path, sha256 }) => !known.has(path + sha256)).map(({ path }) => path)
  }
  const rows = await diffRows(old, now)
  const media = await diffMedia(old, now)
  const shards = { added: onlyIn(now, old), removed: onlyIn(old, now) }
  const counts = driftOf(old?.manifest, now.manifest, countsOf)
  const schema = old ? driftOf(old.manifest, now.manifest, schemaOf) : []
  const options = old ? driftOf(old.manifest, now.manifest, (manifest) => Object.entries(manifest.options)) : []
  const lists = [rows.added, rows.removed, rows.changed, shards.added, shards.removed, counts, schema, options]
  return {
    different: rows.reordered || lists.some((list) => list.length > 0),
    rows,
    media,
    shards,
    counts,
    schema,
    options,
  }
}
