import { sha256 } from "@trajmill/engine/digest"

/** 96 bits of a hash, which stand for a text that is too long to keep for each row. */
export type Key = readonly [high: number, low: number]

export function keyOfText(text: string): Key {
  const digest = sha256(text)
  return [Number.parseInt(digest.slice(0, 12), 16), Number.parseInt(digest.slice(12, 24), 16)]
}
