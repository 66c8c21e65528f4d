import { Refusal } from "../errors.ts"
import type { SourceRecord } from "../records/container.ts"
import { Pieces, recordOf, recordsInLine } from "./record.ts"
import { closes, opens } from "./text.ts"

// Finding where records begin and end is quick, and needs all that came before. Parsing them is slow, and needs nothing
// else. So the two are apart, and can be done on different threads.

const NEWLINE = 0x0a
const QUOTE = 0x22
const BACKSLASH = 0x5c
const COMMA = 0x2c

/** The bytes of a record. */
export interface Frame {
  /** Undefined if it was too long. */
  readonly bytes: Buffer | undefined
  /** The line on which it begins, from 1. */
  readonly line: number
  /** For its format's own use. */
  readonly mark: number
}

/** Is given the chunks of a file in order, and gives the frames that end in each. */
export interface Framer {
  take(chunk: Buffer): Frame[]
  end(): Frame[]
}

/** A way to write JSON records one after another. Both functions throw if the bounds of the records are lost. */
export interface Framing {
  begin(): Framer
  parse(frame: Frame): SourceRecord[]
}

const ENDS_FILE = 1

class LineFramer implements Framer {
  private readonly pending = new Pieces()
  private line = 0

  take(chunk: Buffer) {
    const frames: Frame[] = []
    let from = 0
    for (let end = chunk.indexOf(NEWLINE); end !== -1; from = end + 1, end = chunk.indexOf(NEWLINE, from)) {
      this.pending.add(chunk.subarray(from, end))
      this.endLine(frames, 0)
    }
    this.pending.add(chunk.subarray(from))
    return frames
  }

  end() {
    return this.endLine([], ENDS_FILE)
  }

  private endLine(frames: Frame[], mark: number) {
    this.line++
    if (this.pending.length > 0) frames.push({ bytes: this.pending.take(), line: this.line, mark })
    return frames
  }
}

export const LINES: Framing = {
  begin: () => new LineFramer(),
  parse: ({ bytes, line, mark }) =>
    recordsInLine(bytes, mark === ENDS_FILE).map((record) => Object.assign(record, { line })),
}

const unclosed = (record: number, line: number) =>
  new Error(`a bracket or a quote is never closed, in or after record ${record}, which begins on line ${line}`)

/** A file may have been published so, and then a second download does not help. */
const endsInRecord = (record: number, line: number): Refusal =>
  new Refusal(
    `cannot be read as JSON (${unclosed(record, line).message}). It is cut short or damaged; download it again. ` +
      'To read only the records before that one, delete it and all that follows, and end the file with "]".',
  )

/** A frame's mark is the number of objects and lists that have begun. */
class ValueFramer implements Framer {
  private readonly pending = new Pieces()
  private state = { inArray: false, inString: false, escaped: false, isBlank: true, depth: 0, line: 1 }
  private begun = 0
  private begunOn = 1

  /** Without `opensArrays`, an array at the top is one record. */
  constructor(private readonly opensArrays: boolean) {}

  take(chunk: Buffer) {
    const frames: Frame[] = []
    const { length } = chunk
    let { inArray, inString, escaped, isBlank, depth, line } = this.state
    let from = 0
    for (let at = 0; at < length; at++) {
      if (inString) {
        if (escaped) at++
        for (; at < length && chunk[at] !== QUOTE; at++) if (chunk[at] === BACKSLASH) at++
        inString = at >= length
        escaped = at > length
        continue
      }
      const byte = chunk[at] as number
      if (byte === NEWLINE) line++
      else if (depth === 0 && (byte === COMMA || (this.opensArrays && byte === (inArray ? 0x5d : 0x5b)))) {
        if (byte !== COMMA) inArray = !inArray
        this.endValue(frames, chunk.subarray(from, at), isBlank)
        from = at + 1
        isBlank = true
      } else if (byte !== 0x20 && byte !== 0x0d && byte !== 0x09) {
        isBlank = false
        if (byte === QUOTE) inString = true
        else if (opens(byte) && depth++ === 0) {
          this.begun++
          this.begunOn = line
        } else if (closes(byte) && depth > 0 && --depth === 0) {
          this.endValue(frames, chunk.subarray(from, at + 1), isBlank)
          from = at + 1
          isBlank = true
        }
      }
    }
    this.state = { inArray, inString, escaped, isBlank, depth, line }
    this.pending.add(chunk.subarray(from))
    return frames
  }

  end() {
    const { inArray, inString, depth, isBlank } = this.state
    if (inArray && depth > 0) throw endsInRecord(this.begun, this.begunOn)
    if (inArray || inString || depth > 0) throw unclosed(this.begun, this.begunOn)
    return this.endValue([], Buffer.alloc(0), isBlank)
  }

  private endValue(frames: Frame[], last: Buffer, isBlank: boolean) {
    this.pending.add(last)
    const bytes = this.pending.take()
    if (!isBlank) frames.push({ bytes, line: this.begunOn, mark: this.begun })
    return frames
  }
}

/** Whether a record has run on into the next, which starts its line with the same indent. */
function runsOn(text: string) {
  const [start = "", indent] = /^\s*?([ \t]*)\{/.exec(text.slice(0, 200)) ?? []
  return text.includes(`\n${indent}{`, start.length)
}

/** The elements of a top-level array, or top-level objects one after another. */
export const VALUES: Framing = {
  begin: () => new ValueFramer(true),
  parse({ bytes, line, mark }) {
    const record = recordOf(bytes)
    // One reject must not stand for many rows.
    if (record?.damage?.code === "json-invalid" && runsOn(record.broken ?? "")) throw unclosed(mark, line)
    return record ? [record] : []
  },
}

/** Top-level arrays one after another, of which each is a record. */
export const LISTS: Framing = { begin: () => new ValueFramer(false), parse: VALUES.parse }
