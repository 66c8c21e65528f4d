import { isUtf8 } from "node:buffer"
import { Damage, Refusal } from "../errors.ts"
import { LIMITS } from "../limits.ts"
import type { SourceRecord } from "../records/container.ts"
import { RepeatedMember } from "./repeated-member.ts"
import { valueEnd } from "./text.ts"
import { notUnicode, parseJson, tooLong } from "./values.ts"

const BROKEN_BYTES = 1 << 20
const ZEROS = Buffer.alloc(16)

/** An unfinished download can leave zeros in place of many rows, which would pass for a single bad row. */
function refuseZeros(bytes: Buffer) {
  if (!bytes.includes(ZEROS)) return
  throw new Refusal("has zeros in place of some of its rows, as an unfinished download does. Download it again.")
}

/** A record that spans chunks. Past the limit it is not kept. */
export class Pieces {
  private pieces: Buffer[] = []
  length = 0

  add(piece: Buffer): void {
    this.length += piece.length
    if (piece.length > 0) this.pieces.push(piece)
    if (this.length > LIMITS.recordBytes) for (const dropped of this.pieces.splice(0)) refuseZeros(dropped)
  }

  /** Undefined if it was too long. */
  take(): Buffer | undefined {
    const { pieces, length } = this
    this.pieces = []
    this.length = 0
    if (length > LIMITS.recordBytes) return undefined
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)
  }
}

const repeated = new RepeatedMember()

/** Undefined for white space. */
export function recordOf(bytes: Buffer | undefined): SourceRecord | undefined {
  if (!bytes) return { value: undefined, damage: tooLong() }
  try {
    if (!isUtf8(bytes)) throw notUnicode()
    const known = repeated.parse(bytes)
    if (known) return known
    // `trim` takes a byte order mark too, which joined files have in the middle.
    const text = bytes.toString().trim()
    if (text === "") return undefined
    const value = parseJson(text)
    repeated.learn(value, text)
    return { value, text }
  } catch (cause) {
    if (!(cause instanceof Damage)) throw cause
    refuseZeros(bytes)
    return { value: undefined, damage: cause, broken: bytes.toString("utf8", 0, BROKEN_BYTES) }
  }
}

/** Where the value at `start` ends: -1 if it never does, and undefined if it is past a limit. */
function endOf(latin1: string, start: number) {
  try {
    return valueEnd(latin1, start)
  } catch {
    return undefined
  }
}

const NEXT_OBJECT = /(?:[ \t\r]|\xef\xbb\xbf)*(?=\{)/y

function objectAt(latin1: string, from: number) {
  NEXT_OBJECT.lastIndex = from
  return NEXT_OBJECT.test(latin1) ? NEXT_OBJECT.lastIndex : undefined
}

/** Where each row of a line begins: after a carriage return, or straight after the row before. */
function rowStarts(latin1: string): number[] {
  const afterReturns = Array.from(latin1.matchAll(/\r\{/g), ({ index }) => index)
  if (afterReturns.length > 0) return [0, ...afterReturns]
  const starts = [0]
  for (let at = objectAt(latin1, 0); at !== undefined; ) {
    const end = endOf(latin1, at) ?? -1
    at = end === -1 ? undefined : objectAt(latin1, end)
    if (at !== undefined) starts.push(at)
  }
  return starts
}

const cutShort = () =>
  new Damage("json-invalid", "Not valid JSON: the file ends inside this row. It is cut short, and may lack more rows.")

/** A line holds several rows if files with no last line break were joined, or if it came from a classic Mac. */
export function recordsInLine(bytes: Buffer | undefined, endsFile: boolean): SourceRecord[] {
  const whole = recordOf(bytes)
  if (!(bytes && whole?.damage)) return whole ? [whole] : []
  const latin1 = bytes.toString("latin1")
  const starts = rowStarts(latin1)
  return starts.flatMap((start, index) => {
    const record = starts.length === 1 ? whole : recordOf(bytes.subarray(start, starts[index + 1]))
    const last = record?.damage && endsFile && index === starts.length - 1 ? objectAt(latin1, start) : undefined
    return last !== undefined && endOf(latin1, last) === -1
      ? { ...record, value: undefined, damage: cutShort() }
      : (record ?? [])
  })
}
