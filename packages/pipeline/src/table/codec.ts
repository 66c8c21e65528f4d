import type { Draft } from "@trajmill/dialects/dialect"
import type { ByteBuilder } from "@trajmill/io/byte-builder"
import type { MediaReference, Message, Part, Trajectory } from "@trajmill/model/trajectory"
import { printSpelling } from "./spelling-text.ts"

// How a row lies in a fragment: a count, that many numbers, and then its texts, joined. The numbers give its structure
// and the length of each text. Nothing is escaped, which is what makes JSON slow.

/** A row without what comes from its place in the run, or from its media's bytes. */
export interface StoredRow extends Omit<Trajectory, "id" | "source" | "media" | "modality" | "tool_use"> {
  readonly media: ReadonlyArray<MediaReference>
}

const KINDS = ["trajectory", "task", "pair"] as const satisfies ReadonlyArray<Trajectory["kind"]>
const ROLES = ["system", "user", "assistant", "tool"] as const
const LOSSES = [null, false, true] as const
const PART_TYPES = ["text", "reasoning", "image", "video", "tool_call"] as const

// A label is 0 for null, 1 + 2n for the fragment's shared text n, or 2 + 2n for the row's next n characters.

const MOST_SHARED_CHARACTERS = 2 << 20
const MOST_WATCHED_LABELS = 1024

/** Encodes the rows of one fragment. A label that comes a second time, such as a tool list, is kept once from then on. */
export class RowEncoder {
  readonly shared: string[] = []
  private readonly sharedNumbers = new Map<string, number>()
  private readonly seenOnce = new Set<string>()
  private sharedCharacters = 0
  private lastTools: { readonly text: string; readonly label: number } | undefined
  private readonly numbers: number[] = []
  private text = ""

  private addText(text: string): void {
    this.numbers.push(text.length)
    this.text += text
  }

  private addOwnLabel(label: string | null): void {
    this.numbers.push(label === null ? 0 : 2 + 2 * label.length)
    if (label !== null) this.text += label
  }

  private addLabel(label: string | null): void {
    const number = label === null ? undefined : (this.sharedNumbers.get(label) ?? this.shareIfRepeated(label))
    if (number === undefined) this.addOwnLabel(label)
    else this.numbers.push(1 + 2 * number)
  }

  private shareIfRepeated(label: string): number | undefined {
    if (this.sharedCharacters + label.length > MOST_SHARED_CHARACTERS) return undefined
    if (!this.seenOnce.has(label)) {
      if (this.seenOnce.size >= MOST_WATCHED_LABELS) this.seenOnce.clear()
      this.seenOnce.add(label)
      return undefined
    }
    this.sharedCharacters += label.length
    this.sharedNumbers.set(label, this.shared.length)
    return this.shared.push(label) - 1
  }

  /** Comparing a long text is many times faster than hashing it. */
  private addTools(tools: string | null): void {
    if (this.lastTools?.text === tools) {
      this.numbers.push(this.lastTools.label)
      return
    }
    this.addLabel(tools)
    const label = this.numbers.at(-1) as number
    if (label % 2 === 1) this.lastTools = { text: tools as string, label }
  }

  private addPart(part: Part): void {
    this.numbers.push(PART_TYPES.indexOf(part.type))
    if (part.type === "tool_call") {
      this.addLabel(part.name)
      this.addText(part.arguments)
      this.addOwnLabel(part.call_id)
      this.numbers.push(part.media === null ? 0 : part.media + 1)
    } else if ("text" in part) this.addText(part.text)
    else this.numbers.push(part.media)
  }

  private addMessage({ role, parts, calls, loss, spelling }: Message): void {
    this.numbers.push(ROLES.indexOf(role), parts.length)
    for (const part of parts) this.addPart(part)
    this.numbers.push(calls === null ? 0 : calls.length + 1)
    if (calls) for (const call of calls) this.numbers.push(call)
    this.numbers.push(LOSSES.indexOf(loss))
    this.addLabel(spelling && printSpelling(spelling))
  }

  encode(row: Draft, out: ByteBuilder): void {
    const { numbers } = this
    numbers.push(KINDS.indexOf(row.kind))
    this.addLabel(row.domain)
    this.addLabel(row.licence)
    this.addTools(row.tools)
    numbers.push(row.messages.length)
    for (const message of row.messages) this.addMessage(message)
    numbers.push(row.media.length)
    for (const { kind, path, video, frame_index, fps } of row.media) {
      this.addLabel(kind)
      this.addOwnLabel(path)
      numbers.push(video === null ? 0 : video + 1)
      this.addOwnLabel(frame_index === null ? null : String(frame_index))
      this.addLabel(fps === null ? null : String(fps))
    }
    this.addOwnLabel(row.targets && JSON.stringify(row.targets))
    this.addLabel(row.dialect)
    this.addLabel(row.spelling && JSON.stringify(row.spelling))
    this.addOwnLabel(row.extra)

    out.varint(numbers.length)
    for (const number of numbers) out.varint(number)
    out.text(this.text)
    numbers.length = 0
    this.text = ""
  }
}

/** Decodes the rows of one fragment. */
export class RowDecoder {
  /** The shared texts that are JSON, once they have been parsed. Rows then share the values too. */
  private readonly parsed: unknown[] = []
  private readonly numbers: number[] = []
  private numbersRead = 0
  private text = ""
  private textRead = 0

  constructor(private readonly shared: ReadonlyArray<string>) {}

  private nextNumber(): number {
    return this.numbers[this.numbersRead++] as number
  }

  private nextIndex(): number | null {
    const number = this.nextNumber()
    return number === 0 ? null : number - 1
  }

  private nextText(length: number): string {
    this.textRead += length
    return this.text.slice(this.textRead - length, this.textRead)
  }

  private nextLabel(): string | null {
    const label = this.nextNumber()
    if (label === 0) return null
    return label % 2 === 1 ? (this.shared[label >>> 1] as string) : this.nextText((label >>> 1) - 1)
  }

  private nextJson<A>(): A | null {
    const label = this.numbers[this.numbersRead] as number
    const text = this.nextLabel()
    if (label % 2 === 0) return text === null ? null : JSON.parse(text)
    this.parsed[label >>> 1] ??= JSON.parse(text as string)
    return this.parsed[label >>> 1] as A
  }

  private nextPart(): Part {
    const type = PART_TYPES[this.nextNumber()] as Part["type"]
    if (type === "image" || type === "video") return { type, media: this.nextNumber() }
    if (type !== "tool_call") return { type, text: this.nextText(this.nextNumber()) }
    return {
      type,
      name: this.nextLabel() as string,
      arguments: this.nextText(this.nextNumber()),
      call_id: this.nextLabel(),
      media: this.nextIndex(),
    }
  }

  private nextMessage(): Message {
    const role = ROLES[this.nextNumber()] as Message["role"]
    const parts: Part[] = []
    for (let left = this.nextNumber(); left > 0; left--) parts.push(this.nextPart())
    const callCount = this.nextIndex()
    const calls: number[] | null = callCount === null ? null : []
    for (let left = callCount ?? 0; left > 0; left--) calls?.push(this.nextNumber())
    return { role, parts, calls, loss: LOSSES[this.nextNumber()] ?? null, spelling: this.nextJson() }
  }

  private nextMedia(): MediaReference {
    return {
      kind: this.nextLabel() as MediaReference["kind"],
      path: this.nextLabel(),
      video: this.nextIndex(),
      frame_index: this.nextJson(),
      fps: this.nextJson(),
    }
  }

  /** Reads the numbers, with their count first, and the text. */
  private open(bytes: Buffer, start: number, end: number): void {
    const { numbers } = this
    let at = start
    for (let index = 0; index === 0 || index <= (numbers[0] as number); index++) {
      let number = bytes[at++] as number
      for (let scale = 0x80; (bytes[at - 1] as number) >= 0x80; scale *= 0x80)
        number += ((bytes[at++] as number) - 1) * scale
      numbers[index] = number
    }
    this.numbersRead = 1
    this.text = bytes.toString("utf8", at, end)
    this.textRead = 0
  }

  decode(bytes: Buffer, start: number, end: number): StoredRow {
    this.open(bytes, start, end)
    const kind = KINDS[this.nextNumber()] as StoredRow["kind"]
    const domain = this.nextLabel() as string
    const licence = this.nextLabel()
    const tools = this.nextLabel()
    const messages: Message[] = []
    for (let left = this.nextNumber(); left > 0; left--) messages.push(this.nextMessage())
    const media: MediaReference[] = []
    for (let left = this.nextNumber(); left > 0; left--) media.push(this.nextMedia())
    return {
      kind,
      domain,
      licence,
      tools,
      messages,
      media,
      targets: this.nextJson(),
      dialect: this.nextLabel() as string,
      spelling: this.nextJson(),
      extra: this.nextLabel(),
    }
  }
}
