import { randomUUID } from "node:crypto"
import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { fingerprint } from "@trajmill/engine/digest"
import type { Work } from "@trajmill/engine/runner"
import { inspection, MEDIA_UNIT_BYTES } from "@trajmill/media/inspect"
import { originalsOf, type ProofsOf } from "../conventions/originals.ts"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { holdsFragment } from "../rows/fragment.ts"
import { mediaBytesOf } from "../rows/media-roles.ts"
import { fingerprintRows, specify } from "../rows/spec.ts"
import { isFunctionStep } from "../steps/load.ts"
import type { Step } from "../steps/step.ts"
import { type StepOutcome, transformTask } from "./task.ts"

// A script may be slow, and a unit is what a thread takes at once and what a stopped run loses.
const UNIT_ROWS = 256
const UNIT_BYTES = 1 << 20

export type StepWork = Work<typeof transformTask, Entries>

export const threw = ({ problems }: StepOutcome): boolean => problems?.[0]?.code === "step-failed"

interface Planning {
  readonly proofsOf?: ProofsOf
  /** Whether a cached unit with these outcomes is of use. */
  isUsable(outcomes: ReadonlyArray<StepOutcome>): boolean
}

/** Cuts the rows into the units of one step. */
export function planStep(
  { catalog: { media }, reading, joined }: ExportRun,
  { code, ...step }: Step,
  rows: Entries,
  { proofsOf, isUsable }: Planning,
): StepWork[] {
  const copies = ExistingCopies.lazily(media, reading)
  const weightOf = (row: CatalogEntry) =>
    Math.max(UNIT_BYTES / UNIT_ROWS, row.length, (mediaBytesOf(media, row) * UNIT_BYTES) / MEDIA_UNIT_BYTES)
  const tables = step.where?.tables
  const recordsOf = (row: CatalogEntry) =>
    Object.fromEntries(tables?.map((name) => [name, joined(name, row) ?? "{}"]) ?? [])
  const isFunction = isFunctionStep(step)
  return cutByContent(rows, weightOf, (row) => rankOfText(row.id), UNIT_BYTES).map(({ items }): StepWork => {
    const earlier = proofsOf && originalsOf(items, media, proofsOf)
    return {
      task: transformTask,
      input: {
        step,
        rows: fingerprintRows(items, media, {}),
        once: isFunction ? randomUUID() : null,
        records: tables && fingerprint(items, recordsOf),
        ...inspection(reading.check),
        originals: earlier?.originals,
      },
      about: items,
      async places(key, workspace) {
        const { originsOf } = await copies()
        const specs = items.map((row) => specify(row, media, { originsOf }))
        return {
          code,
          specs,
          befores: earlier?.befores(),
          fragment: workspace.addressOf("fragments", key),
          joined: tables && items.map(recordsOf),
        }
      },
      bytes: sumOf(items, (row) => row.weight),
      onThisThread: isFunction,
      holds: (output, key, cache) => isUsable(output.outcomes) && holdsFragment(output, key, cache),
    }
  })
}
