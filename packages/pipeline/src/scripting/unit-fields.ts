import type { Script, ScriptFiles } from "@trajmill/scripts/common/schemas"
import type { Host } from "@trajmill/scripts/host"
import * as Schema from "effect/Schema"

// What a task that runs a script adds to its input, its places and its output.

/** A script, and how to call it. */
export interface UsersScript {
  readonly script: Script
  readonly files: ScriptFiles
  readonly functionName: string
  readonly timeoutSeconds: number
}

export const SCRIPT_INPUT = {
  /** The unit asks about one of its rows twice, to see whether the script remembers it. */
  probes: Schema.optional(Schema.Boolean),
  /** For a script that runs in order: which run through the rows this is, and the unit's place in it. */
  turn: Schema.optional(Schema.Struct({ loop: Schema.String, place: Schema.Number })),
}

export const SCRIPT_PLACES = {
  hosting: Schema.optional(
    Schema.Struct({
      runId: Schema.String,
      /** The URI of the cache that takes the record of the script's files. */
      workspace: Schema.String,
      /** Stands for the folders from which the script builds its paths. */
      site: Schema.String,
      /** With `turn`: the one host of the loop. */
      host: Schema.optional(Schema.Any as Schema.Schema<Host>),
    }),
  ),
}

const Trace = Schema.Struct({
  /** How the script showed that it remembers rows. The rest of the unit's output then means nothing. */
  remembers: Schema.optional(Schema.String),
  /** The key of the latest record of the files that its process had used. */
  files: Schema.optional(Schema.String),
})
export type Trace = typeof Trace.Type

export const SCRIPT_OUTPUT = { trace: Schema.optional(Trace) }

export type ScriptGiven = Schema.Struct.Type<typeof SCRIPT_INPUT & typeof SCRIPT_PLACES>
