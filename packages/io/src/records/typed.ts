import { Damage } from "../errors.ts"
import { inspectValue } from "../json/values.ts"
import type { SourceRecord } from "./container.ts"

/** A record from a typed file, under the same checks as one from JSON. */
export function typedRecord(value: unknown): SourceRecord {
  try {
    inspectValue(value)
    return { value }
  } catch (cause) {
    if (cause instanceof Damage) return { value: undefined, damage: cause }
    throw cause
  }
}
