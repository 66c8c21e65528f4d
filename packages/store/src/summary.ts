import { createHash } from "node:crypto"
import { Dictionary } from "@trajmill/engine/collections"
import { readAll, type Storage } from "@trajmill/io/storage/storage"
import type { Trajectory } from "@trajmill/model/trajectory"
import { damaged } from "./indexes.ts"
import type { StoredFile } from "./manifest.ts"

// A summary is all that `stats` and the viewer's list need. A dataset stores its own, so that they read no shard.

export interface RowSummary extends Pick<Trajectory, "id" | "source" | "domain" | "modality" | "kind"> {
  readonly split: string | null
  readonly turns: number
  readonly calls: ReadonlyArray<string>
  /** Without the frames of videos. */
  readonly images: number
  readonly tokens: number
  readonly preview: string
  /** The place of the first image or frame among `items`. */
  readonly cover: number | null
  /** For each of the row's media, its number in the summary's `Items`. */
  readonly items: ReadonlyArray<number>
}

export const ITEM_DIGEST_LENGTH = 16

/** Distinct media contents. Until it is read, each file or entry counts as a content of its own. */
export interface Items {
  readonly bytes: ReadonlyArray<number>
  /** The longer side in pixels. Zero for a video, and for what is unread. */
  readonly sides: ReadonlyArray<number>
  /** The start of each SHA-256, joined. It finds what two datasets share. */
  readonly digests: string
}

export interface Summary {
  readonly rows: ReadonlyArray<RowSummary>
  readonly items: Items
}

// The viewer's first page waits for this file, so it is laid out to parse quickly. Each line is a block of rows in
// ASCII, with a list for each field, and what many rows have in common stands once.

export const SUMMARY_BLOCK_ROWS = 256

type Profile = Omit<RowSummary, "id" | "tokens" | "preview" | "items">

interface Block {
  readonly profiles: ReadonlyArray<Profile>
  /** `profile` has places in `profiles`. */
  readonly rows: {
    readonly id: ReadonlyArray<string>
    readonly profile: ReadonlyArray<number>
    readonly tokens: ReadonlyArray<number>
    readonly preview: ReadonlyArray<string>
    readonly items: ReadonlyArray<ReadonlyArray<number>>
  }
  /** Those that no earlier block has. */
  readonly items: Items
}

const inAscii = (json: string) =>
  json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)

const profileOf = ({ source, domain, modality, kind, split, turns, calls, images, cover }: RowSummary): Profile => ({
  source,
  domain,
  modality,
  kind,
  split,
  turns,
  calls,
  images,
  cover,
})

const PROFILE_FIELDS = Object.keys(profileOf({} as RowSummary)) as (keyof Profile)[]

function blockOf({ rows, items }: Summary): Block {
  const profiles = new Dictionary<Profile>()
  let place = 0
  const profile = rows.map((row, at) => {
    const isAsBefore = at > 0 && PROFILE_FIELDS.every((field) => row[field] === rows[at - 1]?.[field])
    if (!isAsBefore) place = profiles.numberOf(profileOf(row))
    return place
  })
  const column = <Name extends keyof RowSummary>(name: Name) => rows.map((row) => row[name])
  return {
    profiles: profiles.values,
    rows: { id: column("id"), profile, tokens: column("tokens"), preview: column("preview"), items: column("items") },
    items,
  }
}

/** The line for a block of rows, in the order of the shards. Only a summary's last may have fewer than a whole block. */
export const summaryLine = (block: Summary): string => `${inAscii(JSON.stringify(blockOf(block)))}\n`

const isText = (value: unknown) => typeof value === "string"
const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0

const isProfile = ({ source, domain, modality, kind, split, turns, calls, images, cover }: Profile) =>
  [source, domain, modality, kind, split ?? ""].every(isText) &&
  calls.every(isText) &&
  [turns, images, cover ?? 0].every(isCount)

/** A dataset can come from anywhere. Effect's Schema would take longer to check a block than all else together. */
function parseBlock(line: string): Block | undefined {
  try {
    const { profiles, rows, items }: Block = JSON.parse(line)
    const sound =
      profiles.every(isProfile) &&
      [rows.profile, rows.tokens, rows.preview, rows.items].every((list) => list.length === rows.id.length) &&
      [rows.id, rows.preview].every((list) => list.every(isText)) &&
      [rows.profile, rows.tokens, items.bytes, items.sides, ...rows.items].every((list) => list.every(isCount)) &&
      rows.profile.every((place) => place < profiles.length)
    return sound ? { profiles, rows, items } : undefined
  } catch {
    return undefined
  }
}

const rowsOf = ({ profiles, rows }: Block) =>
  rows.id.map((id, place) => {
    const { source, domain, modality, kind, split, turns, calls, images, cover } = profiles[
      rows.profile[place] as number
    ] as Profile
    const tokens = rows.tokens[place]
    const preview = rows.preview[place]
    const items = rows.items[place]
    return {
      id,
      source,
      domain,
      modality,
      kind,
      split,
      turns,
      calls,
      images,
      tokens,
      preview,
      cover,
      items,
    } as RowSummary
  })

export async function readSummary(storage: Storage, file: StoredFile): Promise<Summary> {
  if (!(await storage.stat(file.path))) throw damaged(storage, file.path, "is missing")
  const content = await readAll(storage, file.path)
  if (createHash("sha256").update(content).digest("hex") !== file.sha256) {
    throw damaged(storage, file.path, "does not match its checksum in the manifest")
  }
  const blocks: Block[] = []
  for (let start = 0, end = content.indexOf("\n"); end !== -1; start = end + 1, end = content.indexOf("\n", start)) {
    const block = parseBlock(content.toString("latin1", start, end))
    if (!block) throw damaged(storage, file.path, "is not a summary")
    blocks.push(block)
  }
  const joined = <A>(listOf: (block: Block) => ReadonlyArray<A>) => ([] as A[]).concat(...blocks.map(listOf))
  return {
    rows: joined(rowsOf),
    items: {
      bytes: joined(({ items }) => items.bytes),
      sides: joined(({ items }) => items.sides),
      digests: blocks.reduce((all, { items }) => all + items.digests, ""),
    },
  }
}
