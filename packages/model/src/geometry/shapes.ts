import type { Json, JsonObject } from "../plain.ts"
import { isJsonObject, objectIn } from "../plain-calls.ts"
import { axisOf, extentsAmong, type Meaning, meaningOf } from "./argument-names.ts"
import type { Shape } from "./convention.ts"
import { keyedGroups } from "./keyed.ts"

// Finds the coordinates in a call's arguments. A list of two or four numbers is taken for some unless its name says
// otherwise, since a box that goes unnoticed stays on its old scale, and nothing would show it.

const LINE = /(?<!out)line|segment|arrow/i
const POINTS = /point|poly|vertices|path|coordinates/i

/** A length counts only where its schema says which side of the image it is a share of. */
export function lengthTypeOf(schema: JsonObject): Shape["type"] | undefined {
  const side = /\b(min|max)\s*\(\s*w(?:idth)?\s*,\s*h/i.exec(String(schema.description))?.[1]
  return (side && `${side.toLowerCase() as "min" | "max"}-length`) || undefined
}

export const NUMBER = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)`
const NUMBERS = new RegExp(NUMBER, "g")
const ONE_NUMBER = new RegExp(`^ *${NUMBER} *$`)
/** How a list that is written as a string can begin. Most strings are paths or code, and do not. */
const OPENS_A_LIST = /^\s*[\d.,;()[\]{<-]/
const TAGS = /<\|?\/?[a-z_]+\|?>/gi

const isOnlyWords = (value: Json): boolean => typeof value === "string" && !OPENS_A_LIST.test(value)

const numberIn = (value: Json | undefined) =>
  typeof value === "number" ? value : typeof value === "string" && ONE_NUMBER.test(value) ? Number(value) : undefined
const likeOld = (old: Json | undefined, value: number) =>
  numberIn(old) === value ? (old as Json) : typeof old === "string" ? String(value) : value

const numbersIn = (value: Json | undefined): number[] | undefined => {
  const numbers = Array.isArray(value) ? value.map(numberIn) : []
  return numbers.length > 0 && numbers.every((one) => one !== undefined) ? numbers : undefined
}

export interface ShapeVisitor {
  /** Whether numbers under this argument, whose name has no word for a place, may be coordinates. */
  mayBeShape(argument: string, soundsOtherwise: boolean): boolean
  /** Gives the shape's new numbers. `names` are the call's arguments that hold it. */
  visit(shape: Shape, names: ReadonlyArray<string>): ReadonlyArray<number>
}

/** Where a value lies: in which argument, under which name, and with what schema. */
interface Place {
  readonly argument?: string
  readonly name: string
  readonly schema: JsonObject
}

const memberOf = (place: Place, name: string): Place => ({
  argument: place.argument ?? name,
  name,
  schema: objectIn(objectIn(place.schema.properties)[name]),
})

class ShapeMapper {
  /** The types of the shapes that have been visited. */
  private readonly visited: Shape["type"][] = []

  constructor(private readonly visitor: ShapeVisitor) {}

  map(value: Json, place: Place): Json {
    const number = numberIn(value)
    if (number !== undefined) return likeOld(value, this.number(number, place))
    if (typeof value === "string") return isOnlyWords(value) ? value : this.text(value, place)
    if (isJsonObject(value)) return this.members(value, place)
    if (!Array.isArray(value)) return value
    const at = numbersIn(value)
    if (at) return this.numbers(at, place).map((one, index) => likeOld(value[index], one))
    const isTwoCorners = value.length === 2 && value.every((corner) => numbersIn(corner)?.length === 2)
    if (isTwoCorners && /box|crop|region|rect/i.test(place.name)) {
      const moved = this.numbers(numbersIn(value.flat()) as number[], place)
      return (value as Json[][]).map((corner, row) =>
        corner.map((old, column) => likeOld(old, moved[2 * row + column] as number)),
      )
    }
    return value.map((item) => this.map(item, { ...place, schema: objectIn(place.schema.items) }))
  }

  private visit(shape: Shape, { argument }: Place, names: ReadonlyArray<string> = []): ReadonlyArray<number> {
    this.visited.push(shape.type)
    return this.visitor.visit(shape, argument === undefined ? names : [argument])
  }

  private mayBeShape(argument: string, meaning: Meaning): boolean {
    return meaning === "place" || this.visitor.mayBeShape(argument, meaning === "other")
  }

  private number(value: number, place: Place): number {
    const type = lengthTypeOf(place.schema) ?? this.typeOfSingle(place)
    return type ? (this.visit({ type, at: [value] }, place)[0] as number) : value
  }

  /** A number that the user calls a coordinate, and whose name gives no axis, can only be scaled as a length. */
  private typeOfSingle({ argument = "", name }: Place): Shape["type"] | undefined {
    const axis = axisOf(name)
    if (axis) return this.mayBeShape(argument, "unclear") ? axis : undefined
    return argument === name && this.mayBeShape(argument, "other") ? "length" : undefined
  }

  private numbers(at: ReadonlyArray<number>, place: Place): ReadonlyArray<number> {
    const { argument = "", name, schema } = place
    const axis = axisOf(name)
    if (axis) return this.mayBeShape(argument, "unclear") ? this.visit({ type: axis, at }, place) : at
    const meaning = meaningOf(name, schema)
    if (!this.mayBeShape(argument, meaning)) return at
    const isUnclear = meaning === "unclear"
    if (at.length === 2) return this.visit({ type: "point", at, isUnclear }, place)
    if (at.length === 4) return this.visit({ type: LINE.test(name) ? "line" : "box", at, isUnclear }, place)
    if (at.length === 3 && /circle/i.test(name)) {
      const centre = this.visit({ type: "point", at: at.slice(0, 2) }, place)
      return [...centre, ...this.visit({ type: "length", at: at.slice(2) }, place)]
    }
    // SAM's points have a label after them.
    if (at.length === 3 && /point/i.test(name) && [0, 1].includes(at[2] as number))
      return [...this.numbers(at.slice(0, 2), place), ...at.slice(2)]
    // A detector's box has its score, and perhaps its class, after it.
    const isScored = /box/i.test(name) && meaning === "place" && [5, 6].includes(at.length)
    if (isScored) return [...this.numbers(at.slice(0, 4), place), ...at.slice(4)]
    const isPolygon = at.length > 4 && at.length % 2 === 0 && (meaning === "place" || POINTS.test(name))
    return isPolygon ? this.visit({ type: "point", at }, place) : at
  }

  /** A list that was written as a string keeps its brackets, tags and spaces. */
  private text(text: string, place: Place): string {
    const bare = text.replace(TAGS, "(").trim()
    if (/^[[{]/.test(bare) && bare.includes('"')) return this.json(text, place)
    if (!/^[\s\d.,;()[\]-]+$/.test(bare) || /[\d.]-|\.\d*\./.test(bare)) return text
    if (!/^[[(]/.test(bare) && meaningOf(place.name, place.schema) !== "place" && !axisOf(place.name)) return text
    const numbersOf = (piece: string) => (piece.match(NUMBERS) ?? []).map(Number)
    const all = numbersOf(bare)
    const isOne = all.length <= 4 && !(all.length === 4 && POINTS.test(place.name) && /[\])].*\d/.test(bare))
    const lists = isOne ? [all] : bare.split(/[\]);]/).map(numbersOf)
    const moved = lists.flatMap((at) => this.numbers(at, place)).values()
    return text.replace(NUMBERS, (old) => String(likeOld(old, moved.next().value as number)))
  }

  private json(text: string, place: Place): string {
    let value: Json
    try {
      value = JSON.parse(text)
    } catch {
      return text
    }
    const mapped = JSON.stringify(this.map(value, place))
    return mapped === JSON.stringify(value) ? text : mapped
  }

  /** The new values of the members that each hold one number of a shape. */
  private keyed(object: JsonObject, place: Place): Map<string, Json> {
    const moved = new Map<string, Json>()
    const scalars = Object.keys(object).filter((key) => numberIn(object[key]) !== undefined)
    for (const { names, hasSides, meaning } of keyedGroups(scalars)) {
      const [first = ""] = names
      const isNested = place.argument !== undefined
      const said = meaning === "unclear" && isNested ? meaningOf(place.name, {}) : meaning
      const given = names.map((name) => numberIn(object[name]) as number)
      const at = given.map((value, index) => value + ((hasSides && given[index - 2]) || 0))
      const isLine = LINE.test(place.name) || /start|from/i.test(first)
      const shape: Shape = { type: at.length === 2 ? "point" : isLine ? "line" : "box", at, isKeyed: true }
      const corners = this.mayBeShape(place.argument ?? first, said) ? this.visit(shape, place, names) : at
      for (const [index, name] of names.entries()) {
        const value = (corners[index] as number) - ((hasSides && corners[index - 2]) || 0)
        // Subtracting fractions leaves noise in the last digits.
        moved.set(name, corners === at ? (object[name] as Json) : likeOld(object[name], Number(value.toFixed(6))))
      }
    }
    return moved
  }

  /** The new values of two members that give a box by its spans, as `x_range` and `y_range` do. */
  private spans(object: JsonObject, place: Place): Map<string, Json> {
    const spansOn = (axis: "x" | "y"): string[] =>
      Object.keys(object).filter((name) => numbersIn(object[name])?.length === 2 && axisOf(name) === axis)
    const [xName, ...otherXs] = spansOn("x")
    const [yName, ...otherYs] = spansOn("y")
    if (xName === undefined || yName === undefined || otherXs.length + otherYs.length > 0) return new Map()
    if (!this.mayBeShape(place.argument ?? xName, "unclear")) return new Map()
    const [x1, x2] = numbersIn(object[xName]) as [number, number]
    const [y1, y2] = numbersIn(object[yName]) as [number, number]
    const corners = this.visit({ type: "box", at: [x1, y1, x2, y2], isKeyed: true }, place, [xName, yName])
    const along = (name: string, axis: number): Json =>
      (object[name] as Json[]).map((old, end) => likeOld(old, corners[2 * end + axis] as number))
    return new Map([
      [xName, along(xName, 0)],
      [yName, along(yName, 1)],
    ])
  }

  /** A radius, a side, or a width and a height in one list. */
  private extent(value: Json, type: "length" | "x" | "y", place: Place): Json {
    const number = numberIn(value)
    if (number !== undefined)
      return likeOld(value, this.visit({ type, at: [number], isExtent: true }, place)[0] as number)
    const sides = numbersIn(value)
    if (sides?.length !== 2) return value
    return (["x", "y"] as const).map((axis, at) => this.extent((value as Json[])[at] as Json, axis, place))
  }

  private members(object: JsonObject, place: Place): JsonObject {
    if (Object.values(object).every(isOnlyWords)) return object
    const start = this.visited.length
    const moved = new Map([...this.keyed(object, place), ...this.spans(object, place)])
    const others = Object.keys(object).filter((name) => !moved.has(name))
    const extents = extentsAmong(others.filter((name) => !lengthTypeOf(memberOf(place, name).schema)))
    for (const name of others.filter((one) => !extents.has(one)))
      moved.set(name, this.map(object[name] as Json, memberOf(place, name)))
    // Beside a box, a radius is that of a blur or a corner, and a size is that of the result.
    const shapes = this.visited.slice(start)
    const isAroundPoint = shapes.includes("point") && !shapes.includes("box")
    for (const [name, type] of extents) {
      const value = object[name] as Json
      const member = memberOf(place, name)
      moved.set(name, isAroundPoint ? this.extent(value, type, member) : this.map(value, member))
    }
    return Object.fromEntries(Object.keys(object).map((name) => [name, moved.get(name) as Json]))
  }
}

/** A call's arguments with each shape's numbers as the visitor gives them. `tool` is its name, and `schema` their schema. */
export const mapShapes = (given: JsonObject, tool: string, schema: JsonObject, visitor: ShapeVisitor): JsonObject =>
  new ShapeMapper(visitor).map(given, { name: tool, schema }) as JsonObject
