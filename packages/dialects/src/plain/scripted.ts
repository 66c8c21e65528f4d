import { asTemplatesPrint } from "@trajmill/io/json/text"
import type { Part } from "@trajmill/model/trajectory"
import type { Draft } from "../dialect.ts"
import type { Numbers } from "./equality.ts"
import { givenJson, readRow } from "./read.ts"
import { SourceTexts } from "./source-text.ts"

/**
 * Gives a function that reads each row which a script made of a record. Each value of its arguments and its `extra` that
 * the record has keeps the text that it had there. That function throws `BadRow`.
 */
export function readScripted(
  recordJson: string,
  numbers: Numbers,
  blobs: ReadonlyArray<Uint8Array>,
): (rowJson: string) => Draft {
  const texts = new SourceTexts([asTemplatesPrint(recordJson)], numbers)
  const restore = (json: string | null, field: string) => json && texts.restore(undefined, json, field)
  const restorePart = (part: Part): Part =>
    part.type === "tool_call"
      ? { ...part, arguments: asTemplatesPrint(restore(part.arguments, "arguments") as string) }
      : part
  return (rowJson) => {
    const row = readRow(givenJson(rowJson, blobs))
    return {
      ...row,
      messages: row.messages.map((message) => ({ ...message, parts: message.parts.map(restorePart) })),
      targets: row.targets && { ...row.targets, extra: restore(row.targets.extra, "targets.extra") },
      extra: restore(row.extra, "extra"),
    }
  }
}
