import { keyOf } from "@trajmill/engine/digest"
import { attempt, type RunError } from "@trajmill/engine/errors"
import { type Done, Runner, type Work } from "@trajmill/engine/runner"
import { Notice } from "@trajmill/engine/services"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { FileHistory } from "./file-history.ts"
import { type Hosted, Loop } from "./loop.ts"
import { DECLARED, declaration } from "./probe.ts"
import type { Trace, UsersScript } from "./unit-fields.ts"

/** It is called for each unit, in order, as soon as that is done. */
type OnDone<W extends Work> = (done: Done<W>) => Promise<void>

/** The main thread's side of one script, for one run through the rows. Its task has the fields of unit-fields.ts. */
export interface ScriptRun {
  remembersRows(): boolean
  /** Runs the units on all workers. It gives nothing if the script turns out to remember rows. */
  apart<W extends Work>(
    step: string,
    works: ReadonlyArray<W>,
    onDone?: OnDone<W>,
  ): Effect.Effect<Done<W>[] | undefined, RunError>
  /** Runs the units as the next part of one loop. */
  inOrder<W extends Work>(step: string, works: ReadonlyArray<W>, onDone?: OnDone<W>): Effect.Effect<Done<W>[], RunError>
}

const traceOf = (output: unknown): Trace => (output as { trace?: Trace }).trace ?? {}

function noticeOfOrder(user: UsersScript, sign: string): string {
  const found = `${user.script.name} remembers rows (${sign}), so it gets them all in order, in one process.`
  return `${found} If no answer depends on an earlier row, as with a cache, add this line to it: ${declaration(user, false)}`
}

export const openScriptRun = (user: UsersScript): Effect.Effect<ScriptRun, RunError, Runner | Scope.Scope> =>
  Effect.gen(function* () {
    const runner = yield* Runner
    const notice = yield* Notice
    const { script, files, functionName } = user
    const site = keyOf(process.cwd(), files.folder)
    const memoryNote = keyOf("remembers rows", script, functionName)
    const ownPathsNote = keyOf("own files", script, functionName)
    // The note spares a rerun the calls that it took to find this out.
    let sign = yield* attempt(() => runner.notes.read<string>(memoryNote))
    const ownPaths = (yield* attempt(() => runner.notes.read<string[]>(ownPathsNote))) ?? []
    const history = new FileHistory(script.name, site, ownPaths)

    const hosted: Hosted = (work, host) => ({
      ...work,
      places: async (key, workspace) => ({
        ...(await work.places(key, workspace)),
        hosting: { runId: runner.id, workspace: workspace.storage.uri, site, host },
      }),
      holds: async (output, key, cache) =>
        (await history.holds(traceOf(output).files, cache)) && ((await work.holds?.(output, key, cache)) ?? true),
    })
    const loop = new Loop(user, runner, hosted)
    yield* Effect.addFinalizer(() =>
      attempt(async () => {
        history.addWritten(await loop.close())
        const found = await history.findOwnPaths()
        if (keyOf(found) !== keyOf(ownPaths)) await runner.notes.write(ownPathsNote, found)
      }).pipe(Effect.ignore),
    )

    const collect = <W extends Work>(units: Stream.Stream<Done<W>, RunError>, onDone?: OnDone<W>) =>
      units.pipe(
        Stream.tap((done) =>
          attempt(async () => {
            sign ??= traceOf(done.output).remembers
            await history.use(traceOf(done.output).files, done.cache)
            await onDone?.(done)
          }),
        ),
        Stream.runCollect,
        Effect.map((all) => [...all]),
      )

    let hasProbed = false
    let hasTold = false
    return {
      remembersRows: () => sign !== undefined,
      apart: (step, works, onDone) =>
        Effect.gen(function* () {
          const due = works.map((work, at) => ({
            ...hosted(work),
            input: at === 0 && !hasProbed ? { ...work.input, probes: true } : work.input,
            isWanted: () => sign === undefined,
          }))
          hasProbed ||= works.length > 0
          const done = yield* collect(runner.run(step, due as typeof works, script.name), onDone)
          if (sign === undefined) return done
          yield* attempt(() => runner.notes.write(memoryNote, sign))
          return undefined
        }),
      inOrder: (step, works, onDone) =>
        Effect.suspend(() => {
          if (!hasTold && sign !== undefined && sign !== DECLARED) notice(noticeOfOrder(user, sign))
          hasTold = true
          return collect(loop.run(step, works), onDone)
        }),
    }
  })
