import { BadRow, counted, quote } from "@trajmill/model/finding"
import type { Message, Part } from "@trajmill/model/trajectory"

// A plain row has no indexes: a result answers the first call that still waits.

const firstCallOf = (message: Message | undefined) => message?.calls?.[0] ?? Number.NaN

/** The messages with each run of results in the order of their calls. The same list, if they already are. */
export function inCallOrder(messages: ReadonlyArray<Message>): ReadonlyArray<Message> {
  if (!messages.some((message, at) => firstCallOf(message) > firstCallOf(messages[at + 1]))) return messages
  const results = messages.filter(({ calls }) => calls?.length).sort((a, b) => firstCallOf(a) - firstCallOf(b))
  let next = 0
  return messages.map((message) => (message.calls?.length ? (results[next++] as Message) : message))
}

export class WaitingCalls {
  private readonly waiting: { readonly index: number; readonly id: string | null }[] = []
  private made = 0

  add(parts: ReadonlyArray<Part>): void {
    for (const part of parts) if (part.type === "tool_call") this.waiting.push({ index: this.made++, id: part.call_id })
  }

  /** The calls that a result answers. */
  answer(count: number, id: string | null, result: { readonly field: string }): number[] {
    const at = id === null ? 0 : this.waiting.findIndex((call) => call.id === id)
    const answered = at === -1 ? [] : this.waiting.splice(at, count)
    if (answered.length === count) return answered.map(({ index }) => index)
    const problem =
      answered.length > 0
        ? `answers ${count} calls, but only ${counted(answered.length, "waits", "wait")} for it`
        : `is a tool result, but no call ${id === null ? "" : `with the id ${quote(id)} `}waits for it`
    throw new BadRow("result-without-call", `${result.field} ${problem}.`, result.field)
  }

  forget(): void {
    this.waiting.length = 0
  }

  /** Without the `next` message, the conversation has ended. */
  requireAnswered(next?: { readonly field: string }): void {
    if (this.waiting.length === 0) return
    const where = next ? `before ${next.field}` : "at the end"
    const calls = counted(this.waiting.length, "tool call has", "tool calls have")
    throw new BadRow("call-unanswered", `${calls} no result ${where}.`, "messages")
  }
}
