import { isObject } from "@trajmill/io/json/values"
import type { Unchecked } from "../data/dataset.ts"
import { argumentTexts, shownJson } from "../shown-json.ts"

/** Stands between two pieces of text. No search matches across it. */
export const BREAK = "\0"

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const objectsIn = (value: unknown) => listIn(value).filter(isObject)
const textIn = (value: unknown) => (typeof value === "string" ? value : "")

function callPieces(name: unknown, given: string) {
  const table = argumentTexts(given)?.map(([key, json]) => `${key} ${shownJson(json)}`)
  // As the page sets them out, and as the row writes them.
  return [`${textIn(name)} ${table?.join(" ") ?? ""}`, shownJson(given)]
}

function targetPieces(targets: unknown) {
  if (!isObject(targets)) return []
  const boxes = listIn(targets.boxes).map((box) => `[${listIn(box)}]`)
  return [
    ...[targets.answer, targets.grounding_contract].map(textIn),
    listIn(targets.facts).join("\n"),
    boxes.length > 0 ? `[${boxes}]` : "",
    ...objectsIn(targets.frames).map((frame) => `Frame ${frame.frame_index} ${textIn(frame.description)}`),
    shownJson(textIn(targets.extra)),
  ]
}

/** All that a row's page shows of its own content, but for the tool schemas, which many rows share. */
export function textOf({ messages, targets, extra, media, licence }: Unchecked): string {
  const pieces: string[] = []
  for (const message of objectsIn(messages)) {
    const parts = objectsIn(message.parts)
    pieces.push(parts.map((part) => textIn(part.text)).join("\n"))
    for (const part of parts)
      if (part.type === "tool_call") pieces.push(...callPieces(part.name, textIn(part.arguments)))
  }
  pieces.push(...targetPieces(targets), shownJson(textIn(extra)), textIn(licence))
  for (const { path } of objectsIn(media)) pieces.push(textIn(path))
  return pieces.join(BREAK)
}
