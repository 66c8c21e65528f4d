import type { Storages } from "@trajmill/io/open/storages"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { Cache } from "./cache.ts"
import type { RunError } from "./errors.ts"
import type { AnyTask, Unit } from "./task.ts"

export interface Ran {
  readonly output: unknown
  /** The parcel of `{ output }`, if that is how it came. It is cached without being printed again. */
  readonly receipt?: Uint8Array
}

/** Runs units somewhere: on this thread, on a pool of threads, or on a cluster. */
export class Executor extends Context.Tag("trajmill/Executor")<
  Executor,
  {
    /** How many units are worth giving it at once. */
    readonly lanes: number
    /** The receipt belongs in `workspace`. */
    run(task: AnyTask, unit: Unit, workspace: Cache): Effect.Effect<Ran, RunError>
  }
>() {}

export class StorageAccess extends Context.Tag("trajmill/StorageAccess")<StorageAccess, Storages>() {}

export interface ProgressReport {
  readonly step: string
  /** What is at work within that, such as the recipe's steps. */
  readonly detail?: string
  /** What `done` and `total` count, if not bytes. */
  readonly unit?: "rows"
  readonly done: number
  readonly total: number
  /** The part of `done` that took no time, and so says nothing of the pace. */
  readonly free?: number
}

export class Progress extends Context.Reference<Progress>()("trajmill/Progress", {
  defaultValue: (): ((report: ProgressReport) => void) => () => {},
}) {}

/** Tells the user something that is neither a result nor an error, such as what the run is waiting for. */
export class Notice extends Context.Reference<Notice>()("trajmill/Notice", {
  defaultValue: (): ((message: string) => void) => () => {},
}) {}
