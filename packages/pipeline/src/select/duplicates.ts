import { compareText } from "@trajmill/engine/collections"
import { keyOf, sha256 } from "@trajmill/engine/digest"
import { findRepeats } from "@trajmill/engine/repeats"
import { defineTask } from "@trajmill/engine/task"
import { isObject } from "@trajmill/io/json/values"
import { remembering } from "@trajmill/io/remembering"
import { LEFT_OUT } from "@trajmill/media/table"
import { counted } from "@trajmill/model/finding"
import { partMask, partMasksOf } from "@trajmill/model/masks"
import type { Part } from "@trajmill/model/trajectory"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { CatalogEntry } from "../rows/entry.ts"
import { inSourceOrder, RowSet } from "../rows/entry.ts"
import { askOfEachRow, ROWS_INPUT, ROWS_PLACES } from "../rows/row-text.ts"
import { mapStoredRows } from "../rows/stored-rows.ts"
import { isTrain } from "./mix.ts"
import type { SelectionStep } from "./selecting.ts"

/** JSON without its spacing and its choice of escapes. Numbers stay as written, since parsing would round them. */
const compact = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (found) => (found[0] === '"' ? JSON.stringify(JSON.parse(found)) : ""))

const withSortedKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value

function hashTools(tools: string) {
  const schemas = (JSON.parse(tools) as Record<string, unknown>[]).map((tool) => tool.function ?? tool)
  return sha256(JSON.stringify(schemas, withSortedKeys))
}

function essenceOf(part: Part, isMasked: boolean): unknown[] {
  if (part.type === "tool_call") return [[part.name, compact(part.arguments), isMasked]]
  if (!("text" in part)) return [[part.type, part.media]]
  return part.text.trim() === "" ? [] : [[part.type, part.text.trim(), isMasked]]
}

/** A hash of what each row says, whichever dialect spelled it, and then one of its targets if it has any. */
export const conversationsTask = defineTask({
  name: "conversations",
  version: 3,
  input: Schema.Struct(ROWS_INPUT),
  places: Schema.Struct(ROWS_PLACES),
  output: Schema.Array(Schema.String),
  run({ rows }, storages) {
    const hashOfTools = remembering(hashTools)
    return mapStoredRows(storages, rows, (row) => {
      const masks = partMasksOf(row)
      const said = row.messages.map(({ role, loss, parts }, at) => [
        role,
        loss ?? true,
        parts.flatMap((part, place) => essenceOf(part, masks.has(partMask(at, place)))),
      ])
      return keyOf(hashOfTools(row.tools ?? "[]"), said) + (row.targets ? ` ${keyOf(row.targets)}` : "")
    })
  },
})

/** Leaves out the rows that repeat one which has passed, or an earlier one of their batch. */
export const withoutDuplicates: SelectionStep = {
  needs: "media",
  isWanted: ({ dedupRows }) => dedupRows,
  apply: ({ catalog, ledger, notes }, rows, earlier) =>
    Effect.gen(function* () {
      const contentOf = (mediaId: number) => (mediaId === LEFT_OUT ? mediaId : catalog.media.contentOf(mediaId))
      const outlineOf = (row: CatalogEntry) => `${row.kind} ${row.question} ${row.calls} ${row.mediaIds.map(contentOf)}`
      // Only rows that agree in outline need their text compared.
      const suspects = inSourceOrder(findRepeats(earlier.concat(rows), outlineOf).flat())
      const hashes = yield* askOfEachRow("dedup", conversationsTask, {}, {}, suspects)
      const rowAt = (at: number) => suspects[at] as CatalogEntry
      const hasPassed = new RowSet(earlier)

      const originals = new Map<CatalogEntry, CatalogEntry>()
      for (const places of findRepeats([...suspects.keys()], (at) => `${hashes[at]} ${outlineOf(rowAt(at))}`)) {
        const alike = places.map(rowAt)
        // If a source has a row in train and in test, the test set keeps it.
        const first =
          alike.find((row) => hasPassed.has(row)) ?? alike.find((row) => !isTrain(row)) ?? (alike[0] as CatalogEntry)
        for (const other of alike) if (other !== first) originals.set(other, first)
      }
      const tasks = [...suspects.keys()].filter((at) => rowAt(at).kind === "task" && !originals.has(rowAt(at)))
      const disputed = findRepeats(tasks, (at) => `${hashes[at]?.split(" ")[0]} ${outlineOf(rowAt(at))}`).flat()
      if (disputed.length > 0) {
        const [one, other] = disputed.slice(0, 2).map((at) => rowAt(at).id)
        notes.warn(
          `${counted(disputed.length, "task")}, such as ${one} and ${other}, share their prompt with another and differ in what the judge expects. --dedup-rows keeps them all.`,
        )
      }
      return ledger.keep(rows, (row) => {
        const original = originals.get(row)
        if (original) notes.duplicates.push({ row, original })
        return original && "duplicate"
      })
    }),
}
