import type { Message, ToolCall } from "@trajmill/model/trajectory"
import type { ShownRow } from "../api.ts"

// A box in the wrong place is worse than none, so nothing here guesses an image or a scale.

export interface Shape {
  readonly type: "box" | "line" | "point"
  readonly at: ReadonlyArray<number>
}

/** The coordinate of the right and the bottom edge. */
export type Scale = number | "pixels"

export type Marking =
  | { readonly media: number; readonly scale: Scale; readonly shapes: ReadonlyArray<Shape> }
  | { readonly unknown: "image" | "scale" }

type Json = Readonly<Record<string, unknown>>
const objectOf = (value: unknown) => (typeof value === "object" && value !== null ? (value as Json) : {})
const textOf = (value: unknown) => (typeof value === "string" ? value : "")

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Models also write an array or an object as a string. */
const unquoted = (value: unknown) => (typeof value === "string" ? parsed(value) : value)

/** Each tool's schema by its name, wrapped or not. */
export function schemasOf(tools: string | null): Map<string, Json> {
  const listed = parsed(tools ?? "[]")
  const schemas = (Array.isArray(listed) ? listed : []).map((tool) => objectOf(objectOf(tool).function ?? tool))
  return new Map(schemas.map((schema) => [textOf(schema.name), schema]))
}

const SHAPE_NAMES = [
  ["box", 4, /box|crop|region|rect|area|roi/i],
  ["line", 4, /line/i],
  ["point", 2, /point|coord|position|cent(er|re)/i],
] as const

function shapesOf(name: string, value: unknown): Shape[] {
  const given = unquoted(value)
  if (!Array.isArray(given)) return []
  return (Array.isArray(given[0]) ? given : [given]).flatMap((at) => {
    if (!Array.isArray(at) || !at.every(Number.isFinite)) return []
    const [type] = SHAPE_NAMES.find(([, length, names]) => at.length === length && names.test(name)) ?? []
    return type ? [{ type, at }] : []
  })
}

const SCALES = [
  [1000, /\b0\s*(-|–|~|to|,|and)\s*(1000|999)\b/],
  [1, /\b0(\.0)?\s*(-|–|~|to|,|and)\s*1(\.0)?(?![.,]?\d)/],
  ["pixels", /\bpixel (coordinates|space|positions)|\bin (absolute )?pixels\b/i],
] as const

const scaleIn = (description: string) => SCALES.find(([, words]) => words.test(description))?.[0]
/** These dialects fix the scale, and a call of theirs that names no image means the user's. */
const DIALECT_SCALES = new Map<string, Scale>([["openvistool", 1000]])

/** Such as [x, y, width, height], or y before x. */
const OTHER_LAYOUT = /\b[xy]\w*\s*,\s*[xy]\w*\s*,\s*(w|width)\b|[[(]\s*y\w*\s*,\s*x/i
const IMAGE_FILE = /\.(png|jpe?g|gif|webp|bmp|tiff?)$/i
const NAMES_AN_IMAGE = /image|img|frame|source|file|path/i

/** The images that a conversation has shown so far, and the names that it has given them. */
class Gallery {
  readonly inputs: number[] = []
  readonly all: number[] = []
  private readonly named = new Map<string, number>()

  see({ role, parts }: Message) {
    const images = parts.flatMap((part) => (part.type === "image" ? [part.media] : []))
    this.all.push(...images)
    if (role === "user") this.inputs.push(...images)
    const words = parts.flatMap((part) => (part.type === "text" ? part.text.split(/[\s"'`<>()[\],;:]+/) : []))
    const paths = new Set(words.map((word) => word.replace(/\.$/, "")).filter((word) => IMAGE_FILE.test(word)))
    // A result may name its input as well as its output; when it does not, a name may be a file written anew.
    const fresh = [...paths].filter((path) => paths.size === images.length || !this.named.has(path))
    if (fresh.length !== images.length) return
    for (const [index, path] of fresh.entries()) this.named.set(path, images[index] as number)
  }

  /** The image that a call works on. */
  find(given: Json, describe: (name: string) => string, meansInput: boolean): number | undefined {
    const [name, value] =
      Object.entries(given).find(([key, one]) => NAMES_AN_IMAGE.test(key) && typeof one !== "object") ?? []
    if (name === undefined) return this.all.length === 1 || meansInput ? this.inputs[0] : undefined
    if (typeof value === "string") return this.named.get(value)
    const [, first] = /(?:from|at) ([01])\b|\b([01])-(?:based|indexed)/.exec(describe(name))?.filter(Boolean) ?? []
    return first === undefined ? undefined : this.all[Number(value) - Number(first)]
  }
}

function markingOf(call: ToolCall, schema: Json, gallery: Gallery, dialect: string): Marking | undefined {
  const given = objectOf(unquoted(parsed(call.arguments)))
  const purpose = textOf(schema.description)
  const describe = (name: string) =>
    textOf(objectOf(objectOf(objectOf(schema.parameters).properties)[name]).description)
  const drawn = Object.entries(given)
    .map(([name, value]) => ({ name, shapes: shapesOf(name, value) }))
    .filter(({ shapes }) => shapes.length > 0)
  const scales = new Set(
    drawn.map(({ name }) =>
      OTHER_LAYOUT.test(describe(name))
        ? undefined
        : (scaleIn(describe(name)) ?? DIALECT_SCALES.get(dialect) ?? scaleIn(purpose)),
    ),
  )
  if (scales.size === 0) return undefined
  const [scale] = scales
  if (scale === undefined || scales.size > 1) return { unknown: "scale" }
  const onlyInput = gallery.inputs.length === 1 && (DIALECT_SCALES.has(dialect) || /\boriginal image/i.test(purpose))
  const media = gallery.find(given, describe, onlyInput || /\bfirst image/i.test(purpose))
  return media === undefined ? { unknown: "image" } : { media, scale, shapes: drawn.flatMap(({ shapes }) => shapes) }
}

/** For each call of a row, in order, what its arguments mark. Undefined for a call with no coordinates. */
export function markingsOf(row: Pick<ShownRow, "messages" | "tools" | "dialect">): Array<Marking | undefined> {
  const schemas = schemasOf(row.tools)
  const gallery = new Gallery()
  return row.messages.flatMap((message) => {
    gallery.see(message)
    const calls = message.parts.filter((part) => part.type === "tool_call")
    return calls.map((call) => markingOf(call, schemas.get(call.name) ?? {}, gallery, row.dialect))
  })
}
