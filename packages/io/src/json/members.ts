import type { SourceRecord } from "../records/container.ts"
import type { ByteSource } from "../storage/storage.ts"
import { type Frame, type Framer, type Framing, VALUES } from "./frames.ts"
import { unpackedChunks } from "./gzip.ts"
import { Pieces, recordOf } from "./record.ts"
import { closes, opens } from "./text.ts"

// A file that is one JSON object, and has its rows in a list under one of its keys. The object may be of any size.

const NEWLINE = 0x0a
const QUOTE = 0x22
const BACKSLASH = 0x5c
const COMMA = 0x2c
const COLON = 0x3a
const LIST = 0x5b
const OBJECT = 0x7b

/** An object with more keys is a table by id, and no wrapper. */
const MOST_MEMBERS = 1000

class NotOneObject extends Error {}

export interface TopMember {
  readonly key: string
  isList: boolean
  /** Its value, or the first elements of its list. */
  readonly first: SourceRecord[]
}

/** A frame is a member's value, or an element if that is a list. Its mark is the member's place in `members`. */
class MemberFramer implements Framer {
  readonly members: TopMember[] = []
  private readonly pending = new Pieces()
  private state = { inString: false, escaped: false, isBlank: true, depth: 0, line: 1 }
  /** The depth at which a comma ends a frame: 1 in the object, 2 in a member's list, and 0 outside. */
  private level = 0
  private begunOn = 1
  private hasBegun = false

  constructor(private readonly isWanted: (member: TopMember) => boolean) {}

  take(chunk: Buffer): Frame[] {
    const frames: Frame[] = []
    const { length } = chunk
    let { inString, escaped, isBlank, depth, line } = this.state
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
      // Outside a string, only a byte order mark has the high bit.
      if (byte <= 0x20 || (depth === 0 && byte > 0x7f)) continue
      if (depth === this.level && this.isBoundary(byte, isBlank)) {
        this.pending.add(chunk.subarray(from, at))
        this.passBoundary(byte, isBlank, frames)
        depth = this.level
        from = at + 1
        isBlank = true
        continue
      }
      if (isBlank) this.begunOn = line
      isBlank = false
      if (byte === QUOTE) inString = true
      else if (opens(byte)) depth++
      else if (closes(byte)) depth--
    }
    this.state = { inString, escaped, isBlank, depth, line }
    this.pending.add(chunk.subarray(from))
    return frames
  }

  end(): Frame[] {
    if (this.level > 0) throw new NotOneObject("a bracket or a quote is never closed")
    return []
  }

  private isBoundary(byte: number, isBlank: boolean): boolean {
    if (this.level === 0 || byte === COMMA || closes(byte)) return true
    return this.level === 1 && (byte === COLON || (byte === LIST && isBlank))
  }

  private passBoundary(byte: number, isBlank: boolean, frames: Frame[]): void {
    const bytes = this.pending.take()
    const member = this.members.at(-1)
    if (this.level === 0) {
      if (byte !== OBJECT || this.hasBegun) throw new NotOneObject("it is not one object")
      this.hasBegun = true
      this.level = 1
    } else if (byte === COLON) {
      const key = recordOf(bytes)?.value
      if (typeof key !== "string" || this.members.push({ key, isList: false, first: [] }) > MOST_MEMBERS)
        throw new NotOneObject("it is no object of a few keys")
    } else if (byte === LIST) {
      if (member) member.isList = true
      this.level = 2
    } else {
      if (!isBlank && member && this.isWanted(member))
        frames.push({ bytes, line: this.begunOn, mark: this.members.length - 1 })
      if (byte !== COMMA) this.level--
    }
  }
}

/** The elements of the list under a key. */
export const listUnder = (key: string): Framing => ({
  begin: () => new MemberFramer((member) => member.key === key),
  parse: VALUES.parse,
})

/** The members of a file that is one object, with at most `most` elements of each list. Undefined for another file. */
export async function outlineOf(source: ByteSource, most: number): Promise<TopMember[] | undefined> {
  const framer = new MemberFramer(({ first }) => first.length < most)
  try {
    for await (const chunk of unpackedChunks(source)) {
      for (const { bytes, mark } of framer.take(chunk)) {
        const { first } = framer.members[mark] as TopMember
        const record = first.length < most && recordOf(bytes)
        if (record) first.push(record)
      }
    }
    framer.end()
  } catch (cause) {
    if (cause instanceof NotOneObject) return undefined
    throw cause
  }
  return framer.members
}
