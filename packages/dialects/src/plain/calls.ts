import { BadRow } from "@trajmill/model/finding"
import type { Message, ToolCall } from "@trajmill/model/trajectory"
import { countTags } from "../conversation/slots.ts"
import type { Numbers } from "./equality.ts"
import { anyOrder, pairUp } from "./pairing.ts"
import { nodeOf, type SourceTexts } from "./source-text.ts"

/** A call with what surrounds it, which tells it from others that look the same. */
interface PlacedCall {
  readonly call: ToolCall
  /** The same for equal arguments. It is dear, and often not needed. */
  key(): string
  readonly prose: string
  result: string
}

const proseOf = ({ parts }: Message) => parts.map((part) => ("text" in part ? part.text : "")).join("")

function placedCalls(messages: ReadonlyArray<Message>, numbers: Numbers): PlacedCall[] {
  const placed: PlacedCall[] = []
  for (const message of messages) {
    const prose = proseOf(message)
    for (const call of message.parts) {
      if (call.type !== "tool_call") continue
      let key: string | undefined
      placed.push({ call, key: () => (key ??= nodeOf(call.arguments, numbers).key), prose, result: "" })
    }
    for (const index of message.calls ?? []) if (placed[index]) placed[index].result = prose
  }
  return placed
}

/** The messages that a script returned, with each call's arguments in the text that they had in `before`. */
export function restoreArguments(
  before: ReadonlyArray<Message>,
  after: ReadonlyArray<Message>,
  texts: SourceTexts,
  numbers: Numbers,
): Message[] {
  const olds = placedCalls(before, numbers)
  const origins = pairUp(
    olds,
    placedCalls(after, numbers),
    [
      ({ call }) => (call.call_id === null ? undefined : `${call.call_id}\0${call.name}`),
      ({ call, key, prose, result }) => `${call.name}\0${key()}\0${prose}\0${result}`,
      ({ key, result }) => `${key()}\0${result}`,
      ({ key, prose }) => `${key()}\0${prose}`,
      ({ prose, result }) => `${prose}\0${result}`,
      ({ call, key }) => `${call.name}\0${key()}`,
      ({ key }) => key(),
      ({ result }) => result || undefined,
      ({ call }) => call.name,
      anyOrder,
    ],
    ({ call }) => call.arguments,
  )
  let next = 0
  return after.map((message, at) => ({
    ...message,
    parts: message.parts.map((part, place) => {
      if (part.type !== "tool_call") return part
      const field = `messages[${at}].content[${place}].arguments`
      const restored = texts.restore(olds[origins[next++] ?? -1]?.call.arguments, part.arguments, field)
      if (part.media === null || countTags(restored, "<image>") === countTags(part.arguments, "<image>"))
        return { ...part, arguments: restored }
      const problem = `${field} has an <image> tag that the source wrote with an escape, as text, beside tags that are slots.`
      throw new BadRow("placeholder-ambiguous", problem, field)
    }),
  }))
}
