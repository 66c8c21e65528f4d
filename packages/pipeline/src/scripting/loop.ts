import { randomUUID } from "node:crypto"
import { keyOf } from "@trajmill/engine/digest"
import { attempt, type RunError } from "@trajmill/engine/errors"
import type { Done, Runner, Work } from "@trajmill/engine/runner"
import { fileError } from "@trajmill/io/errors"
import { Host } from "@trajmill/scripts/host"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { asRunError } from "../values/script-errors.ts"
import type { UsersScript } from "./unit-fields.ts"

/** Gives a unit the places that a script's task needs. */
export type Hosted = <W extends Work>(work: W, host?: Host) => W

/**
 * Gives units to one fresh host on this thread, one after another, as a plain loop over their rows would.
 * Each answer may depend on all before it, so the cache serves a list of units only as a whole.
 */
export class Loop {
  /** It is in the key of each unit that runs, so no output of an earlier loop is replaced or mixed in. */
  private readonly id = randomUUID()
  /** Stands for all the units so far. */
  private history = ""
  private count = 0
  /** Those that came from the cache. The host must see them before any later unit. */
  private unseen: Work[] = []
  private host: Promise<Host> | undefined

  constructor(
    private readonly user: UsersScript,
    private readonly runner: typeof Runner.Service,
    private readonly hosted: Hosted,
  ) {}

  /** Each call goes on where the last one ended. */
  run<W extends Work>(step: string, works: ReadonlyArray<W>): Stream.Stream<Done<W>, RunError> {
    return Effect.gen(this, function* () {
      const { runner } = this
      const first = this.count
      const history = keyOf(
        "loop",
        this.history,
        works.map(({ input }) => input),
      )
      this.history = history
      this.count += works.length

      const earlier = yield* attempt(() => runner.notes.read<string>(history))
      const recalled =
        earlier === undefined ? undefined : works.map((work, at) => this.recalled(work, earlier, first + at))
      if (recalled && (yield* runner.areCached(recalled))) {
        this.unseen = this.unseen.concat(works)
        return runner.run(step, recalled, this.user.script.name)
      }

      const unseen = this.unseen.splice(0)
      const due = [...(unseen as W[]), ...works].map((work, at) => this.live(work, first - unseen.length + at))
      return runner
        .run(step, due, this.user.script.name)
        .pipe(Stream.drop(unseen.length), Stream.onEnd(attempt(() => runner.notes.write(history, this.id))))
    }).pipe(Stream.unwrap)
  }

  /** Gives the files that the script wrote as it ended. */
  async close(): Promise<ReadonlyArray<string>> {
    const host = await this.host?.catch(() => undefined)
    await host?.close()
    return host?.fileUse.take().written ?? []
  }

  private recalled<W extends Work>(work: W, loop: string, place: number): W {
    return {
      ...this.hosted(work),
      input: { ...work.input, turn: { loop, place } },
      places() {
        throw fileError("The cache", "changed while it was being read. Start the run again.")
      },
    }
  }

  private live<W extends Work>(work: W, place: number): W {
    const { script, files, functionName, timeoutSeconds } = this.user
    return {
      ...work,
      input: { ...work.input, turn: { loop: this.id, place } },
      onThisThread: true,
      places: async (key, workspace) => {
        this.host ??= Host.start(script, files, { functionName, timeoutSeconds }).catch(asRunError)
        return this.hosted(work, await this.host).places(key, workspace)
      },
    }
  }
}
