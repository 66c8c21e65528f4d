import type { Schema } from "@cfworker/json-schema"
import { isObject } from "@trajmill/io/json/values"

/** A step applies one schema to one value. Past these, as with a recursive `anyOf`, a call is `arguments-unchecked`. */
export const SCHEMA_LIMITS = { stepsPerRow: 10_000, stepsPerCharacter: 4, locationCharacters: 1500 } as const

const ITEMS_PER_STEP = 16

const sizeOf = (value: unknown): number =>
  typeof value === "string" || Array.isArray(value) ? value.length : isObject(value) ? Object.keys(value).length : 0

const textSizeOf = (value: unknown) => (value === undefined ? 0 : JSON.stringify(value).length)

/** What the validator may go through to apply one schema to one value, apart from the schemas within it. */
function itemsRead(value: unknown, schema: Schema): number {
  const lists = sizeOf(schema.properties) + sizeOf(schema.required) + sizeOf(schema.type)
  const dependents =
    sizeOf(schema.dependentSchemas) + textSizeOf(schema.dependentRequired) + textSizeOf(schema.dependencies)
  const comparisons = (textSizeOf(schema.enum) + textSizeOf(schema.const)) * (isObject(value) ? 1 + sizeOf(value) : 1)
  const pairs = schema.uniqueItems && Array.isArray(value) ? value.length * textSizeOf(value) : 0
  return sizeOf(value) + lists + dependents + comparisons + pairs
}

/**
 * The work that checking a row's calls may take, which grows only as the row does. It counts steps, since a clock would
 * give other findings on another machine.
 */
export class SchemaBudget {
  private left: number

  constructor(characters: number) {
    this.left = SCHEMA_LIMITS.stepsPerRow + SCHEMA_LIMITS.stepsPerCharacter * characters
  }

  get isSpent(): boolean {
    return this.left < 0
  }

  /** Throws to end the check. `location` is the way that it has taken through the schema. */
  readonly spend = (value: unknown, schema: unknown, location: string): void => {
    this.left -= 1 + (isObject(schema) ? itemsRead(value, schema) / ITEMS_PER_STEP : 0)
    // The stack's own limit differs from thread to thread, so it must not be what ends a deep check.
    if (location.length > SCHEMA_LIMITS.locationCharacters) this.left = -1
    if (this.isSpent) throw new RangeError("over budget")
  }
}
