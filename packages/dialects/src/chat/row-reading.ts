import { asTemplatesPrint, elementTexts, memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, printJson, printTyped } from "@trajmill/io/json/values"
import { BadRow, type Problem } from "@trajmill/model/finding"
import type { SlotKind } from "../conversation/slots.ts"
import type { MediaItem } from "../conversation/unify.ts"
import type { FiledRecord } from "../dialect.ts"
import { Fields } from "../fields.ts"
import { MAPPED_FIELDS, type MappedField, type Mapping, type Misreading } from "../mapping.ts"

/** A value in a record, as the key of an object. */
export interface Member {
  readonly owner: Fields
  readonly key: string
  readonly value: unknown
  /** Its place, for messages. */
  readonly path: string
}

export function memberAt(owner: Fields, path: string): Member | undefined {
  let fields: Fields | undefined = owner
  let rest = path
  while (fields && !Object.hasOwn(fields.values, rest) && rest.includes(".")) {
    fields = fields.inner(rest.slice(0, rest.indexOf(".")))
    rest = rest.slice(rest.indexOf(".") + 1)
  }
  const value = fields && Object.hasOwn(fields.values, rest) ? fields.values[rest] : null
  return fields && value !== null && value !== undefined ? { owner: fields, key: rest, value, path } : undefined
}

/** An object's JSON without the member at a path, or undefined if nothing is left. */
function without(json: string, path: string): string | undefined {
  if (!json.startsWith("{")) return json
  const members = memberTexts(json)
  const [first = "", ...rest] = members.has(path) ? [path] : path.split(".")
  const inner = members.get(first)
  const left = rest.length > 0 && inner !== undefined ? without(inner, rest.join(".")) : undefined
  if (left === undefined) members.delete(first)
  else members.set(first, left)
  return members.size > 0 ? objectText(members) : undefined
}

export const ATTACHMENT = "attachment://"

/** A record that is being read. It knows which of its keys have been understood. */
export class RowReading {
  readonly fields: Fields
  readonly values: Readonly<Record<string, unknown>>
  /** Media that is written inside the turns. */
  readonly inline: MediaItem[] = []
  /** Media that single turns list, for tags in their text. */
  readonly listedInTurns: Record<SlotKind, MediaItem[]> = { image: [], video: [] }
  /** Tool schemas that a turn has. */
  toolsInTurn: string | undefined
  takenKeys: Record<string, string> | undefined
  readonly problems: Problem[] = []
  readonly isTyped: boolean
  private readonly known: string[] = []
  private nested: string[] | undefined

  constructor(
    readonly record: FiledRecord,
    readonly mapping: Mapping = {},
  ) {
    const { value, text } = record
    this.isTyped = record.isTyped ?? false
    const print = this.isTyped ? printTyped : printJson
    if (isObject(value)) this.fields = new Fields(value, () => text, print)
    else if (Array.isArray(value))
      this.fields = new Fields({ messages: value }, () => text && `{"messages":${text}}`, print)
    else throw new BadRow("row-shape", "The row is neither a JSON object nor a list of turns.")
    this.values = this.fields.values
  }

  /** What the mapping names for a field, or else the first of the usual keys that `fits`. Neither is taken yet. */
  find(field: MappedField, usual: ReadonlyArray<string>, fits?: (value: unknown) => boolean): Member | undefined {
    const mapped = this.mapping[field]
    if (mapped !== undefined) return mapped === null ? undefined : memberAt(this.fields, mapped)
    for (const key of usual) {
      const value = this.values[key]
      if (value !== undefined && value !== null && (fits?.(value) ?? true))
        return { owner: this.fields, key, value, path: key }
    }
    return undefined
  }

  take(field: MappedField, usual: ReadonlyArray<string>, fits?: (value: unknown) => boolean): Member | undefined {
    const member = this.find(field, usual, fits)
    if (!member) return undefined
    this.pass(member.path)
    const { key, path } = member
    const saysSo =
      field === "messages"
        ? key !== "texts"
        : field.startsWith(key) && field !== "question" && field !== "answer" && field !== "response"
    if (!saysSo || this.mapping[field]) this.note(path, field)
    return member
  }

  /** Marks keys, or paths to members within them, as understood. */
  pass(...paths: string[]): void {
    for (const path of paths) {
      if (!path.includes(".") || Object.hasOwn(this.values, path)) this.known.push(path)
      else this.nested = [...(this.nested ?? []), path]
    }
  }

  note(key: string, meaning: string): void {
    this.takenKeys ??= {}
    this.takenKeys[key] = meaning
  }

  /** Inspect's logs keep images and long texts under `attachments`, and name each in its place. */
  resolved(text: string): string {
    const { attachments } = this.values
    const held = text.startsWith(ATTACHMENT) && isObject(attachments) && attachments[text.slice(ATTACHMENT.length)]
    return typeof held === "string" ? held : text
  }

  /** Whether the mapping gives a key, or something within it, a meaning. */
  isMapped(key: string): boolean {
    return MAPPED_FIELDS.some((field) => `${this.mapping[field]}.`.startsWith(`${key}.`))
  }

  accepts(code: Misreading): boolean {
    return this.mapping.accept?.includes(code) ?? false
  }

  /** Rejects the row as misread, unless the mapping says that such rows are meant. */
  objectTo(code: Misreading, problem: string, field: string): void {
    if (this.accepts(code) || this.problems.some((earlier) => earlier.code === code)) return
    this.problems.push({ code, message: problem, field })
  }

  /** The keys that nothing took, as one JSON object. */
  get others(): string | null {
    let others = this.fields.others(this.known) ?? undefined
    for (const path of this.nested ?? []) others = others && without(others, path)
    return others ?? null
  }
}

/** The objects of a list. Their text is looked up only if it is asked for, which is rare. */
export function memberFields(fields: Fields, key: string): Fields[] {
  const list = fields.inner(key)
  if (!list) return []
  if (!Array.isArray(list.values)) return [list]
  return list.values.map((value, index) => {
    // Arrow's JSON type holds each object as text.
    const entry = isObject(value) ? new Fields(value, () => list.json(String(index))) : list.inner(String(index))
    if (entry && isObject(entry.values)) return entry
    throw new BadRow("row-shape", `Entry ${index + 1} of "${key}" is not an object.`, `${key}[${index}]`)
  })
}

/**
 * JSON that the file has as a value, and not as text that a model wrote. Its indents and escapes are the file's, and a
 * typed file pads each record with the keys of the others. None of that may be trained on.
 */
export function structuredJson(fields: Fields, key: string, isTyped: boolean): string {
  const json = fields.json(key)
  if (isTyped) return withoutNulls(json)
  return /[\r\n]|\\u/.test(json) ? asTemplatesPrint(json) : json
}

function withoutNulls(json: string): string {
  if (!json.includes("null")) return json
  if (json[0] === "[") return `[${elementTexts(json).map(withoutNulls)}]`
  if (json[0] !== "{") return json
  return objectText(
    [...memberTexts(json)].flatMap(([key, value]) => (value === "null" ? [] : [[key, withoutNulls(value)] as const])),
  )
}
