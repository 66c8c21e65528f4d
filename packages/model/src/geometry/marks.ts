import type { JsonObject, PlainCall, PlainImage, PlainTool } from "../plain.ts"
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

/** A call, with the coordinates in it. */
export interface MarkedCall extends Exchange {
  /** Among the row's calls, from 0. */
  readonly number: number
  readonly tool?: PlainTool
  readonly marks: ReadonlyArray<Mark>
  /** The arguments that only say how far something reaches from one of the marks, as a radius does. */
  readonly extents: ReadonlyArray<Mark>
  /** How many images the row has shown by then. */
  readonly shown: number
  /** The one image that came back. */
  readonly returned?: PlainImage
  /** Gives the arguments with new numbers. */
  mapShapes(visit: ShapeVisitor["visit"]): JsonObject
}

/** A call, with its coordinates and the image that they lie on. */
export interface Scene extends MarkedCall {
  readonly subject: Subject
}

/** True of an argument that the user says holds coordinates. */
type IsDeclared = (tool: string, argument: string) => boolean

const isExtent = ({ shapes }: Mark): boolean => shapes.every((shape) => shape.isExtent)

function returnedImages(exchanges: ReadonlyArray<Exchange>): Map<Exchange, PlainImage | undefined> {
  const returned = new Map<Exchange, PlainImage | undefined>()
  for (const [at, exchange] of exchanges.entries()) {
    if (!exchange.result || returned.has(exchange)) continue
    const images = imagesOf(exchange.result)
    const sharing = exchanges.slice(at, at + (exchange.result.calls ?? 1))
    for (const [place, one] of sharing.entries())
      returned.set(one, images.length === sharing.length ? images[place] : undefined)
  }
  return returned
}

function findMarks(
  call: PlainCall,
  tool: PlainTool | undefined,
  hasPictures: boolean,
  isDeclared: IsDeclared | undefined,
): Pick<MarkedCall, "marks" | "extents" | "mapShapes"> {
  const given = argumentsOf(call)
  const recordOf = (argument: string): Convention | undefined =>
    call.coordinates && parseConvention(String(objectIn(call.coordinates)[argument]))
  const mayBeShape: ShapeVisitor["mayBeShape"] = (argument, soundsOtherwise) =>
    (hasPictures && !soundsOtherwise) ||
    recordOf(argument) !== undefined ||
    (isDeclared?.(call.name, argument) ?? false)
  const map: MarkedCall["mapShapes"] = (visit) =>
    mapShapes(given, call.name, objectIn(tool?.parameters), { mayBeShape, visit })
  const byArgument = new Map<string, Mark & { shapes: Shape[] }>()
  map((shape, names) => {
    const [first = ""] = names
    if (!byArgument.has(first)) byArgument.set(first, { names, shapes: [], recorded: recordOf(first) })
    byArgument.get(first)?.shapes.push(shape)
    return shape.at
  })
  const found = [...byArgument.values()]
  return { marks: found.filter((mark) => !isExtent(mark)), extents: found.filter(isExtent), mapShapes: map }
}

/** Each call of a row, in order. */
export function markedCallsOf(row: Exchanges, isDeclared?: IsDeclared): MarkedCall[] {
  const exchanges = exchangesOf(row.messages)
  if (exchanges.length === 0) return []
  const schemas = schemasOf(row)
  const returned = returnedImages(exchanges)
  const calls: MarkedCall[] = []
  let shown = 0
  let hasPictures = false
  for (const message of row.messages) {
    shown += imagesOf(message).length
    hasPictures ||= shown > 0 || message.content.some(({ type }) => type === "video")
    while (exchanges[calls.length]?.turn === message) {
      const number = calls.length
      const exchange = exchanges[number] as Exchange
      const { call, turn, result } = exchange
      const tool = schemas.get(call.name)
      const { marks, extents, mapShapes } = findMarks(call, tool, hasPictures, isDeclared)
      calls.push({
        call,
        turn,
        result,
        number,
        tool,
        marks,
        extents,
        shown,
        returned: returned.get(exchange),
        mapShapes,
      })
    }
  }
  return calls
}

/** Each call of a row, in order, with the image that it means. */
export function scenesOf(row: Exchanges, isDeclared?: IsDeclared): Scene[] {
  const calls = markedCallsOf(row, isDeclared)
  const gallery = new Gallery()
  const scenes: Scene[] = []
  let answered = 0
  for (const message of row.messages) {
    if (scenes.length === calls.length) break
    const count = message.role === "tool" ? (message.calls ?? 1) : 0
    gallery.see(message, calls.slice(answered, answered + count))
    answered += count
    while (calls[scenes.length]?.turn === message) {
      const call = calls[scenes.length] as MarkedCall
      scenes.push(Object.assign(call, { subject: gallery.subjectOf(call, call.tool) }))
    }
  }
  return scenes
}

/** The box that a call may have cut out: the mark's only shape, where an image came back. */
export const cropBoxOf = ({ returned }: MarkedCall, { shapes }: Mark): Shape | undefined =>
  returned && shapes.length === 1 && shapes[0]?.type === "box" ? shapes[0] : undefined
