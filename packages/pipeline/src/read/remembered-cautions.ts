import { getOrAdd } from "@trajmill/engine/collections"
import { unlessUnreadable } from "@trajmill/engine/errors"
import { readAll, type Storage, writeAll } from "@trajmill/io/storage/storage"
import { inspection } from "@trajmill/media/inspect"
import type { MediaTable } from "@trajmill/media/table"
import { WORK } from "@trajmill/store/layout"
import type { Manifest } from "@trajmill/store/manifest"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

// A dataset's rows record all that reading its media would show, but for the cautions. Those are kept with its work,
// so that a later run can link the media unread and still know which images to warn of or to mend.

const CAUTIONS_FILE = `${WORK}/cautions.json`

const RememberedCautions = Schema.Struct({
  /** The SHA-256 of the media index that this is about. */
  media: Schema.String,
  probing: Schema.Number,
  /** Each sum of cautions but 0, with the hashes of the contents that have it. */
  cautions: Schema.Array(Schema.Tuple(Schema.Int, Schema.Array(Schema.String))),
})
const parseCautions = Schema.decodeUnknownOption(Schema.parseJson(RememberedCautions))

/** Other storages have no links, so their media is read in any case. */
export const canBeLinked = (uri: string, { target, media }: Manifest): boolean =>
  target === "canonical" && media.mode === "files" && uri.startsWith("file:")

/** `isKept` has a flag for each content that the dataset holds. */
export async function rememberCautions(
  output: Storage,
  manifest: Manifest,
  { contents }: MediaTable,
  isKept: Uint8Array,
): Promise<void> {
  if (!canBeLinked(output.uri, manifest)) return
  const hashes = new Map<number, string[]>()
  for (let content = 0; content < isKept.length; content++) {
    const cautions = isKept[content] ? contents.cautionsOf(content) : 0
    if (cautions !== 0) getOrAdd(hashes, cautions, () => []).push(contents.hashOf(content))
  }
  const remembered: typeof RememberedCautions.Type = {
    media: manifest.index.media.sha256,
    probing: inspection().probing,
    cautions: [...hashes],
  }
  await writeAll(output, CAUTIONS_FILE, JSON.stringify(remembered))
}

/** By hash, for the contents that have any. Undefined if they are lost, or were noted for other media or by other rules. */
export async function recallCautions(dataset: Storage, manifest: Manifest): Promise<Map<string, number> | undefined> {
  const text = (await unlessUnreadable(() => readAll(dataset, CAUTIONS_FILE)))?.toString()
  const remembered = Option.getOrUndefined(parseCautions(text))
  if (remembered?.media !== manifest.index.media.sha256 || remembered.probing !== inspection().probing) return undefined
  return new Map(remembered.cautions.flatMap(([cautions, hashes]) => hashes.map((hash) => [hash, cautions] as const)))
}
