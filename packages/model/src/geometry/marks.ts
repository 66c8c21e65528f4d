import type { JsonObject, PlainImage, PlainTool } from "../plain.ts"
import {
  argumentsOf,
  type Exchange,
  type Exchanges,
  exchangesOf,
  imagesOf,
  objectIn,
  schemasOf,
} from "../plain-calls.ts"
import { type Convention, parseConvention, type Shape } from "./convention.ts"
import { Gallery, type Subject } from "./gallery.ts"
import { mapShapes, type ShapeVisitor } from "./shapes.ts"

/** The coordinates in one argument of a call, or in several that spell one shape, as `x` and `y` do. */
export interface Mark {
  readonly names: ReadonlyArray<string>
  readonly shapes: ReadonlyArray<Shape>
  /** The convention that a step left on the call. */
  readonly recorded?: Convention
}

/** A call, with all that geometry knows of it. */
export interface Scene extends Exchange {
  /** Among the row's calls, from 0. */
  readonly number: number
  readonly tool?: PlainTool
  readonly marks: ReadonlyArray<Mark>
  /** The arguments that only say how far something reaches from one of the marks, as a radius does. */
  readonly extents: ReadonlyArray<Mark>
  readonly subject: Subject
  /** How many images the row has shown by then. */
  readonly shown: number
  /** The one image that came back. */
  readonly returned?: PlainImage
  /** Gives the arguments with new numbers. */
  mapShapes(visit: ShapeVisitor["visit"]): JsonObject
}

const isExtent = ({ shapes }: Mark): boolean => shapes.every((shape) => shape.isExtent)

function returnedImages(exchanges: ReadonlyArray<Exchange>) {
  const returned = new Map<Exchange, PlainImage | undefined>()
  for (const [at, exchange] of exchanges.entries()) {
    if (!exchange.result || returned.has(exchange)) continue
    const [images, sharing] = [imagesOf(exchange.result), exchanges.slice(at, at + (exchange.result.calls ?? 1))]
    for (const [place, one] of sharing.entries())
      returned.set(one, images.length === sharing.length ? images[place] : undefined)
  }
  return returned
}

/** Each call of a row, in order. `isDeclared` is true of an argument that the user says holds coordinates. */
export function scenesOf(row: Exchanges, isDeclared?: (tool: string, argument: string) => boolean): Scene[] {
  const exchanges = exchangesOf(row.messages)
  if (exchanges.length === 0) return []
  const [schemas, returned, gallery] = [schemasOf(row), returnedImages(exchanges), new Gallery()]

  const sceneOf = (exchange: Exchange, number: number): Scene => {
    const { call } = exchange
    const [tool, given, shown] = [schemas.get(call.name), argumentsOf(call), gallery.images.length]
    const hasPictures = shown > 0 || gallery.hasVideo
    const recordOf = (argument: string) => parseConvention(String(objectIn(call.coordinates)[argument]))
    const mayBeShape: ShapeVisitor["mayBeShape"] = (argument, soundsOtherwise) =>
      (hasPictures && !soundsOtherwise) ||
      recordOf(argument) !== undefined ||
      (isDeclared?.(call.name, argument) ?? false)
    const map: Scene["mapShapes"] = (visit) =>
      mapShapes(given, call.name, objectIn(tool?.parameters), { mayBeShape, visit })
    const marks = new Map<string, Mark & { shapes: Shape[] }>()
    map((shape, names) => {
      const [first = ""] = names
      if (!marks.has(first)) marks.set(first, { names, shapes: [], recorded: recordOf(first) })
      marks.get(first)?.shapes.push(shape)
      return shape.at
    })
    const subject = gallery.subjectOf(exchange, tool)
    return {
      ...exchange,
      number,
      tool,
      marks: [...marks.values()].filter((mark) => !isExtent(mark)),
      extents: [...marks.values()].filter(isExtent),
      subject,
      shown,
      returned: returned.get(exchange),
      mapShapes: map,
    }
  }

  const scenes: Scene[] = []
  let answered = 0
  for (const message of row.messages) {
    const count = message.role === "tool" ? (message.calls ?? 1) : 0
    gallery.see(message, exchanges.slice(answered, answered + count))
    answered += count
    while (exchanges[scenes.length]?.turn === message)
      scenes.push(sceneOf(exchanges[scenes.length] as Exchange, scenes.length))
  }
  return scenes
}

/** The box that a call may have cut out: the mark's only shape, where an image came back. */
export const cropBoxOf = ({ returned }: Scene, { shapes }: Mark): Shape | undefined =>
  returned && shapes.length === 1 && shapes[0]?.type === "box" ? shapes[0] : undefined
