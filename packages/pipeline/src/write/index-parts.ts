import { sumOf } from "@trajmill/engine/collections"
import { keyOf } from "@trajmill/engine/digest"
import { attempt } from "@trajmill/engine/errors"
import { Address, FileDigest } from "@trajmill/engine/files"
import type { Work } from "@trajmill/engine/runner"
import { cacheKey, defineTask, type Task } from "@trajmill/engine/task"
import { jsonlFormat } from "@trajmill/io/json/write"
import type { Product } from "@trajmill/store/commit"
import { contentNamed, STAGED } from "@trajmill/store/layout"
import type { Output } from "@trajmill/store/output"
import { isAtHand } from "@trajmill/store/staging"
import * as Schema from "effect/Schema"
import { joinFiles } from "./join-files.ts"

// An index has lines for all rows of an export. Workers write them in parts, and one joins those.

export const INDEX_INPUT = Schema.Struct({ content: Schema.String })

/** A task that writes some of an index's lines to `target`. */
type LinesTask<Places> = Task<typeof INDEX_INPUT.Type, Places & { readonly target: Address }, FileDigest>

export interface IndexPart<Places> {
  /** Stands for all that its lines say. */
  readonly content: string
  readonly bytes: number
  places(): Places
}

export const joinIndexTask = defineTask({
  name: "join-index",
  version: 1,
  isDiskBound: true,
  input: INDEX_INPUT,
  places: Schema.Struct({ parts: Schema.Array(Address), target: Address }),
  output: FileDigest,
  run: ({ parts, target }, storages) => attempt(() => joinFiles(storages, jsonlFormat, {}, parts, target)),
  files: ({ target }) => [target],
})

export const indexProduct = (name: string, file: FileDigest, key: string): Product => ({
  path: contentNamed(`index/${name}`, file.sha256, "jsonl"),
  ...file,
  staged: `${STAGED}/${key}`,
})

// biome-ignore lint/suspicious/noExplicitAny: schemas are invariant, so no other type covers both kinds of task.
export type IndexWork = Work<Task<any, any, FileDigest>, string>

/** The unit that stages an index. It is `about` the index's name. */
export function planIndex<Places>(
  output: Output,
  name: string,
  task: LinesTask<Places>,
  parts: ReadonlyArray<IndexPart<Places>>,
): IndexWork {
  const stagedAt = (key: string): Address => ({ uri: output.storage.uri, file: `${STAGED}/${key}` })
  const holds: IndexWork["holds"] = (file, key) => isAtHand(output, indexProduct(name, file, key))
  const bytes = sumOf(parts, (part) => part.bytes)
  const [only] = parts
  if (only && parts.length === 1) {
    const places = (key: string) => ({ ...only.places(), target: stagedAt(key) })
    return { task, input: { content: only.content }, about: name, places, bytes, holds }
  }
  const works = parts.map(
    (part): Work<LinesTask<Places>> => ({
      task,
      input: { content: keyOf("part", part.content) },
      about: undefined,
      places: (key, workspace) => ({ ...part.places(), target: workspace.addressOf("orders", key) }),
      bytes: part.bytes,
    }),
  )
  const keys = works.map(({ input }) => cacheKey(task, input))
  return {
    task: joinIndexTask,
    input: { content: keyOf(name, keys) },
    about: name,
    parts: works,
    places: (key, workspace) => ({
      parts: keys.map((one) => workspace.addressOf("orders", one)),
      target: stagedAt(key),
    }),
    bytes,
    holds,
  }
}
