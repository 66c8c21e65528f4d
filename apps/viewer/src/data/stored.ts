import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { splitLines } from "@trajmill/io/json/split"
import { nameOfUri, type Storages } from "@trajmill/io/open/storages"
import { chunksOf } from "@trajmill/io/storage/reading"
import { type Storage, withSource } from "@trajmill/io/storage/storage"
import { type Finding, type FindingCode, SEVERITIES } from "@trajmill/model/finding"
import { damaged } from "@trajmill/store/indexes"
import { REJECTS, WARNINGS, WITHHELD } from "@trajmill/store/layout"
import { type Manifest, readManifest } from "@trajmill/store/manifest"
import { readSummary } from "@trajmill/store/summary"
import * as Schema from "effect/Schema"
import type { Part } from "./dataset.ts"

/** The other targets keep a row's id and labels, and read back as they were. */
export const isForTrainer = (target: string): boolean =>
  target !== "canonical" && target !== "plain" && !EXPORTERS.find(({ name }) => name === target)?.layout

export interface Stored {
  readonly name: string
  readonly storage: Storage
  readonly manifest: Manifest
}

/** The dataset of ours that an address names. For anything else, the plan has the better words. */
export async function findStored(storages: Storages, address: string): Promise<Stored | undefined> {
  const storage = await unlessUnreadable(async () => storages.open(await storages.resolve(address)))
  const manifest = storage && (await unlessUnreadable(() => readManifest(storage)))
  return storage && manifest && { name: nameOfUri(storage.uri) ?? address, storage, manifest }
}

const Text = Schema.NullOr(Schema.String)
const Place = Schema.NullOr(Schema.Int)
const isFinding = Schema.is(
  Schema.Struct({
    code: Schema.Literal(...(Object.keys(SEVERITIES) as FindingCode[])),
    severity: Schema.Literal("error", "warning"),
    message: Schema.String,
    source: Schema.String,
    file: Schema.String,
    row: Place,
    line: Place,
    id: Text,
    field: Text,
  }),
)

async function findingsIn(storage: Storage, path: string) {
  const findings: Finding[] = []
  if (!(await storage.stat(path))) throw damaged(storage, path, "is missing")
  await withSource(storage, path, async (source) => {
    for await (const { records } of splitLines(chunksOf(source))) {
      for (const { value } of records) {
        if (!isFinding(value)) throw damaged(storage, path, "has a line that is not a finding")
        findings.push(value)
      }
    }
  })
  return findings
}

/** Gives back the messages that the dataset's files shorten, where the folder still has them. */
async function inFull(storage: Storage, findings: Finding[]): Promise<Finding[]> {
  const placeOf = ({ source, file, row, id, code }: Finding) => JSON.stringify([source, file, row, id, code])
  const withheld = (await unlessUnreadable(() => findingsIn(storage, WITHHELD))) ?? []
  const byPlace = new Map(withheld.map((finding) => [placeOf(finding), finding]))
  return byPlace.size === 0 ? findings : findings.map((finding) => byPlace.get(placeOf(finding)) ?? finding)
}

/** Reads three small files, and no shard. */
export async function storedPart({ storage, manifest }: Stored): Promise<Part> {
  const summary = await readSummary(storage, manifest.index.summary)
  const findings = [...(await findingsIn(storage, REJECTS)), ...(await findingsIn(storage, WARNINGS))]
  const rejected = new Map(manifest.sources.map(({ name, rows }) => [name, rows.rejected]))
  return { summary, findings: await inFull(storage, findings), rejected, mediaRead: true }
}
