import { fileError, reasonOf } from "@trajmill/io/errors"
import { isObject } from "@trajmill/io/json/values"
import { childUri, displayUri, type Storages } from "@trajmill/io/open/storages"
import { readAll } from "@trajmill/io/storage/storage"
import type { Part } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import { compareText } from "../collections.ts"
import { keyOf, sha256 } from "../digest.ts"
import { attempt } from "../errors.ts"
import { FragmentReader, type RowPointer, type StoredRow } from "./fragment.ts"
import { countText } from "./measures.ts"
import { closing } from "./resources.ts"
import type { ConversationsUnit, TokenizerFile, TokensUnit } from "./unit.ts"

// The units that read rows' text again, for what is too dear to learn of every row in every run.

const eachRow = <A>(storages: Storages, rows: ReadonlyArray<RowPointer>, describe: (row: StoredRow) => A) =>
  Effect.flatMap(
    closing(() => new FragmentReader(storages)),
    (fragments) =>
      attempt(async () => {
        const results: A[] = []
        for (const pointer of rows) results.push(describe(await fragments.read(pointer)))
        return results
      }),
  )

const REMEMBERED_TEXTS = 256

/** Tool lists and system prompts come again and again. */
function remembering<A>(compute: (text: string) => A) {
  const known = new Map<string, A>()
  return (text: string): A => {
    if (known.size >= REMEMBERED_TEXTS) known.clear()
    if (!known.has(text)) known.set(text, compute(text))
    return known.get(text) as A
  }
}

async function loadCounter(storages: Storages, { uri, file, sha256: expected }: TokenizerFile) {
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

export const runTokens = (storages: Storages, { tokenizer, rows }: TokensUnit) =>
  Effect.gen(function* () {
    if (loaded?.sha256 !== tokenizer.sha256)
      loaded = { sha256: tokenizer.sha256, count: yield* attempt(() => loadCounter(storages, tokenizer)) }
    const count = remembering(loaded.count)
    return yield* eachRow(storages, rows, (row) => countText(row, count))
  })

/** JSON without its spacing and its choice of escapes. Numbers stay as written, since parsing would round them. */
const compact = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (found) => (found[0] === '"' ? JSON.stringify(JSON.parse(found)) : ""))

const withSortedKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value

function toolsKeyOf(tools: string) {
  const schemas = (JSON.parse(tools) as Record<string, unknown>[]).map((tool) => tool.function ?? tool)
  return sha256(JSON.stringify(schemas, withSortedKeys))
}

function essenceOf(part: Part): unknown[] {
  if (part.type === "tool_call") return [[part.name, compact(part.arguments)]]
  if (!("text" in part)) return [[part.type, part.media]]
  return part.text.trim() === "" ? [] : [[part.type, part.text.trim()]]
}

/** A hash of what each row says, whichever dialect spelled it. */
export function runConversations(storages: Storages, { rows }: ConversationsUnit) {
  const toolsKey = remembering(toolsKeyOf)
  return eachRow(storages, rows, ({ tools, messages, targets }) =>
    keyOf(
      toolsKey(tools ?? "[]"),
      messages.map(({ role, loss, parts }) => [role, loss ?? true, parts.flatMap(essenceOf)]),
      targets,
    ),
  )
}
