import { asBuffer, isObject } from "@trajmill/io/json/values"
import * as Schema from "effect/Schema"

// A parcel is how a unit or its output crosses to a thread or a machine, and lies in the cache. It is a line of JSON,
// which is several times faster than a structured clone of many small objects. Bytes follow it as they are.

/** Bytes in a task's places or output. They may be a member of an object at any depth, but not lie within a list. */
export const Bytes = Schema.Uint8ArrayFromSelf

type Members = Record<string, unknown>
const NEWLINE = 0x0a

/** It shares its memory with nothing, and so can be transferred. */
export function toParcel(value: object): Buffer<ArrayBuffer> {
  const attached: { readonly path: ReadonlyArray<string>; readonly bytes: Uint8Array }[] = []
  const detach = (member: unknown, path: ReadonlyArray<string>): unknown => {
    if (isObject(member))
      return Object.fromEntries(Object.entries(member).map(([key, child]) => [key, detach(child, [...path, key])]))
    if (!(member instanceof Uint8Array)) return member
    attached.push({ path, bytes: member })
    return null
  }
  const json = JSON.stringify(detach(value, []))
  const list =
    attached.length > 0 ? `\n${JSON.stringify(attached.map(({ path, bytes }) => [path, bytes.length]))}\n` : ""
  const pieces = [Buffer.from(json + list), ...attached.map(({ bytes }) => bytes)]
  const parcel = Buffer.allocUnsafeSlow(pieces.reduce((sum, { length }) => sum + length, 0))
  let at = 0
  for (const piece of pieces) at += asBuffer(piece).copy(parcel, at)
  return parcel
}

/** Bytes in the result are views of the parcel. */
export function fromParcel<A>(bytes: Uint8Array): A {
  const parcel = asBuffer(bytes)
  const jsonEnd = parcel.indexOf(NEWLINE)
  const value = JSON.parse(parcel.toString("utf8", 0, jsonEnd === -1 ? undefined : jsonEnd))
  if (jsonEnd === -1) return value
  let at = parcel.indexOf(NEWLINE, jsonEnd + 1) + 1
  for (const [path, length] of JSON.parse(parcel.toString("utf8", jsonEnd, at)) as [string[], number][]) {
    const holder = path.slice(0, -1).reduce((members: Members, key) => members[key] as Members, value)
    holder[path.at(-1) as string] = parcel.subarray(at, at + length)
    at += length
  }
  return value
}
