import { attempt, type RunError } from "@trajmill/engine/errors"
import type { Storages } from "@trajmill/io/open/storages"
import { type Host, hostFor } from "@trajmill/scripts/host"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { waitForScript } from "../values/script-errors.ts"
import { recordFiles } from "./file-records.ts"
import { type KeptCall, signOfMemory } from "./probe.ts"
import type { ScriptGiven, Trace, UsersScript } from "./unit-fields.ts"

/** A script, for the time of one unit. */
export interface Borrowed {
  readonly host: Pick<Host, "numbers" | "call">
  /** Call it when every row is answered, and while their media can still be read. */
  readonly finish: Effect.Effect<Trace, RunError>
}

/** A probe may close a thread's host, so no other unit may be using it. */
const sharedHosts = Effect.unsafeMakeSemaphore(1)

/** Gives a unit the host of its loop, or else the one that its thread shares with the run's other units. */
export const borrowScript = (
  user: UsersScript,
  { hosting, probes = false }: ScriptGiven,
  storages: Storages,
): Effect.Effect<Borrowed, RunError, Scope.Scope> =>
  Effect.gen(function* () {
    const { runId, workspace, site, host: hostOfLoop } = hosting as NonNullable<ScriptGiven["hosting"]>
    const { script, files, functionName, timeoutSeconds } = user
    const sharedHost = () => hostFor(script, files, { functionName, timeoutSeconds, watchesMemory: true }, runId)
    if (!hostOfLoop) yield* Effect.acquireRelease(sharedHosts.take(1), () => sharedHosts.release(1))
    const host = yield* waitForScript(() => hostOfLoop?.loaded.then(() => hostOfLoop) ?? sharedHost())

    let kept: KeptCall | undefined
    async function call(...question: Parameters<Host["call"]>) {
      const answer = await host.call(...question)
      if ("row" in answer) kept ??= { question, answer }
      return answer
    }

    const finish = Effect.gen(function* () {
      const signs = yield* waitForScript(() => host.review())
      yield* waitForScript(() => host.requireUnchanged())
      const latest = yield* attempt(async () => recordFiles(host, await storages.open(workspace), site))
      if (hostOfLoop) return { files: latest }
      let running = host
      async function restart() {
        running = await sharedHost()
        return running
      }
      const trial = { user, host, signs, kept, asksTwice: probes, restart }
      const remembers = yield* waitForScript(() => signOfMemory(trial))
      // What it does as it ends must be over before the loop begins.
      if (remembers !== undefined) yield* waitForScript(() => running.close())
      return { files: latest, remembers }
    })
    return { host: { numbers: host.numbers, call }, finish }
  })
