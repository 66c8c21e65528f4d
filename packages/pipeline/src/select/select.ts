import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import { Notice } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { AddedValues } from "../rows/added-values.ts"
import type { Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { Ledger } from "../rows/ledger.ts"
import { MediaVersions } from "../rows/media-versions.ts"
import type { Flow, Services } from "../rows/reading.ts"
import { renderableRows, requireOneDataset } from "./exporter-fit.ts"
import { joinTables } from "./ids.ts"
import { followOtherHeldOutRows } from "./leaks.ts"
import { type Names, unchecked } from "./names.ts"
import { Notes } from "./notes.ts"
import { Quota } from "./quota.ts"
import type { Need, Selecting } from "./selecting.ts"
import { SELECTION_STEPS } from "./steps.ts"

/** An export whose candidates are known. */
export interface Admitted extends Selecting {
  readonly quota: Quota
}

const applySteps = (run: Selecting, needs: ReadonlyArray<Need>, rows: Entries, earlier: Entries = []) => {
  const due = SELECTION_STEPS.filter(
    (step) => needs.includes(step.needs) && step.isWanted(run.plan.selection, run.files),
  )
  return Effect.reduce(due, rows, (left, step) =>
    Effect.flatMap(
      attempt(async () => step.apply(run, left, earlier)),
      (applied) =>
        (Effect.isEffect(applied) ? applied : Effect.succeed(applied)) as Effect.Effect<Entries, RunError, Services>,
    ),
  )
}

const checked = (rows: Entries, { warn }: Notes): Names => ({
  rows,
  warn,
  refuse(message) {
    throw usageError(message)
  },
})

/** Makes the choices that need no media. Labels wait too if a step could change them. */
export const admit = (given: Omit<ExportRun, "ledger" | "joined"> & Pick<Selecting, "files">) =>
  Effect.gen(function* () {
    const { catalog, plan, steps, files } = given
    const notes = new Notes(yield* Notice)
    const { columns } = files.expressions
    const run = {
      ...given,
      ledger: new Ledger(catalog, steps),
      notes,
      names: checked(catalog.rows, notes),
      joined: yield* attempt(() => joinTables(catalog, files, notes)),
      mediaVersions: plan.selection.sides.length > 0 ? new MediaVersions() : undefined,
      added: columns && new AddedValues(columns),
    }
    const candidates = yield* applySteps(run, steps.length > 0 ? ["source"] : ["source", "labels"], catalog.rows)
    if (plan.exporter.layout) yield* attempt(() => requireOneDataset(run, candidates))
    return { ...run, quota: new Quota(run, candidates) } satisfies Admitted
  })

/** The candidates: all at once, or with `--limit` or `--sample` only as many as `select` still needs. */
export const draw = ({ quota }: Admitted): Flow<Entries> =>
  Stream.repeatEffectOption(
    Effect.suspend(() => Effect.mapError(Effect.fromNullable(quota.next()), Option.none<never>)),
  )

/** Judges each batch, and then makes the choices that need all rows. It gives one list. */
export const select =
  (run: Admitted) =>
  (batches: Flow<Entries>): Flow<Entries> =>
    Effect.gen(function* () {
      const { quota, steps, notes, catalog } = run
      let known = catalog.rows
      yield* Stream.runForEach(batches, (rows) =>
        Effect.gen(function* () {
          if (steps.length > 0) known = known.concat(rows.filter((row) => row.before))
          // After the export's own rows, so that a function which remembers rows has not seen these.
          yield* followOtherHeldOutRows(run, quota.candidates)

          const needs: Need[] = steps.length > 0 ? ["labels", "media"] : ["media"]
          const passed = yield* applySteps({ ...run, names: unchecked(known) }, needs, rows, quota.kept)
          quota.accept(quota.hasReserve ? yield* renderableRows(run, passed) : passed)
        }),
      )
      if (steps.length > 0) {
        // A step might have given a name to a row that it never got.
        const isPartial = run.plan.selection.sample?.percent !== undefined || !quota.isExhausted
        const names = isPartial ? { rows: known, refuse: notes.warn, warn: notes.warn } : checked(known, notes)
        yield* applySteps({ ...run, names }, ["labels"], [])
      }
      return yield* applySteps(run, ["all rows"], quota.close())
    }).pipe(Stream.fromEffect)
