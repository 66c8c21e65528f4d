import type { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { keyOf } from "./digest.ts"
import { attempt, type RunError } from "./errors.ts"
import type { Address } from "./files.ts"
import { InputFile, requireUnchanged } from "./input-files.ts"

/**
 * One kind of work that can run on any thread or machine. Running it twice is harmless. Its input, places and output
 * are plain JSON, and the last two may hold `Bytes`.
 */
export interface Task<Input = object, Places = object, Output = unknown> {
  readonly name: string
  /** Raise it when the same input would give another output, so that cached outputs are dropped. */
  readonly version: number
  /** All that decides the output: options, and fingerprints of the content. The cache key follows from it. */
  readonly input: Schema.Schema<Input>
  /** Where that content lies now, and where files go. None of it is part of the cache key. */
  readonly places: Schema.Schema<Places>
  readonly output: Schema.Schema<Output>
  run(given: Input & Places, storages: Storages): Effect.Effect<Output, RunError, Scope.Scope>
  /** The files that must be on the disk before the output is cached. They all lie in one storage. */
  files?(given: Input & Places, output: Output): Iterable<Address>
  /** True for a check, whose output says nothing about a later time. */
  readonly neverCached?: boolean
  /** Its speed is the disk's, so a machine runs only some of its units at once, however many cores it has. */
  readonly isDiskBound?: boolean
  /** Whether this would run code that the user wrote. */
  runsScript?(given: Input & Places): boolean
}

export const defineTask = <Input, Places, Output>(task: Task<Input, Places, Output>) => task

// biome-ignore lint/suspicious/noExplicitAny: schemas are invariant, so no other type covers every task.
export type AnyTask = Task<any, any, any>
export type OutputOf<T extends AnyTask> = T["output"]["Type"]

/** One piece of a task's work, as it is sent to a thread or a machine. */
export const Unit = Schema.Struct({
  task: Schema.String,
  key: Schema.String,
  /** The task's input and places. */
  given: Schema.Object,
  /** The unit fails if one of these has changed since the run found it. */
  inputFiles: Schema.Array(InputFile),
})
export type Unit = typeof Unit.Type

// Printing a schema takes longer than all else that the main thread does for a unit.
const shapes = new WeakMap<Schema.Schema.Any, string>()

/** The output's schema is part of the key, so a cached output always has the shape that its reader expects. */
export function cacheKey(
  { name, version, output }: Pick<AnyTask, "name" | "version" | "output">,
  input: unknown,
): string {
  if (!shapes.has(output)) shapes.set(output, keyOf(String(output.ast)))
  return keyOf(name, version, shapes.get(output), input)
}

/** Does a unit's work on this thread. Every executor ends here. */
export const runUnit = (task: AnyTask, { given, inputFiles }: Unit, storages: Storages) =>
  Effect.scoped(task.run(given, storages)).pipe(
    Effect.exit,
    // After a failure too, since a file that changes under its reader looks damaged.
    Effect.tap(() => attempt(() => requireUnchanged(storages, inputFiles))),
    Effect.flatten,
  )

const conforming = (schema: Schema.Schema.AnyNoContext, value: unknown) =>
  Schema.validateSync(schema, { onExcessProperty: "error" })(value)

// Two threads of one process trust each other, since checking would take longer than most tasks do.
export const checkGiven = (task: AnyTask, given: unknown) => conforming(Schema.extend(task.input, task.places), given)
export const checkOutput = (task: AnyTask, output: unknown) => conforming(task.output, output)
