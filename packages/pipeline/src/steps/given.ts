import { isObject } from "@trajmill/io/json/values"
import type { PlainFileInput, PlainRow, PlainRowInput } from "@trajmill/model/plain"
import * as Schema from "effect/Schema"
import { listOf } from "../values/values.ts"

// Steps as users give them.

export interface StepMedia {
  /** The bytes of an image, a video or a frame of the row. Nothing is read unless this is called. */
  read(part: PlainFileInput): Promise<Uint8Array>
}

/** Gives the row as it should be, several rows in its place, or the reason for leaving it out. */
export type StepFunction = (row: PlainRow, media: StepMedia) => StepResult | Promise<StepResult>
export type StepResult = PlainRowInput | Iterable<PlainRowInput> | string

/** A script's or a YAML list's path, an item as a recipe has it, or in the library a function. */
export type GivenStep = string | StepFunction | Readonly<Record<string, unknown>>

const isStep = (given: unknown): given is GivenStep =>
  given !== "" && (typeof given === "string" || typeof given === "function" || isObject(given))

export const GivenSteps = listOf(
  Schema.declare(isStep, { message: () => "must be a file's path, or a step such as { script: fix.py }." }),
)
