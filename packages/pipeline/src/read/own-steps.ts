import { isObject } from "@trajmill/io/json/values"
import type { Message } from "@trajmill/model/trajectory"
import type { Decoded } from "./stages.ts"

const masked = (message: Message): Message => (message.role === "assistant" ? { ...message, loss: false } : message)

/**
 * A record that `--per-step` wrote. It has its trajectory's id, and only its last turn was meant to be trained on,
 * which not every trainer's rows can say.
 */
export function asOwnStep(decoded: Decoded): Decoded {
  const { record, id, draft } = decoded
  const step = isObject(record.value) ? record.value.step : undefined
  if (id === null || step === undefined || step === null) return decoded
  const messages = draft?.messages.map((message, at, all) => (at < all.length - 1 ? masked(message) : message))
  return { ...decoded, id: `${id}/${step}`, parentId: id, draft: draft && messages && { ...draft, messages } }
}
