import { resolve } from "node:path"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import type { PlainRow } from "@trajmill/model/plain"
import { callFunction } from "@trajmill/scripts/answer"
import type { Host } from "@trajmill/scripts/host"
import * as Schema from "effect/Schema"
import { readText } from "../values/text-files.ts"
import type { StepFunction, StepMedia, StepResult } from "./given.ts"

/** One kind of step, as a recipe names it. */
export interface StepKind<Entry = unknown, Settings = unknown, Code = unknown> {
  readonly name: string
  /** Raise it when the same row and settings would give another result, so that cached rows are changed again. */
  readonly version: number
  /** An item of a recipe's `transform`, which has `name` as a key. */
  // biome-ignore lint/suspicious/noExplicitAny: each kind has its own spelling.
  readonly entry: Schema.Schema<Entry, any>
  /** Reads the files that an entry names, once for a run. Their paths start from `folder`. */
  load(entry: Entry, folder: string): Promise<{ label: string; settings: Settings; code?: Code }>
  /** Called on the thread that changes the rows. */
  open(settings: Settings, code: Code): Promise<Host>
}

/** A step that is ready to run. */
export const Step = Schema.Struct({
  kind: Schema.String,
  version: Schema.Number,
  /** What messages call it. */
  label: Schema.String,
  /** All that decides what it does. Rows are cached by this, and the manifest records it. */
  settings: Schema.Unknown,
  /** What it runs from, if the user wrote it. */
  code: Schema.optional(Schema.Unknown),
})
export type Step = typeof Step.Type

/** Calls a function on this thread, as a script would be called. */
export const hostOf = (step: StepFunction): Host => {
  const inTurn = oneAtATime()
  return {
    numbers: "doubles",
    call: (json, _, readMedia) => inTurn(() => callFunction(step, json, readMedia)),
    requireUnchanged: async () => {},
    otherImports: () => [],
  }
}

interface BuiltIn<Options, Settings> {
  readonly name: string
  readonly version: number
  /** One line, for editors that show the recipe's schema. */
  readonly help: string
  /** What a recipe gives after the name. */
  // biome-ignore lint/suspicious/noExplicitAny: each step has its own spelling.
  readonly options: Schema.Schema<Options, any>
  /** Replaces the names of files with their text. The result must be JSON. Without it, the options are the settings. */
  load?(options: Options, readText: (path: string) => Promise<string>): Promise<Settings>
  transform(row: PlainRow, settings: Settings, media: StepMedia): StepResult | Promise<StepResult>
}

/** A step that comes with trajmill. It takes and gives a plain row, as a script does. */
export const defineStep = <Options, Settings = Options>(
  step: BuiltIn<Options, Settings>,
): StepKind<Readonly<Record<string, Options>>, Settings> => ({
  name: step.name,
  version: step.version,
  entry: Schema.Struct({ [step.name]: step.options }).annotations({ description: step.help }),
  async load(entry, folder) {
    const options = entry[step.name] as Options
    const settings = step.load ? await step.load(options, (path) => readText(resolve(folder, path))) : options
    return { label: step.name, settings: settings as Settings }
  },
  open: async (settings) => hostOf((row, media) => step.transform(row, settings, media)),
})
