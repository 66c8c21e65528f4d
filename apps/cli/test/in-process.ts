import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { convert } from "@trajmill/pipeline/convert"
import { ConvertOptions, EXPORT_OPTIONS, INGEST_OPTIONS, ValidateOptions } from "@trajmill/pipeline/options/options"
import { validate } from "@trajmill/pipeline/validate"
import { Command } from "commander"
import * as Effect from "effect/Effect"
import { expect } from "vitest"
import { addFlags, decodeFlags } from "../src/commands/flags.ts"
import { scratch } from "./helpers.ts"

const OPTIONS = { ...INGEST_OPTIONS, ...EXPORT_OPTIONS }

/** A command line of `convert` or `validate`, parsed as the executable does and run on this thread, which is quicker. */
function running([name, ...words]) {
  const command = addFlags(new Command().exitOverride().argument("<SOURCE...>").option("--out <DIR>"), "", OPTIONS)
  const flags = { ...command.parse(words, { from: "user" }).opts(), sources: command.args }
  const [schema, act] = name === "convert" ? [ConvertOptions, convert] : [ValidateOptions, validate]
  return Effect.provide(Effect.flatMap(decodeFlags(schema, OPTIONS, flags), act), inline(new Storages()))
}

export const reportOf = (words) => Effect.runPromise(running(words))
export const failureOf = (words) => Effect.runPromise(Effect.flip(running(words)))

/** Converts into a new folder, and gives the folder. */
export async function converted(sources, ...flags) {
  const out = scratch()
  await reportOf(["convert", ...[sources].flat(), "--out", out, ...flags])
  return out
}

/** The message of a conversion that must be refused as wrong usage. */
export async function refusal(sources, ...flags) {
  const { _tag, message } = await failureOf(["convert", ...[sources].flat(), "--out", scratch(), ...flags])
  expect(_tag, message).toBe("UsageError")
  return message
}
