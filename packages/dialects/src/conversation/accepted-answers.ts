import { memberTexts, objectText } from "@trajmill/io/json/text"
import { parseIfJson } from "@trajmill/io/json/values"
import type { Targets } from "@trajmill/model/trajectory"

/** Several texts, of which any one is right. A list of numbers, such as a box, is one answer. */
export const isAcceptedList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((one) => typeof one === "string")

function holdsList(value: unknown, list: ReadonlyArray<string>): boolean {
  if (isAcceptedList(value)) return value.length === list.length && value.every((text, at) => text === list[at])
  return typeof value === "object" && value !== null && Object.values(value).some((inner) => holdsList(inner, list))
}

/** A task's other keys, with its answer among them if that is a list which they lack. */
export function withAcceptedList(extra: string | null, answer: unknown): string | null {
  if (!isAcceptedList(answer) || holdsList(parseIfJson(extra ?? "{}"), answer)) return extra
  return objectText(memberTexts(extra ?? "{}").set("answers", JSON.stringify(answer)))
}

/**
 * A task's answer as the JSON that a trainer gets. The answer is always text, so it is a list only if the task's other
 * keys still have that list. An answer that its source wrote as a string stays one.
 */
export function answerJson(targets: Pick<Targets, "answer" | "extra"> | null): string {
  const { answer = null, extra = null } = targets ?? {}
  const list = answer?.startsWith("[") && extra !== null ? parseIfJson(answer) : undefined
  return JSON.stringify(isAcceptedList(list) && holdsList(parseIfJson(extra as string), list) ? list : answer)
}
