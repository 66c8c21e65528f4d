import { lengthAsTrained, type MeasuredRow, type RowLength } from "@trajmill/dialects/trainer/length"
import { sha256 } from "@trajmill/engine/digest"
import type { Address } from "@trajmill/engine/files"
import { fileError, reasonOf } from "@trajmill/io/errors"
import { childUri, displayUri, parentUri, type Storages } from "@trajmill/io/open/storages"
import { remembering } from "@trajmill/io/remembering"
import { readAll } from "@trajmill/io/storage/storage"
import { BadRow } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import { roughLength } from "./token-parts.ts"

const TOKENIZER = "tokenizer.json"
const LARGEST_TOKENIZER = 200_000_000

export type TokenizerFile = Address & { readonly sha256: string }

/** Finds the file before any media is read, and tells it from the others in a model's folder. */
export async function findTokenizer(storages: Storages, typed: string): Promise<TokenizerFile> {
  const uri = await storages.resolve(typed)
  const parent = parentUri(uri)
  for (const place of [...(parent ? [{ uri: parent.uri, file: parent.name }] : []), { uri, file: TOKENIZER }]) {
    const storage = await storages.open(place.uri)
    const info = await storage.stat(place.file)
    if (!info) continue
    const bytes = info.size <= LARGEST_TOKENIZER ? await readAll(storage, place.file) : Buffer.alloc(0)
    if (bytes.includes('"vocab"') && bytes.includes('"model"')) return { ...place, sha256: sha256(bytes) }
    throw fileError(typed, `holds no vocabulary. --tokenizer needs a model's ${TOKENIZER}, downloaded in full.`)
  }
  throw fileError(typed, `is neither a file nor a folder with a ${TOKENIZER}. Download the model's, and name that.`)
}

async function loadCounter(storages: Storages, { uri, file }: Address, expected: string) {
  const name = displayUri(childUri(uri, file))
  const bytes = await readAll(await storages.open(uri), file)
  if (sha256(bytes) !== expected) throw fileError(name, "changed during the run. Convert again.")
  const { Tokenizer } = await import("@huggingface/tokenizers")
  try {
    const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {})
    return (text: string) => tokenizer.tokenize(text).length
  } catch (cause) {
    throw fileError(name, `is not a tokenizer.json that trajmill can load (${reasonOf(cause).slice(0, 200)}).`)
  }
}

/** A vocabulary takes seconds to load, so a thread keeps its last. */
let loaded: { readonly sha256: string; readonly count: (text: string) => number } | undefined

export async function openTokenizer(storages: Storages, file: TokenizerFile): Promise<(text: string) => number> {
  if (loaded?.sha256 !== file.sha256)
    loaded = { sha256: file.sha256, count: await loadCounter(storages, file, file.sha256) }
  return remembering(loaded.count)
}

export function countedLength(row: MeasuredRow, vision: VisionRules, count: (text: string) => number): RowLength {
  try {
    return lengthAsTrained(row, vision, count)
  } catch (cause) {
    // The model's syntax cannot hold this row. A trainer's export will say so, and any other still wants its length.
    if (cause instanceof BadRow) return roughLength(row, count)
    throw cause
  }
}
