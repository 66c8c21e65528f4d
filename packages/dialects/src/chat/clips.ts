import { keysMeaning, meaningOfKey } from "./key-meanings.ts"
import type { RowReading } from "./row-reading.ts"

// No target can say which stretch of a video file the model sees, so a row about a clip would be shown all of it.

type Values = Readonly<Record<string, unknown>>

/** Beside the video's own path, these can only be its bounds. Beside a question, they are often its answer. */
const BOUND = /^(?:start|end)(?:_?(?:time|frame|offset|sec|seconds))?$/i

/** Gemini writes a time as `0s`. */
function cuts(key: string, value: unknown): boolean {
  const bounds = [value ?? []].flat().filter((bound) => bound !== null && bound !== "")
  return bounds.some((bound) => !/start/i.test(key) || Number(String(bound).replace(/s$/, "")) !== 0)
}

function objectToClip(row: RowReading, key: string | undefined): void {
  if (key === undefined) return
  const problem = `"${key}" shows the model only a stretch of the video, and an export would show all of it.`
  row.objectTo("video-clipped", `${problem} Cut the clip into a file of its own, and remove the key.`, key)
}

/** For the part or the record that names a video file. */
export function checkOwnBounds(row: RowReading, values: Values): void {
  const isBound = (key: string) => (meaningOfKey(key) === "clip" || BOUND.test(key)) && cuts(key, values[key])
  objectToClip(row, Object.keys(values).find(isBound))
}

/** For a row that has a video file. */
export function checkRowBounds(row: RowReading): void {
  const { values } = row
  const isBound = (key: string) => cuts(key, values[key])
  objectToClip(row, keysMeaning(values, "clip").find(isBound))
}
