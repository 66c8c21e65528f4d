import { Damage } from "@trajmill/io/errors"
import { elementTexts, memberTexts } from "@trajmill/io/json/text"
import { isObject, parseJson } from "@trajmill/io/json/values"
import { BadRow, type FindingCode, quote } from "@trajmill/model/finding"
import { JsonSource } from "@trajmill/model/plain"

/** Where a plain row came from. */
export interface Origin {
  /** The row as JSON, or else a way to print any value of it. */
  readonly written: string | ((value: unknown, place: { readonly field: string }) => string)
  /** What `{"$bytes": N}` stands for. */
  readonly blobs?: ReadonlyArray<Uint8Array>
  /** A typed file may hold any object or list as its JSON text. */
  readonly typed?: boolean
}

/** Runs `read`, with damaged JSON as the fault of the row. */
export function asRowFault<A>(read: () => A, field?: string): A {
  try {
    return read()
  } catch (cause) {
    if (!(cause instanceof Damage)) throw cause
    throw new BadRow(cause.code, field ? `${field}: ${cause.message}` : cause.message, field)
  }
}

function describe(value: unknown): string {
  if (value === undefined || value === null) return "is missing"
  if (typeof value === "string") return `is ${quote(value).toWellFormed()}`
  return `is ${Array.isArray(value) ? "a list" : typeof value === "object" ? "an object" : String(value)}`
}

/** A value in a plain row, not yet checked. It knows its place, and its text is looked up only if it is asked for. */
export class Given {
  private texts: Map<string, string> | string[] | undefined

  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    /** Its key or index in `parent`. Without a parent, all of its `field`. */
    private readonly step: string | number = "",
    private readonly parent?: Given,
  ) {}

  /** Its path in the row. It is put together only for a message, since that would cost more than all the checks. */
  get field(): string {
    const { parent, step } = this
    if (!parent) return String(step)
    const above = parent.field
    if (typeof step === "number") return `${above}[${step}]`
    return above ? `${above}.${step}` : step
  }

  /** Null counts as absent, because a typed file gives every object every key. */
  get isAbsent(): boolean {
    return this.value === undefined || this.value === null
  }

  get json(): string {
    const { parent, step, origin } = this
    if (typeof origin.written !== "string") return origin.written(this.value, this)
    if (!parent) return origin.written
    parent.texts ??= typeof step === "number" ? elementTexts(parent.json) : memberTexts(parent.json)
    return (Array.isArray(parent.texts) ? parent.texts[step as number] : parent.texts.get(step as string)) ?? "null"
  }

  /** The text of a value that the row keeps as JSON. */
  get storedJson(): string {
    const { json } = this
    if (!this.origin.blobs?.length || !/\{\s*"\$bytes"\s*:/.test(json)) return json
    throw this.fault("holds bytes, which only an image or a video can")
  }

  /** The value itself, if it was handed over as JSON text. */
  unpacked(): Given {
    const { value, origin } = this
    if (value instanceof JsonSource) return asRowFault(() => this.parsed(value.text), this.field)
    if (!origin.typed || typeof value !== "string" || !/^\s*[[{]/.test(value)) return this
    try {
      return this.parsed(value)
    } catch {
      return this
    }
  }

  private parsed(text: string): Given {
    return new Given(parseJson(text), { written: text.trim() }, this.field)
  }

  fault(problem: string, code: FindingCode = "row-shape"): BadRow {
    return new BadRow(code, `${this.field || "The row"} ${problem}.`, this.field || undefined)
  }

  mustBe(expected: string, code?: FindingCode): BadRow {
    return this.fault(`must be ${expected}, but ${describe(this.value)}`, code)
  }

  object(code?: FindingCode): Given {
    const given = this.unpacked()
    if (isObject(given.value)) return given
    throw this.mustBe("an object", code)
  }

  get keys(): string[] {
    const members = this.value as Record<string, unknown>
    return Object.keys(members).filter((key) => members[key] !== undefined)
  }

  at(key: string): Given {
    const value = (this.value as Record<string, unknown>)[key]
    return new Given(value, this.origin, key, this)
  }

  /** Undefined if that member is absent, for use with `?.`. */
  optional(key: string): Given | undefined {
    const value = (this.value as Record<string, unknown>)[key]
    return value === undefined || value === null ? undefined : new Given(value, this.origin, key, this)
  }

  requireOnly(known: ReadonlyArray<string>, code?: FindingCode): void {
    const members = this.value as Record<string, unknown>
    for (const key in members) {
      if (members[key] === undefined || members[key] === null || known.includes(key)) continue
      throw this.fault(`has the unknown key ${quote(key)}; its keys are ${known.join(", ")}`, code)
    }
  }

  list(expected = "a list", code?: FindingCode): Given[] {
    const given = this.unpacked()
    if (!Array.isArray(given.value)) throw this.mustBe(expected, code)
    const entries: Given[] = []
    for (const value of given.value) entries.push(new Given(value, given.origin, entries.length, given))
    return entries
  }

  string(code?: FindingCode): string {
    if (typeof this.value === "string") return this.value
    throw this.mustBe("a string", code)
  }

  boolean(): boolean {
    if (typeof this.value === "boolean") return this.value
    throw this.mustBe("true or false")
  }

  number(expected = "a number", holds: (value: number) => boolean = Number.isFinite, code?: FindingCode): number {
    const value = typeof this.value === "bigint" ? Number(this.value) : this.value
    if (typeof value === "number" && holds(value)) return value
    throw this.mustBe(expected, code)
  }

  integer(least: number, code?: FindingCode): number {
    return this.number(`an integer from ${least}`, (value) => Number.isSafeInteger(value) && value >= least, code)
  }

  oneOf<const A extends string>(choices: ReadonlyArray<A>, code?: FindingCode): A {
    if (choices.includes(this.value as A)) return this.value as A
    throw this.mustBe(`one of ${choices.join(", ")}`, code)
  }
}
