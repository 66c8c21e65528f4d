import { BadRow } from "@trajmill/model/finding"
import type { Part, Role } from "@trajmill/model/trajectory"
import type { PartSpan } from "./spans.ts"
import { textSpan } from "./spans.ts"

/** A turn as a source has it. */
export interface Turn {
  readonly role: string
  /** Set where the role's name does not say it. */
  readonly kind?: TurnKind
  /** Text with tags in it, or parts that the source keeps apart. */
  readonly content: string | ReadonlyArray<Part>
  readonly extra?: string | null
  readonly masked?: boolean
  /** For a result, the `call_id` that it answers. */
  readonly answers?: string
  /** For a result with no id, the tool that gave it. */
  readonly toolName?: string
  /** For a result: as ShareGPT's observation, it may answer all the calls that wait. */
  readonly isShared?: boolean
  /** For a result: it has tags around it, or between several. */
  readonly isWrapped?: boolean
  /** For a user turn: it is the result, if a call comes before it. */
  readonly answersCalls?: boolean
  /** Where the parts lie in its `TurnText`, if they have been found. */
  readonly spans?: ReadonlyArray<PartSpan>
  /** The source wrote it within the turn before it. */
  readonly continues?: boolean
}

export type TurnKind = Role | "call"

export const TURN_KINDS: ReadonlyMap<string, TurnKind> = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["gpt", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool_call", "call"],
  ["tool_calls", "call"],
  ["function_call", "call"],
  ["function_calls", "call"],
  ["tool_response", "tool"],
  ["tool_result", "tool"],
  ["toolResult", "tool"],
  ["observation", "tool"],
  ["tool", "tool"],
  ["function", "tool"],
  ["ipython", "tool"],
])

export const kindOf = (turn: Turn | undefined): TurnKind | undefined => turn && (turn.kind ?? TURN_KINDS.get(turn.role))

export const hasCallPart = ({ content }: Turn): boolean =>
  typeof content !== "string" && content.some(({ type }) => type === "tool_call")

export const hasMedia = (content: Turn["content"]): boolean =>
  typeof content === "string"
    ? content.includes("<image>") || content.includes("<video>")
    : content.some((part) =>
        part.type === "text" ? hasMedia(part.text) : part.type === "image" || part.type === "video",
      )

export const asParts = (content: Turn["content"]): ReadonlyArray<Part> =>
  typeof content !== "string" ? content : content === "" ? [] : [{ type: "text", text: content }]

const OTHER_PART = "\ufffc"

/** A turn's content as one text, in which tags can be sought. Each part that is no text stands as one character. */
export class TurnText {
  readonly text: string = ""
  private readonly others = new Map<number, Part>()

  constructor(private readonly content: Turn["content"]) {
    for (const part of asParts(content)) {
      if (part.type !== "text") this.others.set(this.text.length, part)
      this.text += part.type === "text" ? part.text : OTHER_PART
    }
  }

  /** The parts in a span that was found in the text. */
  partsOf({ start, end, part }: PartSpan): Part[] {
    if (this.others.size === 0) return [part]
    const pieces = this.text.slice(start, end).split(OTHER_PART)
    const parts: Part[] = []
    let from = start
    let at = start
    const endText = () =>
      from < at && "text" in part && parts.push({ type: part.type, text: this.text.slice(from, at) })
    for (const piece of pieces) {
      at += piece.length
      const other = at < end ? this.others.get(at) : undefined
      if (other) {
        if (!("text" in part)) throw new BadRow("call-invalid", "A tool call has a part of the turn within its JSON.")
        endText()
        parts.push(other)
        from = at + 1
      }
      at++
    }
    if (from === start) return [part]
    at = end
    endText()
    return parts
  }

  /** Some of the content, in its own form. */
  slice(start: number, end = this.text.length): Turn["content"] {
    if (typeof this.content === "string") return this.text.slice(start, end)
    return textSpan(this.text, start, end).flatMap((span) => this.partsOf(span))
  }
}
