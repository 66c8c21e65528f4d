import { fileError } from "@trajmill/io/errors"
import { parentUri, type Storages } from "@trajmill/io/open/storages"
import { readAll } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { sha256 } from "../digest.ts"
import { changedRow, type Row } from "../ingest/catalog.ts"
import type { TokenizerFile, TokensUnit } from "../units/unit.ts"
import type { Selecting } from "./selecting.ts"
import { textJobs } from "./text-jobs.ts"
import { tokensOfRow } from "./tokens.ts"

const TOKENIZER = "tokenizer.json"
const LARGEST_TOKENIZER = 200_000_000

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

/** The rows with their text counted, in place of the estimate. */
export const withCountedText = ({ jobs }: Selecting, rows: ReadonlyArray<Row>, tokenizer: TokenizerFile) =>
  Effect.gen(function* () {
    const counts = new Map<Row, number>()
    const unitOf = (rows: TokensUnit["rows"]): TokensUnit => ({ type: "tokens", tokenizer, rows })
    yield* jobs.run("tokens", textJobs(`tokens ${tokenizer.sha256}`, rows, unitOf, counts))
    return rows.map((row) => changedRow(row, { textTokens: counts.get(row) as number }))
  })

export function lengthOf({ catalog, plan }: Pick<Selecting, "catalog" | "plan">, row: Row): number {
  const { text, vision } = tokensOfRow(row, catalog.media, plan.selection.vision)
  return text + vision
}

export function withinLength(selecting: Selecting, rows: ReadonlyArray<Row>): ReadonlyArray<Row> {
  const { ledger, notes, plan } = selecting
  const { minTokens = 0, maxTokens = Number.POSITIVE_INFINITY } = plan.selection
  if (minTokens === 0 && !Number.isFinite(maxTokens)) return rows
  return ledger.keep(rows, (row) => {
    const [length, domain] = [lengthOf(selecting, row), `${row.source.name}/${row.domain}`]
    notes.measured.add(domain)
    if (length > maxTokens) notes.tooLong.add(domain)
    return length > maxTokens ? "too-long" : length < minTokens ? "too-short" : undefined
  })
}
